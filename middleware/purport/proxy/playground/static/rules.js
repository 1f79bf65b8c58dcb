// The rules editor. A draft is checked and previewed as it is typed, and goes live only when it is published.

import { callIndex, latestOnly } from "./api.js";
import { $, debounce, fill, h, toast } from "./dom.js";
import { counted } from "./format.js";
import { showPreview } from "./preview.js";
import { PATTERNS } from "./rule-lines.js";
import { siteRequest, state, update } from "./state.js";

const MOST_LINES = 5000;
const editor = $("rule-text");
const ask = latestOnly();
const drafts = new Map(); // unpublished, by index and set, each with the stored version that it began from
let stored = null;
let waiting = [];

const keyOf = ({ index, set }) => JSON.stringify([index, set]);
const status = (text) => fill($("rule-status"), text);
const checkSoon = debounce(check, 500);

export function setUpRules() {
  editor.oninput = edited;
  editor.onscroll = () => ($("gutter").scrollTop = editor.scrollTop);
  editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && $("publish").click());
  $("rule-set").onchange = () => open($("rule-set").value).catch((error) => status(error.message));
  $("publish").onclick = publish;
  fill($("rule-kinds"), PATTERNS.map(([line, effect]) => h("button.quiet", { onclick: () => append(line) }, h("code", line), h("small", effect))));
  addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
}

export function draftRule(line) {
  waiting.push(line);
  update({ view: "rules", why: "" });
}

export async function showRules() {
  await open(stored?.index === state.index && !waiting.length ? stored.set : "");
  waiting.splice(0).forEach(append);
}

async function open(set) {
  const live = { index: state.index, ...(await callIndex(`rules?${new URLSearchParams({ set })}`)) };
  const draft = drafts.get(keyOf(live));
  stored = draft?.stored ?? live;
  const choices = Object.entries(live.sets).map(([name, size]) =>
    h("option", { value: name, disabled: size > MOST_LINES }, `${name} · ${counted(size, "rule")}`));
  fill($("rule-set"), choices).value = live.set;
  editor.value = draft?.text ?? live.text;
  fill($("conflict"));
  edited();
}

function append(line) {
  editor.value = `${editor.value.trimEnd()}\n${line}\n`.trimStart();
  editor.focus();
  edited();
}

function edited() {
  const isDraft = editor.value !== stored.text;
  if (isDraft) drafts.set(keyOf(stored), { stored, text: editor.value });
  else drafts.delete(keyOf(stored));
  $("publish").disabled = true;
  status(isDraft ? "Checking…" : "Live");
  showFaults({ faults: [], warnings: [] });
  if (isDraft) checkSoon();
  else showPreview(null);
}

async function check() {
  const text = editor.value;
  if (text === stored.text) return;
  try {
    const queries = state.q.trim() ? [state.q] : [];
    const reply = await ask("rules/preview", { body: { set: stored.set, text, queries, request: siteRequest() } });
    if (text !== editor.value) return;
    showFaults(reply);
    showPreview(reply);
    $("publish").disabled = reply.faults.length > 0;
    status(reply.faults.length ? counted(reply.faults.length, "mistake") : `Draft: ${reply.added} added, ${reply.removed} removed`);
  } catch (error) {
    if (error.name !== "AbortError") status(error.message);
  }
}

async function publish() {
  const [from, text] = [stored, editor.value];
  $("publish").disabled = true;
  try {
    const reply = await callIndex("rules", { method: "PUT", body: { set: from.set, revision: from.revision, text } });
    const draft = drafts.get(keyOf(from));
    if (draft?.text === text) drafts.delete(keyOf(from));
    else if (draft) draft.stored = { index: from.index, ...reply };
    await open(from.set);
    toast("Published. Every proxy follows within seconds.");
  } catch (error) {
    status(error.message);
    if (error.type === "purport_changed_meanwhile") return showConflict();
    $("publish").disabled = false;
  }
}

/** Only once the other person's lines have been seen does the draft count as made from them. */
async function showConflict() {
  const theirs = { index: stored.index, ...(await callIndex(`rules?${new URLSearchParams({ set: stored.set })}`)) };
  const [before, now, mine] = [stored.text, theirs.text, editor.value].map((text) => text.trimEnd().split("\n"));
  const added = now.filter((line) => !before.includes(line));
  const removed = before.filter((line) => line && !now.includes(line));
  const merge = () => {
    stored = theirs;
    editor.value = `${[...mine.filter((line) => !removed.includes(line)), ...added.filter((line) => !mine.includes(line))].join("\n")}\n`;
    fill($("conflict"));
    edited();
  };
  status("Not published");
  fill($("conflict"), h("div.notice",
    h("b", "Somebody else changed these rules meanwhile."),
    h("pre", [...added.map((line) => `+ ${line}`), ...removed.map((line) => `- ${line}`)].join("\n")),
    h("button", { onclick: merge }, "Take their changes into my draft")));
}

function showFaults({ faults, warnings }) {
  const lines = editor.value.split("\n");
  const wrong = new Set(faults.map(({ line }) => line));
  fill($("gutter"), lines.map((_, at) => h(wrong.has(at + 1) ? "span.bad" : "span", at + 1)));
  editor.onscroll();
  const select = (line) => () => {
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(start, start + lines[line - 1].length);
  };
  const item = (style) => ({ line, reason }) => h(`li.${style}`, h("button.link", { onclick: select(line) }, `Line ${line}`), ` ${reason}`);
  fill($("faults"), faults.map(item("fault")), warnings.map(item("warning")));
}
