// Where the time of one search went.

import { $, fill, h } from "./dom.js";
import { milliseconds } from "./format.js";

const STAGES = {
  find: ["Find the text", "code"],
  read: ["Read it", "price"],
  plan: ["Plan", "name"],
  render: ["Write the query", "size"],
  probe: ["Probe the cluster", "synonym"],
  example: ["Weigh the examples", "like"],
  results: ["Read the results", "colour"],
  search: ["Search", "plain"],
};

export function showStages({ stages_ms, after }) {
  const stages = Object.entries({ ...stages_ms, search: after.ms ?? 0 }).map(([stage, ms]) => {
    const [label, kind] = STAGES[stage] ?? [stage, "colour"];
    return { label, kind, ms };
  });
  fill($("stages"), stages.length > 1 && [
    h("div.meter", stages.map(({ kind, ms }) => h("i", { data: { kind }, css: { "flex-grow": ms } }))),
    h("ul", { ariaLabel: "Time of each stage" }, stages.map(({ label, kind, ms }) => h("li", { data: { kind } }, `${label} `, h("b", milliseconds(ms))))),
  ]);
}
