"""Rules for `intervals` queries, which find words by where they stand."""

from collections.abc import Iterable
from typing import Any

from purport.model.json import Json
from purport.model.profile import Dialect


def adjacent(phrase: str) -> Json:
    return {"match": {"query": phrase} if phrase.isalpha() else {"query": phrase, "ordered": True, "max_gaps": 0}}


def either(rules: Iterable[Json]) -> Json:
    choices = list(rules)
    return choices[0] if len(choices) == 1 else {"any_of": {"intervals": choices}}


def one_of(phrases: Iterable[str]) -> Json:
    return either(map(adjacent, phrases))


def in_order(*rules: Json, gaps: int = 0, **filters: Json) -> Json:
    rule = {"intervals": list(rules), "ordered": True, "max_gaps": gaps}
    return {"all_of": rule | {"filter": filters} if filters else rule}


def intervals(field: str, rule: Json, dialect: Dialect) -> Json:
    """OpenSearch answers `ordered` with a deprecation warning, and Elasticsearch does not know `mode`."""
    has_mode = dialect.engine == "opensearch" and dialect.version >= (1, 3)
    return {"intervals": {field: _with_mode(rule) if has_mode else rule}}


def _with_mode(node: Any) -> Any:
    if isinstance(node, list):
        return list(map(_with_mode, node))
    if not isinstance(node, dict):
        return node
    changed = {key: _with_mode(value) for key, value in node.items()}
    return changed | {"mode": "ordered"} if changed.pop("ordered", False) else changed
