// The drawer with the site's request and its rewrite, where a request can also be pasted.

import { callIndex } from "./api.js";
import { curl } from "./curl.js";
import { $, copy, emptyState, fill, h, toast } from "./dom.js";
import { pretty } from "./format.js";
import { FRESH, options, state, update } from "./state.js";

export function setUpRequests() {
  $("open-requests").onclick = () => $("requests").showModal();
  $("paste-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { index, request, text, searches } = await callIndex("parse", { body: { pasted: $("pasted").value } });
      fill($("paste-fault"));
      update({ ...FRESH, index, request: JSON.stringify(request), q: text || (/{{ ?query ?}}/.test($("pasted").value) ? state.q : "") });
      if (searches > 1) toast(`Of ${searches} searches, this is the one for the hits.`);
    } catch (error) {
      fill($("paste-fault"), error.message);
    }
  };
}

export function showRequests({ request, rewritten, cause }) {
  const asking = { ...request, ext: { ...request.ext, purport: { ...options(), interpretation: true } } };
  fill(
    $("request-pair"),
    pane(state.request ? "Your site sends" : "A typical site sends", request, () => curl(state.index, asking)),
    rewritten
      ? pane("The cluster gets", rewritten, () => curl(state.index, rewritten, ["X-Purport-Rewrite: false"]))
      : emptyState("The cluster gets the same", `purport passes it through: ${cause}.`),
  );
}

function pane(heading, body, command) {
  const button = h("button", { onclick: () => copy(command(), "Command") }, "Copy as curl");
  return h("section", h("div.bar", h("h3", heading), button), h("pre", { tabIndex: 0 }, pretty(body)));
}
