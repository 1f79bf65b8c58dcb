// The site's own results beside purport's.

import { showAnswer } from "./answer.js";
import { latestOnly } from "./api.js";
import { cards, rememberTitle } from "./card.js";
import { showChips } from "./chips.js";
import { $, copy, emptyState, fill, h, keepingFocus } from "./dom.js";
import { counted, milliseconds, number } from "./format.js";
import { showRequests } from "./requests.js";
import { showStages } from "./stages.js";
import { asked, state, update } from "./state.js";

const ask = latestOnly();
const broken = (side) => side.hits.filter((hit) => hit.breaks.length).length;

$("share").onclick = () => copy(location.href, state.picture ? "Link, without the picture," : "Link");
$("related").onclick = () => update({ related: state.related ? "" : "yes" });

export async function showSearch() {
  $("related").ariaPressed = String(Boolean(state.related));
  const isCompared = Boolean(state.q.trim() || state.request);
  const body = { ...asked(), size: isCompared ? 12 : 24 };
  const reply = await ask("compare", { body });
  const sides = [
    isCompared && side("before", state.request ? "Your site today" : "Without purport", reply.before, reply.after),
    side("after", reply.rewritten || isCompared ? "With purport" : "In this index", reply.after, reply.before),
  ];
  keepingFocus($("results"), () => fill($("results"), sides));
  reply.examples.forEach(rememberTitle);
  fill($("verdict"), isCompared ? verdict(reply) : reply.rewritten && "Nearest to your examples first.");
  showChips(reply.interpretation, reply.rules);
  showAnswer(reply.interpretation, reply.after.hits);
  showStages(reply);
  showRequests(reply);
}

function side(name, heading, results, other) {
  const found = `${number(results.total)}${results.or_more ? "+" : ""} found · ${milliseconds(results.ms ?? 0)}`;
  return h(
    `section.side.${name}`,
    h("header", h("h2", heading), !results.error && h("span.muted", found)),
    results.hits.length ? cards(results.hits, { ranked: true, beside: other.hits }) : nothing(name, results.error),
  );
}

function nothing(name, error) {
  if (error) return emptyState("The cluster refused this request", error);
  if (name === "before") return emptyState("No results", "The shopper sees an empty page.");
  return emptyState("No results", "purport never drops a limit that the shopper set. Remove a chip, or ask why a product is missing.");
}

function verdict({ before, after, cause, rewritten }) {
  if (!rewritten) return ["purport passes this request through unchanged: ", h("b", cause), "."];
  if (after.error) return "The cluster refuses the rewrite, so the proxy would fall back to the site's request.";
  if (broken(after) >= after.hits.length && after.total) return "Nothing has all that was asked for, so purport shows the nearest.";
  if (!before.total && after.total) return ["The site finds ", h("b.bad", "nothing"), ". purport finds ", h("b.good", number(after.total)), "."];
  if (broken(before) > broken(after)) {
    const share = h("b.bad", `${broken(before)} of ${before.total > before.hits.length ? "the first " : ""}${before.hits.length}`);
    return ["Without purport, ", share, ` ${broken(before) === 1 ? "is" : "are"} not what was asked for. With it: `, h("b.good", broken(after) || "none"), "."];
  }
  const old = before.hits.map((hit) => hit.id);
  const fresh = after.hits.filter((hit) => !old.includes(hit.id)).length;
  if (fresh) return ["purport brings ", h("b.good", counted(fresh, "other result")), " to the first page."];
  if (!after.total) return before.total ? "Nothing fits what was asked for." : "Neither finds anything.";
  const isSame = after.hits.length === old.length && after.hits.every((hit, at) => hit.id === old[at]);
  return isSame ? "The first page is the same." : "The same results, in another order or fewer.";
}
