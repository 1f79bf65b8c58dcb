"""Searches from end to end, beside what a user would send instead, and the CPU that they take."""

import subprocess
from collections.abc import Callable, Iterator, Mapping
from itertools import compress
from pathlib import Path

import msgspec
from common import RATE, Figure, hardware_queries, mixed_queries, percentiles, scoreboard, side_by_side
from servers import CALLERS, Caller, cpu_seconds, purport, site_request, straight, tuned_request, under_load
from shops import HARDWARE, SMALL, Shop, Shops

from purport.embed.encoder import load_encoder
from purport.model.vector import vector_field
from purport.rewrite import Rewriter

TIMED = 1500
WARMING = 1500
NEIGHBOURS = 100


def race(rivals: Mapping[str, Callable[[str], object]], queries: list[str]) -> list[list[float]]:
    """The cluster's JIT is warmed on other texts, so that no cache has seen those that are timed."""
    side_by_side(rivals, queries[-WARMING:])
    return list(side_by_side(rivals, queries[:TIMED]).values())


def through(caller: Caller, shop: Shop) -> Callable[[str], None]:
    def search(query: str) -> None:
        if b"x-purport: rewritten" not in caller(shop.path, site_request(query)):
            print(f"Not rewritten: {query!r}")

    return search


def catalogues() -> list[tuple[str, int | str, list[str]]]:
    return [("Hardware titles", HARDWARE, hardware_queries()), ("Marketplace", SMALL, mixed_queries())]


def attached(shops: Shops) -> Iterator[Figure]:
    for name, products, queries in catalogues():
        shop, cluster = shops.attached(products), straight()

        def tuned(query: str, shop: Shop = shop, cluster: Caller = cluster) -> None:
            cluster(shop.path, tuned_request(query))

        with purport() as proxy:
            times = race({"ours": through(Caller(proxy.port), shop), "tuned": tuned}, queries)
        yield from percentiles(name, "ms", *times, ratio=1)


def managed(shops: Shops, baseline_python: str) -> Iterator[Figure]:
    for name, products, queries in catalogues():
        shop = shops.managed(products, vectors=True)
        times = _beside_hybrid(shops, shop, queries, baseline_python)
        yield from percentiles(name, "ms", *times, ratio=2)
        embeds = list(_embedded(shops, shop, queries[:TIMED]))
        subset = (list(compress(each, embeds)) for each in times)
        yield from percentiles(f"{name}, the {sum(embeds)} of {TIMED} that purport embeds", "ms", *subset, ratio=None)


def _beside_hybrid(shops: Shops, shop: Shop, queries: list[str], python: str) -> list[list[float]]:
    """The baseline searches the same index, so both sides have the same vectors in the same graph."""
    model, cluster = shops.profile(shop).encoder, straight()
    command = [python, str(Path(__file__).with_name("encode_baseline.py")), model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as encoder, purport() as proxy:

        def hybrid(query: str) -> None:
            encoder.stdin.write(f"{query}\n".encode())
            encoder.stdin.flush()
            nearest = {"vector": msgspec.Raw(encoder.stdout.readline()), "k": NEIGHBOURS}
            cluster(shop.path, tuned_request(query, {"knn": {vector_field(model): nearest}}))

        return race({"ours": through(Caller(proxy.port), shop), "hybrid": hybrid}, queries)


def _embedded(shops: Shops, shop: Shop, queries: list[str]) -> Iterator[bool]:
    profile, vectors = shops.profile(shop), []

    def encode(text: str) -> object:
        vectors.append(load_encoder(profile.encoder).meaning(text))
        return vectors[-1]

    rewriter = Rewriter(profile, encode=encode)
    for query in queries:
        vectors.clear()
        request = scoreboard().site_request({"query": query})
        rewriter.decide(request, lambda body: shops.client.search(index=shop.index, body=body))
        yield any(vector is not None for vector in vectors)


def sizing(shops: Shops) -> Iterator[Figure]:
    """The cluster's baseline is the site's own request, which it serves today."""

    def cluster_ms() -> float:
        nodes = shops.client.nodes.stats(metric="process")["nodes"].values()
        return sum(node["process"]["cpu"]["total_in_millis"] for node in nodes)

    def load(callers: list[Caller], shop: Shop, bodies: list[bytes]) -> tuple[float, float]:
        used = cluster_ms()
        return under_load(callers, shop.path, bodies), (cluster_ms() - used) / len(bodies)

    bodies = list(map(site_request, mixed_queries()))
    warming, timed = bodies[2 * TIMED :], bodies[: 2 * TIMED]
    for name, shop in (("Attached", shops.attached(SMALL)), ("Managed", shops.managed(SMALL, vectors=True))):
        with purport() as proxy:
            ours, site = [Caller(proxy.port) for _ in range(CALLERS)], [straight() for _ in range(CALLERS)]
            load(site, shop, warming)
            load(ours, shop, warming)
            used = cpu_seconds(proxy.worker)
            rate, cluster = load(ours, shop, timed)
            own = (cpu_seconds(proxy.worker) - used) / len(timed) * 1000
        yield Figure(f"{name}: purport's CPU a search", "ms", own)
        yield Figure(f"{name}: the cluster's CPU a search", "ms", cluster, load(site, shop, timed)[1])
        yield Figure(f"{name}: searches, one worker beside the cluster", RATE, rate)
