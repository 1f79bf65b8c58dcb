"""Whose price a request shows, where a catalogue has several."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec

from purport.model.json import Json
from purport.model.roles import PriceField
from purport.request.dsl import held_terms

# A field that is counted, sorted or filtered by says more than one that is only fetched.
_EVIDENCE = (
    ("aggs", "aggregations", "sort", "post_filter", "query", "collapse"),
    ("_source", "fields", "docvalue_fields", "stored_fields", "script_fields"),
)
# A filter on such a field names the shopper's market, as `store: de` does for `price_de`.
_AUDIENCE = re.compile(r"channel|country|currency|customer|market|price_?list|region|segment|shop|site|store", re.I)
_WORD = re.compile(r"[a-z][a-z0-9]+")


def shown_price(body: Json, prices: tuple[PriceField, ...]) -> PriceField | None:
    if not prices or (len(prices) == 1 and not prices[0].where):
        return prices[0] if prices else None
    named = _named(body, prices)
    if len(named) == 1 and not named[0].where:
        return named[0]
    held = list(held_terms(_shown_parts(body, _EVIDENCE[0])))
    pairs, shown = {(key, str(value)) for key, value in held}, dict(held)
    hints = _words(value for key, value in held if _AUDIENCE.search(key))
    if not (hints or any(key in shown for key in named[0].where)):
        return named[0]

    def likelihood(price: PriceField) -> tuple[int, int]:
        picked = sum((key, str(value)) in pairs for key, value in price.where.items())
        return picked, len(hints & _words([price.name, price.currency or "", *price.where.values()]))

    price = max(named, key=likelihood)
    if price.is_attribute:
        return price
    # The shopper's group may be one that the profile has not seen.
    where = {key: one if (key, str(one)) in pairs else shown.get(key, one) for key, one in price.where.items()}
    return replace(price, where=where)


def _words(values: Iterable[object]) -> set[str]:
    return set(_WORD.findall(" ".join(map(str, values)).lower()))


def _named(body: Json, prices: tuple[PriceField, ...]) -> list[PriceField]:
    for keys in _EVIDENCE:
        written = msgspec.json.encode(_shown_parts(body, keys), enc_hook=str)
        named = [
            price
            for price in prices
            if any(quote + price.name.encode() + quote in written for quote in (b'"', b"'"))
            or f'"{price.name}.'.encode() in written
        ]
        if named:
            return named
    return list(prices)


def _shown_parts(body: Json, keys: tuple[str, ...]) -> list[Any]:
    parts = {key: body[key] for key in keys if key in body}
    if isinstance(source := parts.get("_source"), dict):
        parts["_source"] = source.get("includes", source.get("include"))
    return list(parts.values())
