"""Reading values that the query DSL lets a site write in several ways."""

from collections.abc import Iterator
from typing import Any

from purport.model.json import Json


class Unreadable(Exception):
    """The request must pass through. The message is a short, fixed cause."""


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def boost_of(value: Any) -> float:
    try:
        boost = float(value)
    except (TypeError, ValueError, OverflowError):
        return 1.0
    return boost if 1e-6 <= boost <= 1e6 else 1.0


def without(clause: Json, *keys: str) -> Json:
    return {key: value for key, value in clause.items() if key not in keys}


def held_terms(value: Any) -> Iterator[tuple[str, str | int | bool]]:
    """Each field that a term, terms or match clause holds to one value, outside any must_not."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            for kind, inner in value.items():
                if kind in ("term", "terms", "match"):
                    yield from _held(mapping(inner))
                if kind != "must_not" and isinstance(inner, dict | list):
                    waiting.append(inner)


def _held(clause: Json) -> Iterator[tuple[str, str | int | bool]]:
    for name, value in clause.items():
        if name not in ("boost", "_name"):
            values = listed(value.get("value", value.get("query")) if isinstance(value, dict) else value)
            if len(values) == 1 and isinstance(values[0], str | int):
                yield name, values[0]
