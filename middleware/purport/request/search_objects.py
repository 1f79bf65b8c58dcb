"""A `Search` of opensearch-py or elasticsearch-dsl, to a plain body and back. Neither library is imported."""

from functools import cache
from typing import Any, TypeVar, cast

from purport.model.json import Json
from purport.request.dsl import listed, without

Request = TypeVar("Request")

_SLOTS = ("must", "filter", "should", "must_not")
_PARSED = ("query", "aggs", "aggregations")  # the libraries raise on clauses in these that they do not know


def to_body(request: Any) -> Json:
    return request if isinstance(request, dict) else cast(Json, request.to_dict())


def like(request: Request, body: Json) -> Request:
    """`body` in the form that `request` has. A Search keeps its client, indexes, parameters and document types."""
    if isinstance(request, dict):
        return cast(Request, body)
    before = to_body(request)
    changed = {key: value for key, value in body.items() if before.get(key) != value}
    search = cast(Any, request)._clone()
    search._extra = {key: value for key, value in search._extra.items() if key in body and key not in changed}
    search.update_from_dict(without(changed, *_PARSED))
    # The library's own aggregations stay, since it reads the reply by them; its extras are sent in their place.
    search._extra |= {key: changed[key] for key in _PARSED[1:] if key in changed}
    return cast(Request, _with_query(search, changed["query"]) if "query" in changed else search)


def _with_query(search: Any, query: Json) -> Any:
    """The query becomes the library's own Bool, so that `count`, `filter` and `exclude` go on working."""
    search.query._proxied = None
    search = search.filter("match_all")
    group = search.query._proxied
    verbatim = _verbatim(next(base for base in type(group).__mro__ if base.__name__ == "Query"))
    group._params = {
        key: [verbatim(clause=clause) for clause in listed(value)] if key in _SLOTS else value
        for key, value in query.get("bool", {"must": query}).items()
    }
    return search


@cache
def _verbatim(query_class: Any) -> Any:
    """A query of the library's that holds any clause, unparsed."""
    members = {"name": "purport_verbatim", "to_dict": lambda self: self._params["clause"]}
    return type(query_class)("Verbatim", (query_class,), members)
