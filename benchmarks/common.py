"""What the benchmarks share: the cluster, the scoreboard's data, and timing side by side."""

import importlib.util
import os
import statistics
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from opensearchpy import OpenSearch

T = TypeVar("T")

UPSTREAM = os.environ.get("PURPORT_UPSTREAM", "http://127.0.0.1:9200")
SCOREBOARD = Path(__file__).resolve().parents[2] / "shared" / "scoreboard"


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
    os.environ["PURPORT_STATE_INDEX"] = f"{name}-state"
    try:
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
