"""`explain` and `profile` quote the rewritten query, whose corrections may come from hidden documents."""

import re
from typing import Any

import msgspec

from purport.proxy.search.envelopes import Envelope, Search
from purport.proxy.wire.messages import Refusal, Reply, Request, decode_exactly

HIDDEN = "[purport's query; send the admin token to see it]"
_QUOTING = ("_explanation", "profile")
_CLAUSE = re.compile(r":\S")
# One term that the hit itself holds.
_OWN_TERM = re.compile(r"weight\([^\s:(]+:[^\s:]+ in \d+\)[^:]*:?")


def asks_for_them(search: Search, request: Request) -> bool:
    """Whether the search does, without the admin token."""
    asks = search.body.get("explain") or search.body.get("profile") or (request.query and "explain" in request.params)
    return bool(asks) and not request.is_admins


def without_quotes(reply: Reply, envelope: Envelope) -> Reply:
    """Scores, timings and the shape of the tree stay."""
    quoting = [search for search in envelope.searches if search.sent and asks_for_them(search, envelope.request)]
    if not quoting or reply.status != 200:
        return reply
    if not reply.is_json or not all(search.content for search in quoting):
        reason = "purport can hide its query from `explain` and `profile` only in JSON with all its responses."
        raise Refusal(406, "purport_needs_json", reason)
    for search in quoting:
        _hide(answer := decode_exactly(search.content), is_inside=False)
        search.content = msgspec.json.encode(answer)
    return envelope.join(reply)


def _hide(node: Any, is_inside: bool) -> None:
    if isinstance(node, list):
        for item in node:
            _hide(item, is_inside)
    elif isinstance(node, dict):
        text = node.get("description")
        if is_inside and isinstance(text, str) and _CLAUSE.search(text) and not _OWN_TERM.fullmatch(text):
            node["description"] = HIDDEN
        for key, child in node.items():
            if key not in ("_source", "fields"):
                _hide(child, is_inside or key in _QUOTING)
