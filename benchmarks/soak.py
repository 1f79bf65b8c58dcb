"""One worker with the encoder and a large profile: its start, its memory, and its stalls while profiles are swapped."""

import random
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from threading import Event

from common import Figure, misspelt, mixed_queries, percentile, scratch_name
from servers import Caller, Server, purport, site_request
from shops import SMALL, Shop, Shops, peak_mb

from purport.index.profiles import save_profile

SWAP_SECONDS = 30
MOST_MB = 500
KILLS = 3


def endless_queries() -> Iterator[str]:
    """Real queries with slips, prices, sizes, codes and exclusions added. None comes twice."""
    chance, queries, seen = random.Random(0), mixed_queries(), set()
    additions = (
        lambda: "",
        lambda: f"under ${chance.randrange(5, 2000)}",
        lambda: f"{chance.randrange(1, 100)}x{chance.randrange(1, 100)} in",
        lambda: f"{chance.getrandbits(32):X}",
        lambda: f"without {chance.choice(queries).split()[-1]}",
        lambda: misspelt(chance.choice(queries), chance),
    )
    while True:
        query = chance.choice(queries)
        query = f"{misspelt(query, chance) if chance.random() < 0.3 else query} {chance.choice(additions)()}".strip()
        if query not in seen:
            seen.add(query)
            yield query


def soak(shops: Shops, minutes: float) -> Iterator[Figure]:
    """A large catalogue that has no vectors is served beside a small one that has, so that the encoder is in use."""
    large = shops.managed(shops.large, shops.large_has_vectors)
    served = [large] if shops.large_has_vectors else [large, shops.managed(SMALL, vectors=True)]
    profiles = list(map(shops.profile, served))
    with scratch_name(shops.client):
        for profile in profiles:
            save_profile(shops.client, profile)
        with purport() as proxy, ThreadPoolExecutor() as pool:
            yield Figure("From the fork to a rewritten search", "s", _first_search(proxy, large), under=1)
            done = Event()
            traffic = pool.submit(_traffic, proxy, served, done)
            try:
                for _ in range(swaps := max(1, round(minutes * 60 / SWAP_SECONDS))):
                    time.sleep(SWAP_SECONDS / 2)
                    save_profile(shops.client, profiles[0])
                    time.sleep(SWAP_SECONDS / 2)
            finally:
                done.set()
            searches, megabytes = traffic.result()
            yield Figure(
                f"Peak memory: {searches:,} searches, {swaps} swaps", "MB", peak_mb(proxy.worker.pid), under=MOST_MB
            )
            quarter = len(megabytes) // 4
            last, before = megabytes[-quarter:], megabytes[-2 * quarter : -quarter]
            yield Figure("Memory: last quarter, the one before", "MB", *map(statistics.median, (last, before)), 0.98)
            idle = _waits(proxy)
            save_profile(shops.client, profiles[0])
            swapping = _waits(proxy)
            yield Figure("Longest wait in a swap, and outside one", "ms", max(swapping), max(idle))
            yield Figure("The same: p99", "ms", percentile(swapping, 99), percentile(idle, 99))
            slowest = max(_after_kill(proxy, large) for _ in range(KILLS))
            yield Figure(f"From a kill to a rewritten search: slowest of {KILLS}", "s", slowest, under=1)


def _traffic(proxy: Server, served: list[Shop], done: Event) -> tuple[int, list[float]]:
    """The number of searches, and the worker's memory at each second."""
    caller, worker, began, megabytes = Caller(proxy.port), proxy.worker, time.monotonic(), []
    for searches, (shop, query) in enumerate(zip(cycle(served), endless_queries())):
        if done.is_set():
            return searches, megabytes
        caller(shop.path, site_request(query))
        if time.monotonic() - began > len(megabytes):
            megabytes.append(worker.memory_info().rss / 2**20)
    raise AssertionError


def _waits(proxy: Server, seconds: float = 5) -> list[float]:
    """For requests that the worker answers by itself, so that only its own stalls show."""
    caller, end, waits = Caller(proxy.port), time.monotonic() + seconds, []
    while (began := time.monotonic()) < end:
        caller("/_purport/live", b"", method="GET")
        waits.append((time.monotonic() - began) * 1000)
        time.sleep(0.002)
    return waits


def _first_search(proxy: Server, shop: Shop) -> float:
    began = time.monotonic()
    if b"x-purport: rewritten" not in Caller(proxy.port)(shop.path, site_request("oak desk under $200")):
        raise SystemExit("A new worker passed a search through.")
    return time.monotonic() - began


def _after_kill(proxy: Server, shop: Shop) -> float:
    time.sleep(2)
    worker, began = proxy.worker, time.monotonic()
    worker.kill()
    return time.monotonic() - began + _first_search(proxy, shop)
