"""The routes of the playground's JSON API."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import TypeVar

import msgspec
from flask import Flask, Response, request
from opensearchpy import TransportError

from purport.index.role_samples import role_samples
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.proxy.environ import read_request
from purport.proxy.gateway import Gateway
from purport.proxy.playground import rule_editor
from purport.proxy.playground.atlas import atlas
from purport.proxy.playground.caller import Callers, index_names
from purport.proxy.playground.compare import compare
from purport.proxy.playground.errors import refusal_for
from purport.proxy.playground.examples import examples
from purport.proxy.playground.pasted import read_pasted
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.thumbnails import Wanted, thumbnails
from purport.proxy.playground.trial import Asked
from purport.proxy.playground.why import AskedWhy, why
from purport.proxy.query_log import Record, read_records
from purport.proxy.report import summarise

T = TypeVar("T")
MAX_BODY = 4 * 2**20
RECORDS_READ = 50_000  # of the query log, for one reply
QUERIES_TRIED = 1000  # of the commonest, against a draft of the rules


class Pasted(msgspec.Struct, forbid_unknown_fields=True):
    pasted: str


class Period(msgspec.Struct):
    days: float = 7

    def __post_init__(self) -> None:
        if not 0 < self.days <= 3650:
            raise ValueError("`days` lies between 0 and 3650")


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
    route("GET", "report", _report)
    route("POST", "compare", lambda shop: compare(shop, _posted(Asked)))
    route("POST", "map", lambda shop: atlas(shop, _posted(Asked)))
    route("POST", "pictures", lambda shop: thumbnails(shop, _posted(Wanted)))
    route("POST", "why", lambda shop: why(shop, _posted(AskedWhy)))
    route("POST", "parse", lambda shop: read_pasted(_posted(Pasted).pasted, shop.index, catalogues))
    route("GET", "rules", lambda shop: rule_editor.read_set(shop, request.args.get("set") or rule_editor.OWN_SET))
    route("POST", "rules/preview", _preview)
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


def _records(shop: Shop, days: float) -> list[Record]:
    records = read_records(shop.client, datetime.now(UTC) - timedelta(days=days), shop.index)
    return list(islice(records, RECORDS_READ))


def _report(shop: Shop) -> Json:
    try:
        period = msgspec.convert(request.args.to_dict(), Period, strict=False)
    except msgspec.ValidationError as error:
        raise PurportError(f"The URL is not valid: {error}.") from None
    records = _records(shop, period.days)
    report: Json = msgspec.to_builtins(summarise(records))
    return report | {"is_partial": len(records) == RECORDS_READ}


def _preview(shop: Shop) -> Json:
    def logged() -> Iterator[str]:
        texts = Counter(record.text for record in _records(shop, Period().days) if record.text)
        yield from (text for text, _ in texts.most_common(QUERIES_TRIED))

    return rule_editor.preview(shop, _posted(rule_editor.Preview), logged())


def _save(shop: Shop, gateway: Gateway) -> Json:
    saved = rule_editor.save_set(shop, _posted(rule_editor.Save))
    gateway.catalogues.refresh()
    return saved
