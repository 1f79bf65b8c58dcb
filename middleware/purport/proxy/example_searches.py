"""Searches with `ext.purport.like`. They have no original to fall back on, so what goes wrong is told to the site."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.options import Options
from purport.proxy.answer import Answer
from purport.proxy.envelopes import Envelope, Search, Single, probe_request
from purport.proxy.messages import Refusal, Reply, Request, Send
from purport.request.dsl import listed, mapping
from purport.rewrite import Rewriter

MISTAKE = "illegal_argument_exception"
NO_HITS: Json = {"query": {"match_none": {}}}


def decide_examples(searches: list[Search], rewriter: Rewriter, options: Options, request: Request, send: Send) -> None:
    probe = partial(ask, request, searches[0], send)
    try:
        outcomes = rewriter.decide_all([search.meaning for search in searches], probe, options)
    except PurportError as error:
        refuse(searches, Refusal(400, MISTAKE, str(error)))
    except Refusal as refusal:
        refuse(searches, refusal)
    else:
        for search, outcome in zip(searches, outcomes, strict=True):
            search.outcome, search.sent, search.result = outcome, outcome.body, "rewritten"


def ask(request: Request, search: Search, send: Send, body: Json) -> Json:
    """A probe that the answer depends on: it may take as long as the search, and its failure is the caller's."""
    reply = send(probe_request(request, search, body, request.timeout))
    answer = mapping(reply.json()) if reply.is_json else {}
    if reply.status != 200:
        cause = mapping(next(iter(listed(mapping(answer.get("error")).get("root_cause"))), None))
        reason = cause.get("reason") or f"The cluster answered with {reply.status}."
        raise Refusal(reply.status, cause.get("type", "purport_probe_failed"), reason)
    if answer.get("timed_out") or mapping(answer.get("_shards")).get("failed"):
        raise Refusal(502, "purport_partial_answer", "Some of the cluster's shards failed or ran out of time.")
    return answer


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
