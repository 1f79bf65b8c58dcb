"""Reading values that the query DSL lets a site write in several ways."""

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
