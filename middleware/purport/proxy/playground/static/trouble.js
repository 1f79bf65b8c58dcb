// Says what went wrong, and offers the way on.

import { Refusal, secrets } from "./api.js";
import { $, emptyState, fill, h } from "./dom.js";
import { openIdentity } from "./identity.js";

const SIGN_INS = {
  purport_token_needed: ["This playground needs the admin token", "token", "It is the `PURPORT_ADMIN_TOKEN` that the proxy was started with."],
  purport_login_needed: ["The cluster needs a login", "user"],
};
const TITLES = {
  purport_not_local: "The playground is closed from here",
  purport_upstream_unavailable: "The cluster does not answer",
  purport_not_attached: "No such index",
};
const PASSING = ["purport_upstream_unavailable", "purport_busy", undefined];
const PAUSE = 3000;
let timer;

export function clearTrouble() {
  clearTimeout(timer);
  fill($("trouble"));
}

export function showNothingAttached(retry) {
  const how = ["Run ", h("code", "purport attach INDEX"), " for an index of yours, or ", h("code", "purport demo"), " for a sample shop."];
  fill($("trouble"), emptyState("No index is attached yet", how, "It appears here by itself."));
  retrySoon(retry);
}

function retrySoon(retry) {
  clearTimeout(timer);
  timer = setTimeout(retry, PAUSE);
}

export function showTrouble(error, retry) {
  if (error.name === "AbortError") return;
  const [title, field, advice] = SIGN_INS[error.type] ?? [TITLES[error.type] ?? "That did not work"];
  const action = field
    ? h("button.primary", { onclick: () => openIdentity(field) }, "Sign in")
    : h("button", { onclick: retry }, "Try again");
  const message = (advice ?? error.message).split("`").map((part, at) => (at % 2 ? h("code", part) : part));
  const wasRefused = secrets()[field] && h("span.fault", "What you signed in with was refused.");
  fill($("trouble"), emptyState(title, message, wasRefused, action));
  if (error instanceof Refusal && PASSING.includes(error.type)) retrySoon(retry);
}
