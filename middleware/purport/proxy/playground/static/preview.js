// What a draft of the rules would do to real searches.

import { picture } from "./card.js";
import { $, emptyState, fill, h } from "./dom.js";
import { number } from "./format.js";

const FEWEST_SHOWN = 5;

export function showPreview(reply) {
  fill($("preview"), reply?.queries.length ? reply.queries.map(searched) : waiting(reply));
}

function waiting(reply) {
  if (reply?.faults.length) return emptyState("Mend the mistakes to see a preview", "Shoppers still get the published rules.");
  if (reply) return emptyState("No rule has changed", "Only comments or the order differ.");
  return emptyState("A preview appears here as you type", "It tries your last search, shoppers' own searches that the change touches, and the rule's words.");
}

function searched({ text, before, after }) {
  const [old, now] = [before, after].map((side) => side.hits.map((hit) => hit.id));
  const isSame = String(old) === String(now) && before.total === after.total && before.redirect === after.redirect;
  const firstChange = Math.max(0, ...[[old, now], [now, old]].map(([one, other]) => one.findIndex((id, at) => id !== other[at])));
  const shown = (side) => ({ ...side, hits: side.hits.slice(0, Math.max(FEWEST_SHOWN, firstChange + 2)) });
  return h(
    "section.panel.previewed",
    h("div.bar", h("h3", text), isSame && h("span.muted", "The first page stays as it is")),
    !isSame && h("div.pair",
      column("Live now", shown(before), (id) => !now.includes(id) && h("small.bad", "out")),
      column("With this draft", shown(after), (id, at) => moved(old.indexOf(id), at))),
  );
}

function moved(from, to) {
  if (from < 0) return h("small.good", "new");
  return from !== to && h(from > to ? "small.good" : "small.muted", `${from > to ? "↑" : "↓"}${Math.abs(from - to)}`);
}

function column(heading, { hits, total, error, redirect }, badge) {
  return h(
    "div",
    h("h4", `${heading} · ${number(total)} found`),
    error && h("p.fault", error),
    redirect && h("p", "Redirects to ", h("code", redirect)),
    h("ol", hits.map((hit, at) => h("li", h("div.visual", picture(hit)), h("span", hit.title ?? hit.id), badge(hit.id, at)))),
  );
}
