// A product as a card, with what it breaks of the query.

import { h, hasLooks, icon, iconButton } from "./dom.js";
import { money } from "./format.js";
import { FRESH, hasExamples, state, update } from "./state.js";
import { thumbnail } from "./thumbnails.js";

const titles = new Map();

export const titleOf = (id) => titles.get(id) ?? id;

export const rememberTitle = ({ id, title }) => titles.set(id, title || id);

/** Without pictures a grid would only cut titles short, so the cards are rows. */
export function cards(hits, { ranked = false, beside = [] } = {}) {
  const hasPictures = [...hits, ...beside].some((hit) => hit.has_picture);
  return h(hasPictures ? "ol.cards.grid" : "ol.cards.rows", hits.map((hit, at) => card(hit, ranked && at + 1)));
}

function card(hit, rank) {
  const title = hit.title || hit.id;
  const breaks = hit.breaks ?? [];
  rememberTitle(hit);
  return h(
    breaks.length ? "li.card.broken" : "li.card",
    { data: { id: hit.id } },
    h("div.visual", picture(hit), rank && h("span.rank", rank)),
    h("div.breaks", breaks.map(breach)),
    h("small.maker", [...new Set([hit.type, hit.brand || hit.person || hit.category, hit.code])].filter(Boolean).join(" · ")),
    h("button.open", { title: `${title}\nWhy is it here?`, onclick: () => update({ why: hit.id }) }, h("span", title)),
    h("p.snippet", hit.description),
    facts(hit),
    actions(hit),
  );
}

const breach = ({ label, binds }) => h(binds ? "span.breach" : "span.breach.soft", { title: label }, icon("close"), h("span", label));

export function facts(hit) {
  const rating = Number.parseFloat(hit.rating);
  return h(
    "div.facts",
    hit.price !== null && h("b", money(hit.price, hit.currency)),
    hit.price === null && hit.date && h("span", hit.date.slice(0, 10)),
    hit.sold_out ? h("span", "Sold out") : rating > 0 && h("span", `★ ${rating.toFixed(1)}`),
  );
}

function actions({ id, has_picture }) {
  const by = has_picture && hasLooks() ? "look" : "";
  const vote = (list, other) => () => {
    const without = (ids) => ids.filter((one) => one !== id);
    update({ [list]: [...without(state[list]), id], [other]: without(state[other]), by: hasExamples() ? state.by : by });
  };
  return h(
    "div.actions",
    iconButton("alike", "More like this", () => update({ ...FRESH, q: "", like: [id], by })),
    iconButton("thumb", "Thumbs up", vote("like", "unlike")),
    iconButton("thumb", "Thumbs down", vote("unlike", "like"), { data: { flipped: "" } }),
  );
}

/** The API gives only web addresses and inline pictures. A product with neither gets a tile. */
export function picture(hit) {
  const standIn = tile(hit);
  const onerror = ({ target }) => target.replaceWith(standIn);
  const photo = (src) => h("img.photo", { loading: "lazy", referrerPolicy: "no-referrer", alt: "", onerror, src });
  if (hit.image) return photo(hit.image);
  if (hit.has_picture) thumbnail(hit.id).then((src) => src && standIn.replaceWith(photo(src)));
  return standIn;
}

/** Products of one kind share a tint, so that a stray one stands out. */
function tile({ category, type, brand, title, id, colour }) {
  const kind = category?.split(/[>/|]/).findLast((part) => part.trim()) ?? type ?? brand ?? (title ?? id).split(" ")[0];
  const hue = Array.from(kind).reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  const paint = colour?.toLowerCase().match(/[a-z]+/g)?.find((word) => CSS.supports("color", word));
  return h("div.tile", { css: { "--hue": hue } }, h("span", kind), h("b", kind.match(/\p{L}/u)?.[0]), paint && h("i", { title: colour, css: { background: paint } }));
}
