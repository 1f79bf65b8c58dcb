// A chip for all that shapes the search: readings, examples, rules that fired and what was given up.

import { underline } from "./box.js";
import { titleOf } from "./card.js";
import { $, fill, h, hasLooks, iconButton, keepingFocus } from "./dom.js";
import { slice } from "./format.js";
import { hasExamples, state, update } from "./state.js";

const NAMES = { exclusion: "ruled out", correction: "spelling", order: "sort" };
const RELAXED = { meaning: "found by meaning", stock: "with substitutes", vocabulary: "widened", feedback: "widened" };

export function showChips(interpretation = {}, rules = []) {
  const { text = "", readings = [], corrections = [], synonyms = [], relaxed = [], redirect } = interpretation;
  const added = [
    ...corrections.map((span) => ({ ...span, kind: "correction" })),
    ...synonyms.map((span) => ({ ...span, kind: "synonym" })),
  ];
  const spans = [...readings, ...added].toSorted((a, b) => a.start - b.start);
  const fired = rules.filter(({ kind }) => !["synonym", "redirect", "expand"].includes(kind));
  underline(text, [...spans, ...fired.map((rule) => ({ ...rule, kind: "rule" }))]);
  const chips = [
    spans.filter(({ kind }) => kind !== "framing").map((span) => readingChip(span, readings.includes(span))),
    state.remove.map((id) => undoneChip("remove", "removed", id)),
    state.literal.map((id) => undoneChip("literal", "as typed", id)),
    state.like.map((id) => chip("like", "more like", titleOf(id), withdraw("like", id, "close", "Remove"))),
    state.unlike.map((id) => chip("exclusion", "less like", titleOf(id), withdraw("unlike", id, "close", "Remove"))),
    hasLooks() && hasExamples() && !state.picture && measureChip(),
    state.picture && chip("like", "looks like", h("img", { src: state.picture.url, alt: "your picture" }), clear({ picture: null })),
    fired.map((rule) => chip("rule", "rule", rule.label)),
    redirect && chip("rule", "redirect", redirect),
    relaxed.map(({ kind, label }) => chip("relaxed", RELAXED[kind] ?? "given up", label)),
    state.request && chip("plain", "inside", "your site's request", clear({ request: "" })),
  ];
  keepingFocus($("chips"), () => fill($("chips"), chips));
}

function measureChip() {
  const [now, other, by] = state.by ? ["look", "text", ""] : ["text", "look", "look"];
  return chip("plain", "compared by", now, iconButton("swap", `Compare by ${other}`, () => update({ by })));
}

function chip(kind, name, label, ...buttons) {
  const title = typeof label === "string" ? label : "";
  return h("li.chip", { data: { kind } }, h("small", name), h("span", { title }, label), buttons);
}

function readingChip({ id, kind, label, text, unapplied }, canBeLiteral) {
  const add = (list) => () => update({ [list]: [...state[list], id] });
  const [, name = NAMES[kind] ?? kind, value] = label.match(/^(?:([a-z ]{1,14}): )?(.*)$/s);
  return chip(
    unapplied ? "relaxed" : kind,
    name,
    value + (unapplied ? ` (not applied: ${unapplied})` : ""),
    canBeLiteral && iconButton("quote", `Search “${text}” as typed`, add("literal")),
    iconButton("close", `Remove ${label}`, add("remove")),
  );
}

function undoneChip(list, name, id) {
  const [, start, end] = id.match(/(\d+)-(\d+)$/) ?? [];
  return chip("plain", name, slice(state.q.trim(), start, end), withdraw(list, id, "undo", "Undo"));
}

const withdraw = (list, id, symbol, label) =>
  iconButton(symbol, label, () => update({ [list]: state[list].filter((other) => other !== id) }));

const clear = (changes) => iconButton("close", "Remove", () => update(changes));
