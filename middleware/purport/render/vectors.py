"""Nearest neighbours, in each engine's dialect. Both score a cosine as (1 + cosine) / 2."""

from collections.abc import Sequence

from purport.model.json import Json
from purport.model.profile import Dialect, Profile
from purport.model.vector import vector_field

# The same on every page, or totals and order would drift.
NEIGHBOURS = 100


def nearest(profile: Profile, vector: Sequence[float], among: Json, least_cosine: float | None = None) -> Json:
    """By the vectors of the products' texts."""
    assert profile.encoder is not None
    return nearest_in(vector_field(profile.encoder), profile.dialect, vector, among, NEIGHBOURS, least_cosine)


def nearest_in(
    field: str, dialect: Dialect, vector: Sequence[float], among: Json, count: int, least_cosine: float | None = None
) -> Json:
    """The nearest products among those that pass a filter; or, given `least_cosine`, all that are so near."""
    if dialect.engine == "opensearch":
        reach = {"k": count} if least_cosine is None else {"min_score": (1 + least_cosine) / 2}
        near = {"vector": vector, **reach, "ignore_unmapped": True}
        if least_cosine is not None and dialect.version == (2, 19):
            # This version refuses `min_score` beside most filters. With no count to fill, one outside does as well.
            return {"bool": {"must": {"knn": {field: near}}, "filter": among}}
        return {"knn": {field: near | {"filter": among}}}
    knn = {"field": field, "query_vector": vector, "num_candidates": count, "filter": among}
    if dialect.version >= (8, 15):
        knn["k"] = count
    return {"knn": knn if least_cosine is None else knn | {"similarity": least_cosine}}


def every_cosine(field: str, dialect: Dialect, vector: Sequence[float]) -> Json:
    """Scores each product that has a vector, for a field with no index of neighbours."""
    cosine = "doc[params.field]" if dialect.engine == "opensearch" else "params.field"
    source = f"Math.max(0, 1 + cosineSimilarity(params.vector, {cosine})) / 2"
    script = {"source": source, "params": {"field": field, "vector": vector}}
    return {"script_score": {"query": {"exists": {"field": field}}, "script": script}}


def stored_vector(field: str, dialect: Dialect) -> Json:
    """A script field that reads a vector which the mapping keeps out of `_source`."""
    value = "value" if dialect.engine == "opensearch" else "vectorValue"
    # A copy, since the cluster reads the next product's vector into the same array.
    source = (
        "List copy = []; if (doc[params.field].size() > 0) "
        f"{{ for (def number : doc[params.field].{value}) {{ copy.add(number) }} }} return copy"
    )
    return {"script": {"source": source, "params": {"field": field}}}
