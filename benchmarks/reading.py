"""The reading of real queries, by all recognisers, beside quantulum3, which reads quantities only.

Times are CPU time, tokenising included. Each side runs in a fresh process and sees each query once, so no cache holds a
query before it is timed.
"""

import multiprocessing
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import compress

from common import Figure, general_queries, hardware_queries, percentile
from shops import SMALL, Shops

from purport.model.profile import Profile
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from purport.understand.reader import Reader
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize

WARM_UP = "warm up 2 x 3 in under $5 without it"


def afresh(timer: Callable[..., list[float]], *arguments: object) -> list[float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timer, *arguments).result()


def microseconds(read: Callable[[str], object], queries: list[str]) -> list[float]:
    read(WARM_UP)
    times = []
    for query in queries:
        started = time.thread_time_ns()
        read(query)
        times.append((time.thread_time_ns() - started) / 1000)
    return times


def time_reader(queries: list[str], profile: Profile) -> list[float]:
    reader, context = Reader(load_lexicon()), Context(profile)
    return microseconds(lambda query: reader.read(tokenize(query), context), queries)


def time_planner(queries: list[str], profile: Profile) -> list[float]:
    """With synonyms and spelling too."""
    return microseconds(Rewriter(profile).plan, queries)


def time_quantulum(queries: list[str]) -> list[float]:
    warnings.simplefilter("ignore")
    from quantulum3 import classifier, parser

    classifier.USE_CLF = False  # its pickled classifier does not load beside a current scikit-learn
    return microseconds(parser.parse, queries)


def reading(shops: Shops) -> Iterator[Figure]:
    profile = shops.profile(shops.attached(SMALL))
    for name, queries in (("General queries", general_queries()), ("Hardware queries", hardware_queries())):
        times = afresh(time_reader, queries, profile), afresh(time_quantulum, queries)
        yield Figure(f"{name}: p50", "µs", *(percentile(each, 50) for each in times), ratio=10)
        yield Figure(f"{name}: p99", "µs", *(percentile(each, 99) for each in times), under=2000)
        has_digit = [any(map(str.isdigit, query)) for query in queries]
        medians = (percentile(list(compress(each, has_digit)), 50) for each in times)
        yield Figure(f"{name} with a digit: p50", "µs", *medians)
