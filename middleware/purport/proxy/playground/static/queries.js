// What shoppers searched for: the frequent, the empty and the relaxed.

import { latestOnly } from "./api.js";
import { $, emptyState, fill, h, toast } from "./dom.js";
import { figure } from "./fields.js";
import { milliseconds, number } from "./format.js";
import { FRESH, update } from "./state.js";

const ask = latestOnly();
const PERIODS = { 1: "Last 24 hours", 7: "Last 7 days", 30: "Last 30 days" };
let days = "7";

const percent = (share) => (share === null ? "–" : `${number(100 * share, 1)}%`);

export async function showQueries(index, proxy) {
  const report = await ask(`report?days=${days}`);
  const onchange = async ({ target }) => {
    days = target.value;
    await showQueries(index, proxy).catch((error) => toast(error.message));
    $("queries").querySelector("select").focus();
  };
  const periods = Object.entries(PERIODS).map(([value, label]) => h("option", { value, selected: value === days }, label));
  fill(
    $("queries"),
    h("div.bar", h("h1", "Queries"), h("select", { ariaLabel: "Period", onchange }, periods)),
    h("p.lead", "What shoppers typed. Click a search to see what they got. The playground's own are not logged."),
    report.is_partial && h("p.notice", "This is a part of the period's searches. ", h("code", "purport report"), " reads them all."),
    report.searches ? summary(report) : nothing(proxy),
  );
}

function nothing({ log_days }) {
  if (!log_days) return emptyState("This proxy keeps no query log", ["Start it with ", h("code", "--log-days 14"), " to see frequent, empty and relaxed searches."]);
  return emptyState("No searches in this period", "Point the site at this proxy, and its searches appear here within seconds.");
}

function summary(report) {
  return [
    h("div.figures",
      figure(number(report.searches), "searches"),
      figure(percent(report.share_rewritten), "of those with text were rewritten"),
      figure(percent(report.after.share), "found nothing"),
      figure(milliseconds(report.added_ms.p50), "added, at the median")),
    h("div.lists",
      list("Frequent", report.commonest, "No search had typed text."),
      list("Empty", report.commonest_empty, "Every search found something."),
      list("Relaxed", report.commonest_relaxed, "Nothing had to be given up.")),
  ];
}

function list(heading, rows, none) {
  const row = ([text, count, givenUp]) =>
    h("li", h("button.quiet", { css: { "--share": `${(100 * count) / rows[0][1]}%` }, onclick: () => update({ ...FRESH, view: "search", q: text }) },
      h("span", text, givenUp && h("small.muted", givenUp.join(", "))), h("b", number(count))));
  return h("section.panel", h("h2", heading), rows.length ? h("ol", rows.map(row)) : h("p.muted", none));
}
