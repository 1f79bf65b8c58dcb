"""Rule 3: the rewrite; if the cluster refuses it, the original plus its limits; only then the original."""

import time

from purport.proxy.answer import Answer
from purport.proxy.envelopes import Envelope, Search
from purport.proxy.messages import Reply, Send

SWAP = 0.2  # seconds in which an upgrade finishes putting an alias in the place of an index


def climb_down(envelope: Envelope, send: Send) -> Reply:
    """Only the searches that were refused are sent again."""
    pending = envelope.searches
    whole: Reply | None = None
    waited = False
    while True:
        reply = send(envelope.pack(pending))
        for search, content in zip(pending, envelope.split(reply, len(pending)), strict=True):
            search.content, search.answer = content, Answer.read(reply.status, content)
        if is_whole := len(pending) == len(envelope.searches):
            whole = reply
        moved = [] if waited else [search for search in pending if search.sent and search.answer.has_moved]
        pending = [search for search in pending if search in moved or _step_down(search)]
        if moved:
            waited = True
            time.sleep(SWAP)
        if not pending:
            return reply if is_whole or whole is None else envelope.join(whole)
        if reply.status != 200 and is_whole:
            pending = envelope.searches  # one bad entry has kept all of them from running


def _step_down(search: Search) -> bool:
    if search.sent is None or not search.answer.is_refusal:
        return False
    fallback = search.outcome.fallback
    if search.result == "rewritten" and fallback is not None and fallback != search.sent:
        search.sent, search.result = fallback, "fallback"
    elif search.answer.status == 200 and fallback is not None:
        return False  # hits from some shards that keep to the limits are better than hits from all that break them
    else:
        search.sent, search.result = None, "original"
    search.cause = "refused"
    return True
