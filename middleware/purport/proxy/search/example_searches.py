"""Searches with `ext.purport.like`. They have no original to fall back on, so what goes wrong is told to the site."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from purport.examples.search import NO_HITS
from purport.model.errors import PurportError
from purport.model.options import Options
from purport.proxy.search.answer import Answer
from purport.proxy.search.envelopes import Envelope, Search, Single
from purport.proxy.search.probes import Probes
from purport.proxy.wire.messages import MISTAKE, Refusal, Reply
from purport.rewrite import Rewriter


def decide_examples(searches: list[Search], rewriter: Rewriter, options: Options, probes: Probes) -> None:
    probe = partial(probes.ask, searches[0])
    try:
        outcomes = rewriter.decide_all([search.meaning for search in searches], probe, options)
    except PurportError as error:
        refuse(searches, Refusal.of(error))
    except Refusal as refusal:
        refuse(searches, refusal)
    else:
        for search, outcome in zip(searches, outcomes, strict=True):
            search.outcome, search.sent, search.result = outcome, outcome.body, "rewritten"


def not_attached(index: str, is_ready: bool) -> Refusal:
    if not is_ready:
        return Refusal(503, "purport_not_ready", "purport has not yet read its profiles from the cluster.")
    return Refusal(400, MISTAKE, f"[{index[:100]}] is not attached. Run `purport attach` on it, or name another index.")


def refuse(searches: Iterable[Search], refusal: Refusal) -> None:
    """An empty search goes in its place: only a caller whom the cluster lets in may be told of the index."""
    for search in searches:
        search.refusal, search.sent, search.cause = refusal, NO_HITS, search.cause or "bad example"


def with_refusals(reply: Reply, envelope: Envelope) -> Reply:
    """The other searches of an `_msearch` keep their answers."""
    refused = [(search, search.refusal) for search in envelope.searches if search.refusal]
    if not refused or reply.status != 200:
        return reply
    for search, refusal in refused:
        if search.answer.status == 200:
            search.content, search.answer = refusal.reply().content(), Answer(refusal.status)
    status = refused[0][1].status if isinstance(envelope, Single) else reply.status
    return replace(envelope.join(reply), status=status, phrase=HTTPStatus(status).phrase)
