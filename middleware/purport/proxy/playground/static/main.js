// Starts the page, and shows the view that the state names.

import { call } from "./api.js";
import { setUpBox } from "./box.js";
import { showChips } from "./chips.js";
import { $, fill } from "./dom.js";
import { loadExamples } from "./examples.js";
import { showFields } from "./fields.js";
import { counted } from "./format.js";
import { setUpIdentity } from "./identity.js";
import { setUpKeys } from "./keys.js";
import { showMap } from "./map.js";
import { setUpPictures } from "./picture.js";
import { showQueries } from "./queries.js";
import { setUpRequests } from "./requests.js";
import { setUpRules, showRules } from "./rules.js";
import { showSearch } from "./search.js";
import { FRESH, hasExamples, onChange, state, update } from "./state.js";
import { setUpTheme } from "./theme.js";
import { clearTrouble, showNothingAttached, showTrouble } from "./trouble.js";
import { setUpWhy, showWhy } from "./why.js";

const VIEWS = { search: showSearch, map: showMap, rules: showRules, queries: showQueries, fields: showFields };
let proxy = null;
let examplesOf = null;
let shown = null;

async function start() {
  try {
    proxy = await call("indexes");
  } catch (error) {
    return showTrouble(error, start);
  }
  if (!proxy.indexes.length) return showNothingAttached(start);
  clearTrouble();
  $("views").inert = false;
  fill($("index"), proxy.indexes.map((index) => new Option(`${index.name} · ${counted(index.products, "item")}`, index.name)));
  $("index").hidden = false;
  showMode();
  examplesOf = shown = null;
  update({ index: state.index || proxy.indexes[0].name }, { replace: true });
}

function showMode() {
  const modes = [
    [proxy.paused, "purport is paused: shoppers get the site's own results."],
    [proxy.shadow, "This proxy runs in the shadow: shoppers get the site's own results."],
    [proxy.rollout < 100, `Only ${proxy.rollout}% of shoppers' searches are rewritten.`],
  ];
  const [, mode] = modes.find(([applies]) => applies) ?? [];
  fill($("mode"), mode, " The playground always shows what purport would do.").hidden = !mode;
}

async function render() {
  if (!proxy?.indexes.length) return;
  if (!state.index) return start();
  const view = Object.hasOwn(VIEWS, state.view) ? state.view : "search";
  const index = proxy.indexes.find(({ name }) => name === state.index) ?? {};
  showFrame(view, index);
  try {
    if (examplesOf !== state.index && (await beginsWithAnExample())) return;
    showWhy();
    const showing = JSON.stringify({ ...state, why: "", picture: state.picture?.url });
    if (showing === shown) return;
    shown = showing;
    $(view).ariaBusy = "true";
    await VIEWS[view](index, proxy);
    clearTrouble();
  } catch (error) {
    if (error.name === "AbortError") return;
    shown = null;
    $(view).hidden = true;
    showChips(); // the one that is at fault must stay removable
    showTrouble(error, start);
  }
  $(view).ariaBusy = "false";
}

function showFrame(view, index) {
  for (const button of $("views").children) {
    button.ariaCurrent = button.dataset.view === view ? "page" : null;
    $(button.dataset.view).hidden = button.dataset.view !== view;
  }
  $("asking").hidden = view !== "search" && view !== "map";
  $("index").value = state.index;
  document.body.classList.toggle("has-looks", Boolean(index.looks));
  document.title = state.q ? `${state.q} · purport` : "purport playground";
}

/** A visit that asks for nothing gets the index's best example. */
async function beginsWithAnExample() {
  const isIdle = () => !state.q && !state.request && !hasExamples() && state.view === "search";
  const loading = loadExamples((examplesOf = state.index));
  if (!isIdle()) return false;
  $("search").ariaBusy = "true";
  fill($("verdict"), "Finding examples in this index…");
  ["answer", "stages", "results"].forEach((id) => fill($(id)));
  showChips();
  const [first] = await loading;
  if (!first || !isIdle()) return false;
  update({ q: first.text }, { replace: true });
  return true;
}

for (const button of $("views").children) button.onclick = () => update({ view: button.dataset.view, why: "" });
$("index").onchange = () => update({ ...FRESH, index: $("index").value, q: "", request: "" });
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close").onclick = () => dialog.close();
  dialog.addEventListener("mousedown", (event) => event.target === dialog && event.offsetX < 0 && dialog.close());
}
[setUpTheme, setUpBox, setUpPictures, setUpKeys, setUpWhy, setUpRequests, setUpRules].forEach((setUp) => setUp());
setUpIdentity(start);
onChange(render);
start();
