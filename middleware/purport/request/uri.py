"""The parts of a search that can travel in its URL."""

from collections.abc import Mapping

from purport.model.json import Json
from purport.request.dsl import listed

_NAMES = {"q": "query", "df": "default_field", "default_operator": "default_operator", "analyzer": "analyzer"}
_FLAGS = ("analyze_wildcard", "lenient")


def lift_params(params: Mapping[str, str], body: Json) -> tuple[Json, dict[str, str]]:
    """The same search with `q`, its options and `sort` in the body, and the parameters that remain."""
    rest = dict(params)
    if "q" in rest:
        clause: Json = {option: rest.pop(name) for name, option in _NAMES.items() if name in rest}
        for flag in _FLAGS:
            if flag in rest:
                clause[flag] = rest.pop(flag) or "true"
        body = {**body, "query": {"query_string": clause}}
    if rest.get("sort"):
        keys = [_sort_key(key) for key in rest.pop("sort").split(",")]
        body = {**body, "sort": [*listed(body.get("sort")), *keys]}
    return body, rest


def _sort_key(key: str) -> Json | str:
    name, colon, order = key.rpartition(":")
    return {name: order} if colon else key
