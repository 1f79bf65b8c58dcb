"""Nearest neighbours, in each engine's dialect. Both score (1 + cosine) / 2."""

from collections.abc import Sequence

from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.vector import vector_field

# The same on every page, or totals and order would drift.
NEIGHBOURS = 100


def nearest(profile: Profile, vector: Sequence[float], among: Json, least_cosine: float | None = None) -> Json:
    """The nearest products among those that pass a filter; or, given `least_cosine`, all that are so near."""
    assert profile.encoder is not None
    field = vector_field(profile.encoder)
    if profile.dialect.engine == "opensearch":
        reach = {"k": NEIGHBOURS} if least_cosine is None else {"min_score": (1 + least_cosine) / 2}
        return {"knn": {field: {"vector": vector, **reach, "filter": among, "ignore_unmapped": True}}}
    knn = {"field": field, "query_vector": vector, "num_candidates": NEIGHBOURS, "filter": among}
    if profile.dialect.version >= (8, 15):
        knn["k"] = NEIGHBOURS
    return {"knn": knn if least_cosine is None else knn | {"similarity": least_cosine}}
