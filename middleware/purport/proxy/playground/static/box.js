// The search box. A copy of its text lies under it, invisible but for a line under each reading.

import { setUpDictation } from "./dictation.js";
import { $, debounce, fill, h } from "./dom.js";
import { slice } from "./format.js";
import { onChange, state, update } from "./state.js";

const LONG = 52; // characters, past which the type is smaller
const input = $("text");
let read = { text: "", spans: [] };
let applied = null;

/** A chip's id holds its place in the text, so none outlives an edit. */
function submit(replace) {
  if (input.value !== state.q) update({ q: (applied = input.value), remove: [], literal: [] }, { replace });
}

export function setUpBox() {
  const soon = debounce(() => submit(true), 120);
  input.oninput = () => {
    draw();
    soon();
  };
  input.onscroll = () => ($("underlines").scrollLeft = input.scrollLeft);
  $("box").onsubmit = (event) => {
    event.preventDefault();
    submit(false);
  };
  setUpDictation((heard) => {
    input.value = heard;
    input.oninput();
  });
  onChange(() => {
    if (state.q !== applied) input.value = applied = state.q;
    draw();
  });
}

export function underline(text, spans) {
  read = { text, spans: spans.toSorted((a, b) => a.start - b.start || b.end - a.end) };
  draw();
}

/** While the next reply is on its way, a line stays if the text up to its end is unchanged. */
function draw() {
  const [, lead, typed] = input.value.match(/^(\s*)(.*)$/s);
  input.parentElement.classList.toggle("long", typed.length > LONG);
  const pieces = [lead];
  let at = 0;
  for (const { start, end, kind } of read.spans) {
    if (start < at || slice(typed, 0, end) !== slice(read.text, 0, end)) continue;
    pieces.push(slice(typed, at, start), h("mark", { data: { kind } }, slice(typed, start, end)));
    at = end;
  }
  fill($("underlines"), pieces, slice(typed, at));
  input.onscroll();
}
