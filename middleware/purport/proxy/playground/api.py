"""The routes of the playground's JSON API."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec
from flask import Flask, Response, abort, make_response, request
from opensearchpy import TransportError

from purport.index.role_samples import role_samples
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.proxy.gateway import Gateway
from purport.proxy.playground.atlas import atlas
from purport.proxy.playground.caller import Callers, index_names
from purport.proxy.playground.compare import compare
from purport.proxy.playground.errors import refusal_for
from purport.proxy.playground.examples import examples
from purport.proxy.playground.logged import Period, commonest_texts, report
from purport.proxy.playground.pasted import read_pasted
from purport.proxy.playground.rule_editor import OWN_SET, Preview, Save, preview, read_set, save_set
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.thumbnails import Wanted, thumbnails
from purport.proxy.playground.trial import Asked
from purport.proxy.playground.why import AskedWhy, why
from purport.proxy.wire.environ import read_request
from purport.proxy.wire.messages import Refusal

T = TypeVar("T")
MAX_BODY = 4 * 2**20


class Pasted(msgspec.Struct, forbid_unknown_fields=True):
    pasted: str


def add_api_routes(app: Flask, prefix: str, gateway: Gateway) -> None:
    catalogues, callers = gateway.catalogues, Callers(gateway.config, gateway.catalogues)

    def route(method: str, path: str, work: Callable[[Shop], object]) -> None:
        def view(index: str) -> Response:
            return _reply(lambda: work(callers.shop(request, index)))

        app.add_url_rule(f"{prefix}api/indexes/<index>/{path}", f"{method} {path}", view, methods=[method])

    @app.get(f"{prefix}api/indexes")
    def indexes() -> Response:
        return _reply(lambda: _overview(gateway, index_names(callers.client(request))))

    route("GET", "examples", lambda shop: {"examples": examples(shop)})
    route("GET", "fields", lambda shop: {"fields": role_samples(shop.client, shop.profile)})
    route("GET", "report", lambda shop: report(shop, catalogues, _period()))
    route("POST", "compare", lambda shop: compare(shop, _posted(Asked)))
    route("POST", "map", lambda shop: atlas(shop, _posted(Asked)))
    route("POST", "pictures", lambda shop: thumbnails(shop, _posted(Wanted)))
    route("POST", "why", lambda shop: why(shop, _posted(AskedWhy)))
    route("POST", "parse", lambda shop: read_pasted(_posted(Pasted).pasted, shop.index, catalogues))
    route("GET", "rules", lambda shop: read_set(shop, request.args.get("set") or OWN_SET))
    route("POST", "rules/preview", lambda shop: preview(shop, _posted(Preview), commonest_texts(shop, catalogues)))
    route("PUT", "rules", lambda shop: _save(shop, gateway))


def _reply(work: Callable[[], object]) -> Response:
    try:
        return Response(msgspec.json.encode(work()), mimetype="application/json")
    except (PurportError, TransportError) as error:
        raise refusal_for(error) from None


def _posted(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_request(request.environ, MAX_BODY).content(), type=kind)
    except (ValueError, RecursionError) as error:
        raise PurportError(f"The body is not valid: {error}.") from None


def _period() -> Period:
    try:
        return msgspec.convert(request.args.to_dict(), Period, strict=False)
    except msgspec.ValidationError as error:
        raise PurportError(f"The URL is not valid: {error}.") from None


def _overview(gateway: Gateway, names: list[str]) -> Json:
    catalogues, config = gateway.catalogues, gateway.config
    return {
        "indexes": [
            {
                "name": name,
                "products": profile.vocabulary.products,
                "managed": profile.managed,
                "encoder": profile.encoder,
                "looks": profile.looks,
                "currency": profile.roles.currency,
            }
            for name in names
            if (profile := catalogues.profile(name))
        ],
        "paused": catalogues.paused,
        "shadow": config.shadow,
        "rollout": config.rollout,
        "log_days": config.log_days,
    }


def _save(shop: Shop, gateway: Gateway) -> Json:
    saved = save_set(shop, _posted(Save))
    if faults := saved["faults"]:
        reason = f"Nothing was saved. Line {faults[0]['line']}: {faults[0]['reason']}"
        abort(make_response(Refusal(422, "purport_bad_rules", reason).reply().json() | saved, 422))
    with suppress(TransportError):  # it is saved, and the next poll brings it
        gateway.catalogues.refresh()
    return saved
