// Calls purport's JSON API with this tab's credentials.

import { parseJson } from "./format.js";
import { state } from "./state.js";

export class Refusal extends Error {
  constructor({ type, reason }) {
    super(reason);
    this.type = type;
  }
}

export const secrets = () => JSON.parse(sessionStorage.getItem("purport-secrets") ?? "{}");

export const keepSecrets = (values) => sessionStorage.setItem("purport-secrets", JSON.stringify(values));

/** A header holds bytes, one to a character. */
const bytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

function credentials() {
  const { token, user, password } = secrets();
  const login = user ? `Basic ${btoa(bytes(`${user}:${password}`))}` : password && `ApiKey ${bytes(password)}`;
  return { ...(token && { "x-purport-token": bytes(token) }), ...(login && { authorization: login }) };
}

export async function call(path, { body, method = body ? "POST" : "GET", signal } = {}) {
  const headers = { "content-type": "application/json", ...credentials() };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal }).catch((error) => {
    throw signal?.aborted ? error : new Refusal({ reason: "purport does not answer. Check that `purport serve` is running." });
  });
  const isJson = response.headers.get("content-type")?.includes("json");
  const reply = isJson ? parseJson(await response.text()) : {};
  if (response.ok && isJson) return reply;
  throw new Refusal(reply.error ?? { reason: `Something in front of purport answered ${response.status}.` });
}

export const callIndex = (path, options) => call(`indexes/${encodeURIComponent(state.index)}/${path}`, options);

/** A caller whose every call cancels its last, so that a slow reply never replaces a newer one. */
export function latestOnly() {
  let running;
  return (path, options) => {
    running?.abort();
    running = new AbortController();
    return callIndex(path, { ...options, signal: running.signal });
  };
}
