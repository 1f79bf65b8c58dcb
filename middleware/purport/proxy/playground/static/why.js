// The drawer that says why a product ranks where it does, or why it is missing.

import { latestOnly } from "./api.js";
import { facts, picture } from "./card.js";
import { $, emptyState, fill, h, icon } from "./dom.js";
import { number, pretty } from "./format.js";
import { buryRule, pinRule } from "./rule-lines.js";
import { draftRule } from "./rules.js";
import { asked, state, update } from "./state.js";

const ask = latestOnly();
const ASKED_BY = { site: "The site's filter", shopper: "The shopper", rule: "A rule", word: "A word" };
const dialog = $("why");

export function setUpWhy() {
  $("open-why").onclick = () => {
    $("why-id").value = "";
    fill($("why-body"), emptyState("Expected a product that is not there?", "Give its id or its code. Click any card to see why it ranks where it does."));
    dialog.showModal();
    $("why-id").focus();
  };
  $("why-form").onsubmit = (event) => {
    event.preventDefault();
    update({ why: $("why-id").value.trim() });
  };
  dialog.onclose = () => state.why && !dialog.open && update({ why: "" }, { replace: true });
}

export async function showWhy() {
  if (!state.why) return dialog.close();
  $("why-id").value = state.why;
  fill($("why-body"), h("p.muted", "Asking the cluster…"));
  if (!dialog.open) dialog.showModal();
  try {
    fill($("why-body"), explained(await ask("why", { body: { ...asked(), id: state.why } })));
  } catch (error) {
    if (error.name !== "AbortError") fill($("why-body"), emptyState("Nothing to explain", error.message));
  }
}

function explained(why) {
  const { product } = why;
  const link = product.link && h("a", { href: product.link, target: "_blank", rel: "noopener noreferrer" }, "Open its page");
  return [
    h("div.product", h("div.visual", picture(product)), h("div", h("h3", product.title ?? product.id), facts(product), h("p.muted", product.description), link)),
    h(why.rank ? "p.finding.good" : "p.finding.bad", h("b", why.verdict), ` The site itself ${why.site_rank ? `has it at number ${number(why.site_rank)}` : "does not show it"}.`),
    why.checks.length > 0 && [h("h4", "What was asked"), h("ul.checks", why.checks.map(check))],
    why.rules.length > 0 && [h("h4", "Rules that act on it"), why.rules.map((rule) => h("p", h("code", rule.label), h("small.muted", ` ${rule.origin}`)))],
    why.points.length > 0 && points(why),
    state.q.trim() && why.checks.every(({ passed, binds }) => passed || !binds) && mend(product.id, why.rank),
    why.explanation && h("details", h("summary", "The cluster's own explanation"), h("pre", outline(why.explanation))),
    h("details", h("summary", "The document"), h("pre", pretty(why.source))),
  ];
}

function check({ by, label, passed, binds }) {
  const verdict = passed ? "good" : binds ? "bad" : "muted";
  const mark = h(`span.${verdict}`, { role: "img", ariaLabel: passed ? "met" : "not met" }, icon(passed ? "check" : "close"));
  return h("li", mark, h(by === "site" || by === "rule" ? "code" : "span", label), h("small.muted", ASKED_BY[by]));
}

function points({ points, score, rules }) {
  if (rules.some(({ kind }) => kind === "pin")) return null;
  const rest = score - points.reduce((sum, part) => sum + part.points, 0);
  const parts = [...points, { label: rules.length ? "The site's own score, and rules" : "The site's own score, and the rest", points: rest }];
  const most = Math.max(...parts.map((part) => Math.abs(part.points)));
  const rows = parts.filter((part) => Math.abs(part.points) >= 0.05).map((part) =>
    h("li", h("span", part.label), h("i", { css: { width: `${(100 * Math.abs(part.points)) / most}%` } }), h("b", number(part.points, 1))));
  return [h("h4", `Its score: ${number(score, 1)}`), h("ul.points", rows)];
}

function mend(id, rank) {
  const draft = (rule) => () => draftRule(rule(state.q, id));
  return [
    h("h4", "Not right? Draft a rule for this search"),
    h("div.row", h("button", { onclick: draft(pinRule) }, "Pin it first"), rank && h("button", { onclick: draft(buryRule) }, "Bury it")),
  ];
}

function outline({ value, description, details }, indent = "") {
  const parts = details.filter((part) => part.value).map((part) => outline(part, `${indent}  `));
  return [`${indent}${number(Number(value), 3)}  ${description.slice(0, 160)}`, ...parts].join("\n");
}
