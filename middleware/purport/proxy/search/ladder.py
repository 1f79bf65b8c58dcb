"""Rule 3: the rewrite; if the cluster refuses it, the original plus its limits; only then the original."""

import time

from purport.proxy.search.answer import Answer
from purport.proxy.search.envelopes import Envelope, Search
from purport.proxy.wire.messages import Reply, Send

# While an upgrade puts an alias in the place of an index, a search may find no shard for this long, in all.
SWAP_WAITS = (0.05, 0.15, 0.4, 0.8)


def climb_down(envelope: Envelope, send: Send, reply: Reply | None = None) -> Reply:
    """Only the searches that need it are sent again. `reply` is the first answer, if the request has been sent."""
    pending = envelope.searches
    whole = reply = reply or send(envelope.pack(pending))
    if not isinstance(reply.body, bytes) and all(search.is_foreign for search in pending):
        return reply  # so large an answer is no failure, and it streams
    waited = 0
    while True:
        for search, content in zip(pending, envelope.split(reply, len(pending)), strict=True):
            search.content, search.answer = content, Answer.read(reply.status, content)
        if is_whole := len(pending) == len(envelope.searches):
            whole = reply
        moved = [search for search in pending if _is_worth_a_wait(search.answer, waited)]
        pending = [search for search in pending if search in moved or _step_down(search)]
        if not pending:
            return reply if is_whole else envelope.join(whole)
        if moved:
            time.sleep(SWAP_WAITS[waited])
            waited += 1
        if is_whole and reply.status != 200:
            pending = envelope.searches  # one bad entry has kept all of them from running
        reply = send(envelope.pack(pending))


def may_have_moved(reply: Reply) -> bool:
    """A quick look at a reply that is otherwise left unread."""
    if reply.status != 200:
        return reply.status in (404, 503)
    return isinstance(reply.body, bytes) and b'"failures"' in reply.content()[:300]


def _is_worth_a_wait(answer: Answer, waited: int) -> bool:
    """An index that is still missing at the second look does not exist."""
    return answer.has_moved and waited < (len(SWAP_WAITS) if answer.status == 503 else 1)


def _step_down(search: Search) -> bool:
    # Without its example, a search would find something else.
    if search.sent is None or search.options.like or not search.answer.is_refusal:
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
