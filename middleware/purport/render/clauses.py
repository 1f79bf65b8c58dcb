"""Small builders of query DSL."""

from collections.abc import Iterable

from purport.model.json import Json

NOTHING: Json = {"match_none": {}}


def any_of(clauses: Iterable[Json]) -> Json:
    """Matches where any clause does, and adds up their scores."""
    should = list(clauses)
    return {"bool": {"should": should}} if len(should) > 1 else should[0] if should else NOTHING


def all_of(clauses: Iterable[Json]) -> Json:
    must = list(clauses)
    return must[0] if len(must) == 1 else {"bool": {"must": must}}


def best_of(clauses: Iterable[Json]) -> Json:
    queries = list(clauses)
    return {"dis_max": {"queries": queries}} if len(queries) > 1 else any_of(queries)


def worth(score: float, clause: Json) -> Json:
    return {"constant_score": {"filter": clause, "boost": round(score, 4)}}


def times(factor: float, clause: Json) -> Json:
    return {"bool": {"must": clause, "boost": float(f"{factor:.4g}")}}


def unless(clause: Json, *others: Json) -> Json:
    return {"bool": {"filter": clause, "must_not": list(others)}}
