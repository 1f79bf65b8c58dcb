"""Make a limit and the site's own conditions hold for one and the same nested variant."""

from collections.abc import Iterable
from typing import Any

from purport.model.json import Json
from purport.request.dsl import held_terms, listed, mapping


def nested_filters(filters: Iterable[Json]) -> list[Json]:
    """The bodies of the nested queries that these filters require."""
    found = []
    for clause in filters:
        if "nested" in clause:
            found.append(clause["nested"])
        group = mapping(clause.get("bool"))
        found += nested_filters(listed(group.get("filter")) + listed(group.get("must")))
    return found


def joined(nested: Json, limits: list[Json]) -> Json:
    """The body of a site's nested query, narrowed by each limit that is about the same rows."""
    alike = [limit["query"] for limit in limits if limit["path"] == nested.get("path") and _same_rows(limit, nested)]
    return {**nested, "query": {"bool": {"must": [nested["query"]], "filter": alike}}} if alike else nested


def joined_throughout(clause: Any, limits: list[Json]) -> Any:
    """The clause, with every nested query in it narrowed by the limits on the same rows."""
    if isinstance(clause, list):
        return [joined_throughout(one, limits) for one in clause]
    if not isinstance(clause, dict):
        return clause
    if "path" in mapping(clause.get("nested")):
        return {"nested": joined(clause["nested"], limits)}
    return {key: value if key == "must_not" else joined_throughout(value, limits) for key, value in clause.items()}


def _same_rows(limit: Json, nested: Json) -> bool:
    """A limit that picks its row, as a price does among name and value pairs, says nothing of the other rows."""
    picked = {(name, str(value)) for name, value in held_terms(limit["query"])}
    return picked <= {(name, str(value)) for name, value in held_terms(nested["query"])}
