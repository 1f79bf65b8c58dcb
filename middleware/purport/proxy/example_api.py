"""The JSON API for search by example and for the map. Every search in it carries the caller's own credentials."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from urllib.parse import quote

import msgspec
from flask import Flask, Response, request

from purport.examples.cards import card, cards_request, total_of
from purport.examples.map import draw_map
from purport.examples.search import NO_HITS
from purport.examples.turns import in_turn, place_in_line
from purport.model.errors import PurportError
from purport.model.example import MOST_PICTURE_BYTES
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Probe
from purport.proxy.gateway import Gateway
from purport.proxy.guards.access import admit_to_role
from purport.proxy.monitoring.logs import serving
from purport.proxy.search.envelopes import Search, search_of
from purport.proxy.search.example_searches import not_attached
from purport.proxy.search.probes import Probes
from purport.proxy.wire.environ import read_request
from purport.proxy.wire.messages import CHUNK, MAX_PARSED, MISTAKE, Refusal, Request, Send
from purport.proxy.wire.route import Route
from purport.proxy.wire.spool import set_aside
from purport.proxy.wire.upstream import Upstream
from purport.request.dsl import mapping, without
from purport.rewrite import Rewriter

MAX_BODY = MOST_PICTURE_BYTES * 3 // 2  # room for a picture in base64
USUAL_HITS = 10
MOST_HITS = 100
_SHORTHAND = ("text", "like")
_PICTURE = re.compile(rb'"picture"\s*:\s*"[\w+/=\\]*+"')
Answering = Callable[[Rewriter, Json, Options, Probe], Json]


def add_example_routes(app: Flask, prefix: str, gateway: Gateway, upstream: Upstream) -> None:
    def serve(answering: Answering, index: str) -> Response:
        if upstream.signer:
            admit_to_role(request, gateway.config.caller_token)
        posted = read_request(request.environ, MAX_BODY)
        serving(posted.headers)
        with _opened(posted, index) as search:
            answer = _answer(gateway, upstream.send, answering, posted, search)
        return Response(msgspec.json.encode(answer), mimetype="application/json")

    for name, answering in (("similar", _similar), ("map", _map)):
        app.add_url_rule(f"{prefix}{name}/<index>", name, partial(serve, answering), methods=["POST"])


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


def _answer(gateway: Gateway, send: Send, answering: Answering, posted: Request, search: Search) -> Json:
    index = search.index
    # To the guard it is the search that it stands for, whose filters could look up terms in purport's own indexes.
    posted = replace(posted.with_body(msgspec.json.encode(search.body)), path=f"/{quote(index, safe='*,:')}/_search")
    posted = gateway.guard.admit(posted, Route.of(posted))
    search.index = Route.of(posted).target
    probe = partial(Probes(posted, send, gateway.config.timeout).ask, search)
    try:
        if rewriter := gateway.catalogues.rewriter(index):
            return answering(rewriter, search.body, search.options, probe)
        refusal = not_attached(index, gateway.catalogues.ready)
    except PurportError as error:
        refusal = Refusal.of(error)
    probe(NO_HITS)  # only a caller whom the cluster lets in may be told of the index
    raise refusal


@contextmanager
def _opened(posted: Request, index: str) -> Iterator[Search]:
    """A large body is unpacked in its turn. It takes no place until it has come, so a slow sender holds up nobody."""
    try:
        if _is_small(posted):
            yield _read(posted, index)
            return
        body = posted.body if isinstance(posted.body, bytes) else set_aside(posted.body, MAX_BODY)
        with place_in_line():
            yield in_turn(lambda: _read(replace(posted, body=body), index))
    except PurportError as error:
        raise Refusal.of(error) from None


def _is_small(posted: Request) -> bool:
    with suppress(Refusal):
        posted.content(CHUNK)
        return True
    return False


def _read(posted: Request, index: str) -> Search:
    try:
        sent = _sent(posted)
        ext = mapping(sent.get("ext"))
        asked = mapping(ext.get("purport")) | {key: sent[key] for key in _SHORTHAND if key in sent}
        return search_of(posted, index, posted.params, without(sent, *_SHORTHAND) | {"ext": ext | {"purport": asked}})
    except ValueError as error:
        raise Refusal(400, MISTAKE, f"The request cannot be read: {error}") from None


def _sent(posted: Request) -> Json:
    """No type that a form can send is taken, so another site's page cannot spend a browser's credentials here."""
    kind, params = posted.headers.get("content-type", "").partition(";")[0].strip().lower(), posted.params
    if kind.startswith("image/"):
        paging: Json = {name: int(params[name]) for name in ("size", "from") if name in params}
        return {"like": {"picture": posted.content()}, "text": params.get("text"), **paging}
    if not kind.endswith("json"):
        raise Refusal(415, MISTAKE, "Send application/json, or a picture's own bytes as image/jpeg or the like.")
    content = posted.content()
    picture = _PICTURE.search(content)
    if len(content) - (picture.end() - picture.start() if picture else 0) > MAX_PARSED:
        raise Refusal(413, "purport_body_too_large", f"Besides its picture, a body has at most {MAX_PARSED:,} bytes.")
    return msgspec.json.decode(content, type=Json)
