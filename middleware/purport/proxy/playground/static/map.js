// The results laid out by likeness. Choosing a product or a group redraws the map around it.

import { latestOnly } from "./api.js";
import { card, picture } from "./card.js";
import { showChips } from "./chips.js";
import { $, emptyState, fill, h } from "./dom.js";
import { counted } from "./format.js";
import { asked } from "./state.js";

const ask = latestOnly();
const ZOOMS = [1, 2, 4];
const SHOWN_OF_A_GROUP = 24;

const place = ({ x, y }) => ({ left: `${4 + 92 * x}%`, top: `${6 + 88 * y}%` });
const hue = (group) => (group * 137.5 + 210) % 360;

export async function showMap() {
  const { points, groups, total, interpretation } = await ask("map", { body: asked() });
  showChips(interpretation);
  if (!points.length) return fill($("map"), emptyState("Nothing to map", "Remove a chip, or clear the search to map the whole index."));
  const aside = h("aside");
  const choose = (heading, chosen) => {
    dots.forEach((dot, at) => dot.classList.toggle("chosen", chosen.includes(points[at])));
    fill(aside, h("h2", heading), h("ol.cards", chosen.slice(0, SHOWN_OF_A_GROUP).map((point) => card(point))));
  };
  const chooseGroup = ({ id, label }) => choose(label, points.filter((point) => point.group === id));
  const dots = points.map((point) => dot(point, () => choose("This one, and its neighbours", nearest(point, points))));
  const labels = groups.map((group) =>
    h("button.region", { css: { ...place(group), "--hue": hue(group.id) }, onclick: () => chooseGroup(group) }, group.label, h("small", group.size)));
  const plane = h("div.plane", dots, labels);
  fill($("map"),
    h("div.bar", h("p.muted", `${counted(points.length, "item")}${total > points.length ? " of the results" : ""}, with like near like. “More like this” redraws the map around a product.`), zoomer(plane)),
    h("div.atlas", h("div.viewport.panel", plane), aside));
  chooseGroup(groups[0]);
}

function dot(point, onclick) {
  const title = point.title ?? point.id;
  const options = { title, ariaLabel: title, tabIndex: -1, onclick, css: { ...place(point), "--hue": hue(point.group) } };
  return point.has_picture ? h("button.dot.pictured", options, picture(point)) : h("button.dot", options);
}

function nearest(from, points) {
  const distance = ({ x, y }) => Math.hypot(x - from.x, y - from.y);
  return [from, ...points.filter((point) => point !== from).sort((a, b) => distance(a) - distance(b)).slice(0, 7)];
}

function zoomer(plane) {
  const buttons = ZOOMS.map((zoom) => h("button.quiet", { ariaPressed: String(zoom === 1), onclick: ({ target }) => {
    buttons.forEach((button) => (button.ariaPressed = String(button === target)));
    plane.style.setProperty("--zoom", zoom);
    plane.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "center" });
  } }, `${zoom}×`));
  return h("div.tools", { role: "group", ariaLabel: "Zoom" }, buttons);
}
