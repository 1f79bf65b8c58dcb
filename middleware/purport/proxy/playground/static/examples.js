// Searches to try, which the proxy makes from the index's own products.

import { callIndex } from "./api.js";
import { $, fill, h } from "./dom.js";
import { FRESH, onChange, state, update } from "./state.js";

/** With none, the page still works, and the search that follows reports any trouble. */
export async function loadExamples(index) {
  fill($("examples"));
  const { examples } = await callIndex("examples").catch(() => ({ examples: [] }));
  if (index !== state.index) return [];
  const buttons = examples.map(({ label, text }) => h("button", { title: label, onclick: () => update({ ...FRESH, q: text }) }, text));
  fill($("examples"), buttons.length > 0 && h("span", "Try"), buttons);
  markCurrent();
  return examples;
}

function markCurrent() {
  for (const button of $("examples").querySelectorAll("button")) button.ariaCurrent = String(button.textContent === state.q);
}

onChange(markCurrent);
