"""What the benchmarks share: the cluster, the evaluation data, and timing side by side."""

import gzip
import importlib.util
import os
import random
import statistics
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from types import ModuleType
from typing import Any, NamedTuple, TypeVar
from unittest.mock import patch

from opensearchpy import OpenSearch

T = TypeVar("T")

UPSTREAM = os.environ.get("PURPORT_UPSTREAM", "http://127.0.0.1:9200")
SCOREBOARD = Path(__file__).resolve().parents[2] / "shared" / "scoreboard"
DATA = SCOREBOARD.parent / "data"
RATE = "a second"  # the one unit in which more is better


@cache
def scoreboard() -> ModuleType:
    """The scoreboard's `score.py`, which has `read_jsonl`, `site_request` and `tuned_clause`."""
    spec = importlib.util.spec_from_file_location("score", SCOREBOARD / "score.py")
    if not SCOREBOARD.is_dir() or spec is None or spec.loader is None:
        raise SystemExit(f"This benchmark needs the evaluation data in {SCOREBOARD}.")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def suite(name: str) -> list[dict[str, Any]]:
    cases: list[dict[str, Any]] = scoreboard().read_jsonl(SCOREBOARD / "suites" / f"{name}.jsonl.gz")
    return cases


def catalogue(name: str) -> list[dict[str, Any]]:
    products: list[dict[str, Any]] = scoreboard().read_jsonl(SCOREBOARD / "catalogs" / f"{name}.jsonl.gz")
    return products


@contextmanager
def scratch_name(client: OpenSearch) -> Iterator[str]:
    """A prefix for indexes, which are deleted afterwards. Profiles go to a state index among them."""
    name = f"purport-benchmark-{uuid.uuid4().hex[:8]}"
    try:
        with patch.dict(os.environ, PURPORT_STATE_INDEX=f"{name}-state"):
            yield name
    finally:
        for index in client.indices.get_settings(index=f"{name}*", expand_wildcards="all"):
            client.indices.delete(index=index)


def side_by_side(rivals: Mapping[str, Callable[[T], object]], inputs: Iterable[T]) -> dict[str, list[float]]:
    """Milliseconds for each rival on each input. They take turns going first, so noise and warm caches favour none."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    order = list(rivals)
    for item in inputs:
        order.append(order.pop(0))
        for name in order:
            began = time.perf_counter()
            rivals[name](item)
            times[name].append((time.perf_counter() - began) * 1000)
    return times


def percentile(values: list[float], percent: int) -> float:
    return statistics.quantiles(values, n=100)[percent - 1]


class Figure(NamedTuple):
    """One line of a result. A target is to be `ratio` times better than the baseline, or `under` a limit."""

    work: str
    unit: str
    ours: float
    baseline: float | None = None
    ratio: float | None = None
    under: float | None = None

    @property
    def times_better(self) -> float | None:
        if self.baseline is None:
            return None
        return self.ours / self.baseline if self.unit == RATE else self.baseline / self.ours

    @property
    def is_met(self) -> bool | None:
        if self.under is not None:
            return self.ours < self.under
        return None if self.ratio is None or self.times_better is None else self.times_better >= self.ratio


def percentiles(
    work: str, unit: str, ours: list[float], baseline: list[float], ratio: float | None
) -> Iterator[Figure]:
    for percent in (50, 99):
        yield Figure(f"{work}: p{percent}", unit, percentile(ours, percent), percentile(baseline, percent), ratio)


def shuffled(texts: Iterable[str]) -> list[str]:
    distinct = sorted(set(texts))
    return random.Random(0).sample(distinct, len(distinct))


def hardware_queries() -> list[str]:
    """Home Depot's real queries that are in none of the scoreboard's suites."""
    judged = scoreboard().read_jsonl(DATA / "homedepot-train-judgments.jsonl.gz")
    return shuffled({case["query"] for case in judged} - {case["query"] for case in suite("judged") + suite("typos")})


def esci_queries() -> list[str]:
    return gzip.decompress((DATA / "esci-queries.txt.gz").read_bytes()).decode().splitlines()


def general_queries() -> list[str]:
    """Amazon's real queries that QueryNER has, and that the sample used to write the recognisers has not."""
    labelled = scoreboard().read_jsonl(DATA / "queryner" / "train.jsonl.gz")
    return shuffled({" ".join(case["tokens"]) for case in labelled} - set(esci_queries()))


def mixed_queries() -> list[str]:
    return shuffled(hardware_queries() + general_queries())


def misspelt(query: str, chance: random.Random) -> str:
    """With a letter added, left out or changed."""
    at = chance.randrange(len(query))
    return query[:at] + chance.choice(["", chance.choice(ascii_lowercase)]) + query[at + chance.randrange(2) :]
