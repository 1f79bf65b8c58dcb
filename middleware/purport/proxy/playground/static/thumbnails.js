// Asks the proxy, a batch at a time, for pictures that the catalogue names by a path.

import { call } from "./api.js";
import { state } from "./state.js";

const BATCH = 24;
const known = new Map();
let open = null;

/** Resolves to an address, or to nothing. */
export function thumbnail(id) {
  const key = JSON.stringify([state.index, id]);
  if (!known.has(key)) {
    if (!open || open.ids.length === BATCH) open = batch();
    open.ids.push(id);
    known.set(key, open.pictures.then((pictures) => pictures.get(id), () => void known.delete(key)));
  }
  return known.get(key);
}

/** It is sent once the page that is being built has named all of its pictures. */
function batch() {
  const [ids, index] = [[], encodeURIComponent(state.index)];
  const pictures = Promise.resolve().then(async () => {
    open = null;
    return new Map(Object.entries((await call(`indexes/${index}/pictures`, { body: { ids } })).pictures));
  });
  return { ids, pictures };
}
