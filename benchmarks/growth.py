"""Attaching, loading, reading and searching a large catalogue, beside the same for a small one."""

import random
from collections.abc import Iterator

from common import Figure, misspelt, mixed_queries, percentiles
from reading import afresh, time_planner, time_reader
from searching import race, through
from servers import Caller, purport
from shops import SMALL, Shops

FLAT = 0.8  # a quarter slower, for ten times the products


def growth(shops: Shops) -> Iterator[Figure]:
    sizes = (shops.large, SMALL)
    kinds = {
        "Attach": [shops.attached(size) for size in sizes],
        "Load": [shops.managed(size, shops.large_has_vectors) for size in sizes],
    }
    for name, pair in kinds.items():
        costs = [(shop.cost, 1e6 / size) for shop, size in zip(pair, sizes, strict=True)]
        yield Figure(f"{name}: time a product", "µs", *(cost.seconds * each for cost, each in costs), ratio=1)
        yield Figure(f"{name}: own CPU a product", "µs", *(cost.cpu_seconds * each for cost, each in costs))
        yield Figure(f"{name}: peak memory", "MB", *(cost.peak_mb for cost, _ in costs))
    profiles, queries, chance = list(map(shops.profile, kinds["Attach"])), mixed_queries(), random.Random(0)
    for name, timer, texts in (
        ("Read", time_reader, queries),
        ("Read and plan, spelling included", time_planner, queries),
        ("The same, with a slip in every query", time_planner, [misspelt(query, chance) for query in queries]),
    ):
        yield from percentiles(name, "µs", *(afresh(timer, texts, profile) for profile in profiles), ratio=FLAT)
    with purport() as proxy:
        for name, pair in zip(("Attached", "Managed"), kinds.values(), strict=True):
            rivals = {shop.index: through(Caller(proxy.port), shop) for shop in pair}
            yield from percentiles(f"{name} search", "ms", *race(rivals, queries), ratio=None)
