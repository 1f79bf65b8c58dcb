"""What a search's reply tells the site of purport's work: the flag and, if asked for, the interpretation."""

import msgspec

from purport.plan.excess import EXCESS
from purport.proxy.search.envelopes import Envelope, Search
from purport.proxy.wire.messages import Reply, decode_exactly

FLAG = "x-purport"
RESULTS = ("passed", "rewritten", "fallback", "original")  # of the entries of an `_msearch`, the last here is flagged
# The shopper may have set a limit that was not read, so these are flagged, unlike other causes for a pass-through.
FAILURES = frozenset({"error", "out of time", "text too long", "too large", "too deep"})


def settle_result(search: Search) -> None:
    """Says what became of a search, from its outcome."""
    outcome = search.outcome
    search.sent, search.cause = outcome.body, outcome.cause or ""
    if outcome.body is None:
        search.result = "original" if outcome.cause in FAILURES else "passed"
    elif outcome.cause:
        search.result = "fallback"
    else:
        search.result = "rewritten"
        if any(given_up["kind"] == EXCESS for given_up in outcome.interpretation.get("relaxed", ())):
            search.cause = "too many readings"


def annotated(reply: Reply, envelope: Envelope) -> Reply:
    """A search that was simply passed through gets nothing added, unless the site asked."""
    searches = envelope.searches
    # Only a caller whom the cluster has answered may learn what the catalogue made of a text.
    asking = [search for search in searches if search.options.wants_reply and search.answer.status == 200]
    if asking and reply.is_json:
        for search in asking:
            search.content = _with_interpretation(search)
        reply = envelope.join(reply)
    worst = max(searches, key=lambda search: (RESULTS.index(search.result), search.cause))
    is_flagged = asking or worst.result != "passed" or worst.options.like
    if is_flagged and not all(search.answer.is_denial for search in searches):
        flag(reply, worst.result, worst.cause)
    return reply


def flag(reply: Reply, result: str, cause: str) -> None:
    reply.headers.append((FLAG, f"{result}; cause={cause}" if cause else result))


def _with_interpretation(search: Search) -> bytes:
    if not search.content:
        return b""
    answer = decode_exactly(search.content)
    told = {"result": search.result, "cause": search.cause or None}
    if search.result != "original":
        told |= search.outcome.interpretation
    return msgspec.json.encode(answer | {"ext": {**answer.get("ext", {}), "purport": told}})
