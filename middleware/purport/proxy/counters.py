"""What the proxy has done, counted across all of its workers."""

import os
from functools import lru_cache

from prometheus_client import CollectorRegistry, Counter, generate_latest, values
from prometheus_client.multiprocess import MultiProcessCollector

FOLDER = "PROMETHEUS_MULTIPROC_DIR"
LABELS = {
    "searches": (("result", "cause"), "Searches, by what became of them and why."),
    "readings": (("kind",), "Readings in rewritten searches."),
    "empty_searches": (("result",), "Searches that found nothing."),
    "refusals": (("type",), "Errors that purport answered itself."),
    "added_seconds": ((), "Time spent deciding on rewrites, probes included."),
    "dropped_records": (("cause",), "Searches left out of the query log or the shadow sample."),
}


def share_between_workers(folder: str) -> None:
    """Call this before any `Counters` is made."""
    os.environ[FOLDER] = folder
    values.ValueClass = values.MultiProcessValue()  # type: ignore[no-untyped-call]


class Counters:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.families = {
            name: Counter(name, summary, labels, namespace="purport", registry=self.registry)
            for name, (labels, summary) in LABELS.items()
        }
        if FOLDER in os.environ:
            self.registry = CollectorRegistry()
            MultiProcessCollector(self.registry)  # type: ignore[no-untyped-call]
        self._counter = lru_cache(maxsize=None)(self._find)

    def _find(self, name: str, labels: tuple[str, ...]) -> Counter:
        return self.families[name].labels(*labels) if labels else self.families[name]

    def add(self, name: str, *labels: str, amount: float = 1) -> None:
        self._counter(name, labels).inc(amount)

    def as_text(self) -> bytes:
        return generate_latest(self.registry)

    def as_json(self) -> dict[str, list[dict[str, str | float]]]:
        totals: dict[str, list[dict[str, str | float]]] = {name: [] for name in LABELS}
        for family in self.registry.collect():
            rows = totals.get(family.name.removeprefix("purport_"), [])
            rows += [
                {**sample.labels, "count": sample.value} for sample in family.samples if sample.name.endswith("_total")
            ]
        return totals
