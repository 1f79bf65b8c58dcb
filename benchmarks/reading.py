"""Times the reading of real queries, by all recognisers, beside quantulum3, which reads quantities only.

Each row runs in a fresh process and sees each query once, so no cache holds a query before it is timed.
"""

import gzip
import multiprocessing
import statistics
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import compress

import msgspec
from common import SCOREBOARD, catalogue, percentile

from purport.catalogue.product import read_product
from purport.catalogue.roles import detect_roles
from purport.catalogue.survey import Survey
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.resources import load_lexicon
from purport.understand.reader import Reader
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize

QUERIES = SCOREBOARD.parent / "data" / "esci-queries.txt.gz"
WARM_UP = "warm up 2 x 3 in under $5 without it"


def survey(name: str) -> bytes:
    sources = catalogue(name)
    roles, counts = detect_roles(None, sources[:1000], Overrides(), load_lexicon()), Survey(load_lexicon())
    for number, source in enumerate(sources):
        product = read_product(str(number), source, roles)
        counts.count(product, counts.read(product))
    return msgspec.json.encode(counts.complete(Profile(roles=roles)))


def microseconds(read: Callable[[str], object], queries: list[str]) -> list[float]:
    read(WARM_UP)
    times = []
    for query in queries:
        started = time.thread_time_ns()
        read(query)
        times.append((time.thread_time_ns() - started) / 1000)
    return times


def time_purport(queries: list[str], profile: bytes) -> list[float]:
    reader, context = Reader(load_lexicon()), Context(msgspec.json.decode(profile, type=Profile))
    return microseconds(lambda query: reader.read(tokenize(query), context), queries)


def time_quantulum(queries: list[str]) -> list[float]:
    warnings.simplefilter("ignore")
    from quantulum3 import classifier, parser

    classifier.USE_CLF = False  # its pickled classifier does not load beside a current scikit-learn
    return microseconds(parser.parse, queries)


def report(title: str, rows: dict[str, list[float]]) -> None:
    baseline = statistics.median(rows["quantulum3"])
    print(f"{len(rows['quantulum3']):,} {title}; CPU time, tokenising included")
    for name, times in rows.items():
        median = statistics.median(times)
        print(f"  {name:<24} median {median:6.0f} µs   p99 {percentile(times, 99):6.0f} µs   {baseline / median:5.1f}x")


def main() -> None:
    with gzip.open(QUERIES, "rt", encoding="utf-8") as file:
        queries = [line.strip() for line in file]
    profile = survey("icecat")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = {
            "quantulum3": pool.submit(time_quantulum, queries).result(),
            "purport, no profile": pool.submit(time_purport, queries, b"{}").result(),
            "purport, with a profile": pool.submit(time_purport, queries, profile).result(),
        }
    report("queries", rows)
    has_digit = [any(map(str.isdigit, query)) for query in queries]
    report("of them with a digit", {name: list(compress(times, has_digit)) for name, times in rows.items()})


if __name__ == "__main__":
    main()
