"""The JSON API for search by example and for the map. Every search in it carries the caller's own credentials."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol
from urllib.parse import quote

import msgspec
from flask import Flask, Response, request

from purport.examples.cards import card, cards_request, total_of
from purport.examples.map import draw_map
from purport.model.errors import PurportError
from purport.model.example import MOST_PICTURE_BYTES
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Probe
from purport.proxy.envelopes import SCOPING, Search
from purport.proxy.environ import read_request
from purport.proxy.example_searches import MISTAKE, NO_HITS, ask, not_attached
from purport.proxy.gateway import Gateway
from purport.proxy.messages import Refusal, Reply, Request
from purport.proxy.route import Route
from purport.proxy.signing import admit
from purport.proxy.upstream import Upstream
from purport.request.dsl import mapping, without
from purport.request.options import take_options
from purport.rewrite import Rewriter

MAX_BODY = MOST_PICTURE_BYTES * 3 // 2  # room for a picture in base64
USUAL_HITS = 10
MOST_HITS = 100
_SHORTHAND = ("text", "like")
Answering = Callable[[Rewriter, Json, Options, Probe], Json]


class Proxy(Protocol):
    gateway: Gateway
    upstream: Upstream


def add_example_routes(app: Flask, prefix: str, proxy: Proxy) -> None:
    for name, answering in (("similar", _similar), ("map", _map)):
        app.add_url_rule(f"{prefix}{name}/<index>", name, partial(_serve, proxy, answering), methods=["POST"])


def _similar(rewriter: Rewriter, body: Json, options: Options, probe: Probe) -> Json:
    if options.like is None:
        raise PurportError('Say what the products should be like, as in {"like": {"ids": ["123"]}}.')
    outcome = rewriter.decide(cards_request(body, rewriter.profile, USUAL_HITS, MOST_HITS), probe, options)
    assert outcome.body is not None
    reply = probe(outcome.body)
    hits = [card(hit, rewriter.profile) for hit in reply["hits"]["hits"]]
    return {"total": total_of(reply), "hits": hits, "interpretation": outcome.interpretation}


def _map(rewriter: Rewriter, body: Json, options: Options, probe: Probe) -> Json:
    decide = partial(rewriter.decide, probe=probe, options=options)
    return draw_map(without(body, "by"), rewriter.profile, options, body.get("by"), decide, probe)


def _serve(proxy: Proxy, answering: Answering, index: str) -> Response:
    try:
        posted = read_request(request.environ, MAX_BODY)
        if proxy.upstream.signer:
            admit(posted, request.remote_addr or "", proxy.gateway.config.caller_token)
        reply = Reply.of_json(200, _answer(proxy, answering, index, posted))
    except Refusal as refusal:
        proxy.gateway.counters.add("refusals", refusal.kind)
        reply = refusal.reply()
    return Response(reply.body, reply.status, reply.headers)


def _answer(proxy: Proxy, answering: Answering, index: str, posted: Request) -> Json:
    gateway = proxy.gateway
    body, options = _read(posted)
    # To the guard it is the search that it stands for, whose filters could look up terms in purport's own indexes.
    as_search = replace(posted.with_body(msgspec.json.encode(body)), path=f"/{quote(index, safe='*,:')}/_search")
    as_search = gateway.guard.admit(replace(as_search, timeout=gateway.config.timeout), Route.of(as_search))
    scoping = {name: value for name, value in posted.params.items() if name in SCOPING}
    search = Search(Route.of(as_search).target, scoping, body, options, body, edited=False)
    probe = partial(ask, as_search, search, proxy.upstream.send)
    try:
        if rewriter := gateway.catalogues.rewriter(index):
            return answering(rewriter, body, options, probe)
        refusal = not_attached(index, gateway.catalogues.ready)
    except PurportError as error:
        refusal = Refusal(400, MISTAKE, str(error))
    probe(NO_HITS)  # only a caller whom the cluster lets in may be told of the index
    raise refusal


def _read(posted: Request) -> tuple[Json, Options]:
    try:
        sent = _sent(posted)
        ext = mapping(sent.get("ext"))
        asked = mapping(ext.get("purport")) | {key: sent[key] for key in _SHORTHAND if key in sent}
        return take_options(without(sent, *_SHORTHAND) | {"ext": ext | {"purport": asked}})
    except PurportError as error:
        raise Refusal(400, MISTAKE, str(error)) from None
    except (ValueError, RecursionError) as error:
        raise Refusal(400, MISTAKE, f"The request cannot be read: {error}") from None


def _sent(posted: Request) -> Json:
    """No type that a form can send is taken, so another site's page cannot spend a browser's credentials here."""
    kind, params = posted.headers.get("content-type", "").partition(";")[0].strip().lower(), posted.params
    if kind.startswith("image/"):
        paging: Json = {name: int(params[name]) for name in ("size", "from") if name in params}
        return {"like": {"picture": posted.content()}, "text": params.get("text"), **paging}
    if not kind.endswith("json"):
        raise Refusal(415, MISTAKE, "Send application/json, or a picture's own bytes as image/jpeg or the like.")
    return msgspec.json.decode(posted.content(), type=Json)
