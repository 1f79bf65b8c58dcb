"""Where queries stand in a request, besides `query`. The post_filter and suggesters are not among them."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from purport.model.json import Json
from purport.request.dsl import Unreadable, mapping
from purport.request.node import Context
from purport.request.tree import MOST_DEPTH

Path = tuple[str | int, ...]


class Use(Enum):
    FACET = 1  # narrows the hits of the main query
    GLOBAL_FACET = 2  # ignores the main query, so it needs the limits for itself
    SCORE = 3
    HIGHLIGHT = 4


class Place(NamedTuple):
    path: Path
    query: Any
    use: Use
    context: Context


_FILTER = Context(scores=False)
_OPTIONAL = Context(is_optional=True)


def places(body: Json) -> Iterator[Place]:
    yield from _aggregations(body, (), Use.FACET, _FILTER)
    for path, rescore in _each(body.get("rescore"), ("rescore",)):
        query = mapping(mapping(rescore).get("query")).get("rescore_query")
        yield Place((*path, "query", "rescore_query"), query, Use.SCORE, _OPTIONAL)
    if "highlight" in body:
        yield from _highlights(mapping(body["highlight"]))


def _each(value: Any, path: Path) -> list[tuple[Path, Any]]:
    if isinstance(value, list):
        return [((*path, position), each) for position, each in enumerate(value)]
    return [] if value is None else [(path, value)]


def _aggregations(parent: Json, path: Path, use: Use, context: Context) -> Iterator[Place]:
    if len(path) > 2 * MOST_DEPTH:
        raise Unreadable("too deep")
    key = "aggs" if "aggs" in parent else "aggregations"
    for name, value in mapping(parent.get(key)).items():
        here, aggregation = (*path, key, name), mapping(value)
        if "filter" in aggregation:
            yield Place((*here, "filter"), aggregation["filter"], use, context)
        elif "filters" in aggregation:
            filters, at = mapping(aggregation["filters"]).get("filters"), (*here, "filters", "filters")
            named = [((*at, bucket), query) for bucket, query in mapping(filters).items()]
            yield from (Place(bucket, query, use, context) for bucket, query in named or _each(filters, at))
        if "aggs" in aggregation or "aggregations" in aggregation:
            move = aggregation.get("nested", aggregation.get("reverse_nested"))
            nested_path = mapping(move).get("path")
            inner = context if move is None else context._replace(nested_path=nested_path and str(nested_path))
            yield from _aggregations(aggregation, here, Use.GLOBAL_FACET if "global" in aggregation else use, inner)


def _highlights(highlight: Json) -> Iterator[Place]:
    holders: list[tuple[Path, Any]] = [(("highlight",), highlight)]
    for path, fields in _each(highlight.get("fields"), ("highlight", "fields")):
        holders += [((*path, name), options) for name, options in mapping(fields).items()]
    for path, options in holders:
        if "highlight_query" in mapping(options):
            yield Place((*path, "highlight_query"), options["highlight_query"], Use.HIGHLIGHT, Context())


def put(parent: Any, path: Path, value: Any) -> Any:
    """A copy of `parent` that has `value` at `path`."""
    if not path:
        return value
    copy = parent.copy()
    copy[path[0]] = put(parent[path[0]], path[1:], value) if path[1:] else value
    return copy
