// What the page shows. It lives in the URL's fragment, so a link brings it back and no server logs it.

import { parseJson } from "./format.js";

const TEXTS = { view: "search", index: "", q: "", me: "", request: "", why: "", related: "", by: "" };
const LISTS = ["remove", "literal", "like", "unlike"];
const listeners = [];

export const state = { picture: null, ...fromUrl() };
/** Begins a search that owes nothing to the last one. */
export const FRESH = { remove: [], literal: [], like: [], unlike: [], picture: null, why: "", by: "" };

function fromUrl() {
  const params = new URLSearchParams(location.hash.slice(1));
  const texts = Object.entries(TEXTS).map(([name, usual]) => [name, params.get(name) ?? usual]);
  return Object.fromEntries([...texts, ...LISTS.map((name) => [name, params.getAll(name)])]);
}

function toUrl() {
  const texts = Object.keys(TEXTS).filter((name) => state[name] !== TEXTS[name]).map((name) => [name, state[name]]);
  const lists = LISTS.flatMap((name) => state[name].map((value) => [name, value]));
  return `#${new URLSearchParams([...texts, ...lists])}`;
}

/** With `replace`, as for a keystroke, the Back button skips this state. */
export function update(changes, { replace = false } = {}) {
  Object.assign(state, changes);
  if (toUrl() !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", toUrl());
  listeners.forEach((listener) => listener());
}

export const onChange = (listener) => listeners.push(listener);

export const hasExamples = () => Boolean(state.picture || state.like.length || state.unlike.length);

export const siteRequest = () => (state.request ? parseJson(state.request) : null);

/** What a site would send as `ext.purport`. */
export function options() {
  const like = { ids: state.like, unlike: state.unlike, ...(state.picture ? { picture: state.picture.base64 } : state.by && { by: state.by }) };
  return {
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    ...(state.me && { user: state.me }),
    ...(state.related && { entities: true }),
    ...(state.remove.length && { remove: state.remove }),
    ...(state.literal.length && { literal: state.literal }),
    ...(hasExamples() && { like }),
  };
}

export const asked = () => ({ text: state.q, request: siteRequest(), options: options() });

addEventListener("popstate", () => update({ picture: null, ...fromUrl() }, { replace: true }));
