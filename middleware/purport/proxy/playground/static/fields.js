// The roles that purport found for the index's fields.

import { latestOnly } from "./api.js";
import { $, fill, h } from "./dom.js";
import { number } from "./format.js";
import { state } from "./state.js";

const ask = latestOnly();

export const figure = (value, label) => h("div.panel.figure", h("b", value), h("small.muted", label));

export async function showFields(index) {
  const { fields } = await ask("fields");
  const lacks = (role) => !fields.some((field) => field.role === role);
  const row = ({ role, field, samples }) =>
    h("tr", h("th", { scope: "row" }, role.replaceAll("_", " ")), h("td", h("code", field)), h("td.muted", samples.join("  ·  ")));
  fill(
    $("fields"),
    h("h1", "Fields"),
    h("p.lead", "What purport takes each field for. To correct one, see ", h("code", `purport ${index.managed ? "index" : "attach"} --help`), "."),
    h("div.figures",
      figure(number(index.products ?? 0), `items in ${state.index}`),
      figure(index.managed ? "Managed" : "Attached", index.managed ? "purport loads this index" : "the site owns this index"),
      figure(index.currency ?? "Any", "currency"),
      figure([index.encoder && "Text", index.looks && "Pictures"].filter(Boolean).join(", ") || "None", "vectors")),
    lacks("price") && h("p.notice", "No price field was found, so typed prices do not filter."),
    lacks("title") && h("p.notice", "No title field was found, so ranking is the site's own."),
    h("div.panel", h("table", h("thead", h("tr", ["Role", "Field", "Sample values"].map((name) => h("th", name)))), h("tbody", fields.map(row)))),
  );
}
