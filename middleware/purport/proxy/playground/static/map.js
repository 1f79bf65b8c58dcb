// The results laid out by likeness. A click shows a group, or a product with its neighbours.

import { latestOnly } from "./api.js";
import { cards, picture } from "./card.js";
import { showChips } from "./chips.js";
import { $, emptyState, fill, h } from "./dom.js";
import { counted } from "./format.js";
import { onGrid } from "./grid.js";
import { asked } from "./state.js";

const ask = latestOnly();
const ZOOMS = [1, 2, 3];
const NEIGHBOURS = 7;

const style = ({ x, y }, group) => ({ "--x": `${x}%`, top: `${y}%`, "--hue": (group * 137.5 + 210) % 360 });

export async function showMap() {
  const reply = await ask("map", { body: asked() });
  showChips(reply.interpretation);
  if (!reply.points.length) return fill($("map"), emptyState("Nothing to map", "Remove a chip, or clear the search to map the whole index."));
  const [plane, aside] = [h("div.plane"), h("aside")];
  const caption = `${counted(reply.points.length, "item")}, with like near like. “More like this” on a card redraws the map around it.`;
  fill($("map"), h("div.bar", h("p.muted", caption), zoomer(plane)), h("div.atlas", h("div.viewport.panel", plane), aside));
  draw(plane, aside, onGrid(reply.points, reply.groups, plane.clientWidth / plane.clientHeight || 1));
}

function draw(plane, aside, { columns, points, groups }) {
  const choose = (heading, chosen) => {
    dots.forEach((dot, at) => dot.classList.toggle("chosen", chosen.includes(points[at])));
    fill(aside, h("h2", heading), cards(chosen, { beside: points })).scrollTop = 0;
  };
  const chooseGroup = ({ id, label }) => choose(label, points.filter((point) => point.group === id));
  const dots = points.map((point) => dot(point, () => choose("This one, and its neighbours", nearest(point, points))));
  const labels = groups.map((group) =>
    h("button.region", { css: style(group, group.id), onclick: () => chooseGroup(group) }, group.label, h("small", group.size)));
  fill(plane, dots, labels).style.setProperty("--columns", columns);
  spreadOut(labels);
  chooseGroup(groups[0]);
}

/** On a narrow screen, a label that would cover another moves down. */
function spreadOut(labels) {
  const box = (label) => label.getBoundingClientRect();
  const placed = [];
  for (const label of labels.toSorted((a, b) => box(a).top - box(b).top)) {
    const { left, right, top } = box(label);
    const above = placed.map(box).filter((other) => other.left < right && left < other.right);
    label.style.marginTop = `${Math.max(0, ...above.map(({ bottom }) => bottom + 2 - top))}px`;
    placed.push(label);
  }
}

/** The keyboard reaches every product through its group, and so is spared hundreds of stops. */
function dot(point, onclick) {
  const title = point.title ?? point.id;
  const options = { title, ariaLabel: title, tabIndex: -1, onclick, css: style(point, point.group) };
  return point.has_picture ? h("button.dot.pictured", options, picture(point)) : h("button.dot", options);
}

function nearest(from, points) {
  const distance = ({ x, y }) => Math.hypot(x - from.x, y - from.y);
  return points.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1 + NEIGHBOURS);
}

function zoomer(plane) {
  const zoomTo = (zoom) => ({ target }) => {
    for (const button of buttons) button.ariaPressed = String(button === target);
    plane.style.setProperty("--zoom", zoom);
    plane.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "center" });
  };
  const buttons = ZOOMS.map((zoom) => h("button.quiet", { ariaPressed: String(zoom === 1), onclick: zoomTo(zoom) }, `${zoom}×`));
  return h("div.tools", { role: "group", ariaLabel: "Zoom" }, buttons);
}
