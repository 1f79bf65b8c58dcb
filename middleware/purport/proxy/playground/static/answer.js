// The answer to a question, and the people, brands and places that the hits are about.

import { $, fill, h } from "./dom.js";
import { counted, slice } from "./format.js";
import { FRESH, update } from "./state.js";

export function showAnswer({ answer, entities }, hits) {
  fill(
    $("answer"),
    answer && answerPanel(answer, hits.find((hit) => hit.id === answer.id)),
    entities && h("div.related", h("span", entities.length ? "Related" : "No name stands out in these results."), entities.map(entity)),
  );
}

function answerPanel({ text, passage, start, end, id }, hit) {
  return h(
    "div.panel.answer",
    h("small", "Answer"),
    text !== passage && h("strong", text),
    h("blockquote", slice(passage, 0, start), h("mark", slice(passage, start, end)), slice(passage, end)),
    h("button.link", { onclick: () => update({ why: id }) }, hit?.title ?? id),
  );
}

function entity({ kind, label, documents }) {
  const title = `${kind}, in ${counted(documents, "result")}`;
  return h("button", { title, onclick: () => update({ ...FRESH, q: label }) }, label);
}
