"""Whose price a request shows, where a catalogue has several."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from purport.model.json import Json
from purport.model.roles import PriceField
from purport.request.dsl import listed, mapping

# A field that is counted, sorted or filtered by says more than one that is only fetched.
_EVIDENCE = (
    ("aggs", "aggregations", "sort", "post_filter", "query", "collapse"),
    ("_source", "fields", "docvalue_fields", "stored_fields", "script_fields"),
)


def shown_price(body: Json, prices: tuple[PriceField, ...]) -> PriceField | None:
    if not prices or (len(prices) == 1 and not prices[0].where):
        return prices[0] if prices else None
    named = _named(body, prices)
    keys = {key for price in named for key in price.where}
    shown = dict(terms(_shown_parts(body, _EVIDENCE[0]), keys)) if keys else {}
    for price in named:
        if price.where and all(str(shown.get(key)) == str(value) for key, value in price.where.items()):
            return price
    price = named[0]
    return replace(price, where={key: shown.get(key, value) for key, value in price.where.items()})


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


def terms(value: Any, keys: set[str] | None = None) -> Iterator[tuple[str, str | int | bool]]:
    """Each field that a term, terms or match clause holds to one value, outside any must_not."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            for kind, inner in value.items():
                if kind in ("term", "terms", "match"):
                    yield from _held(mapping(inner), keys)
                if kind != "must_not" and isinstance(inner, dict | list):
                    waiting.append(inner)


def _held(clause: Json, keys: set[str] | None) -> Iterator[tuple[str, str | int | bool]]:
    for name, value in clause.items():
        if name in keys if keys is not None else name not in ("boost", "_name"):
            values = listed(value.get("value", value.get("query")) if isinstance(value, dict) else value)
            if len(values) == 1 and isinstance(values[0], str | int):
                yield name, values[0]
