// The keyboard: / goes to the search box, and the arrows move from there through the cards.

import { $ } from "./dom.js";
import { update } from "./state.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function setUpKeys() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const next = destination(event);
    if (!next) return;
    event.preventDefault();
    if (next === $("text") && $("asking").hidden) update({ view: "search" });
    next.focus();
    next.select?.();
  });
}

function destination({ key, target }) {
  if (target === $("text")) return key === "ArrowDown" && document.querySelector("#search:not([hidden]) .after .open");
  if (target.matches("input, textarea, select")) return null;
  if (key === "/") return $("text");
  const card = key in STEPS && target.closest("#results .card");
  return card && (neighbour(card, STEPS[key])?.querySelector(".open") ?? (key === "ArrowUp" && $("text")));
}

/** The nearest card in that direction, on either side of the comparison. */
function neighbour(card, [right, down]) {
  const from = card.getBoundingClientRect();
  const ahead = [...document.querySelectorAll("#results .card")].flatMap((other) => {
    const { x, y } = other.getBoundingClientRect();
    const [dx, dy] = [x - from.x, y - from.y];
    return (dx * right) / from.width + (dy * down) / from.height > 0.5 ? [{ other, distance: Math.hypot(dx, dy) }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.other;
}
