"""What the proxy has done, counted across all of its workers."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, values
from prometheus_client.multiprocess import MultiProcessCollector

FOLDER = "PROMETHEUS_MULTIPROC_DIR"
LABELS = {
    "searches": (("result", "cause"), "Searches, by what became of them and why."),
    "rewrites": (("kind",), "Rewritten searches, by each kind of thing that was read or changed in them."),
    "empty_searches": (("result",), "Searches that found nothing."),
    "refusals": (("type",), "Errors that purport answered itself."),
    "dropped_records": (("cause",), "Searches left out of the query log or the shadow sample."),
}
SECONDS = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


def share_between_workers(folder: str) -> None:
    """Call this before any `Counters` is made."""
    os.environ[FOLDER] = folder
    pid = cache(os.getpid)  # every count asks for it, and a system call costs more than the count
    os.register_at_fork(after_in_child=pid.cache_clear)
    values.ValueClass = values.MultiProcessValue(pid)  # type: ignore[no-untyped-call]


class Counters:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.families = {
            name: Counter(name, summary, labels, namespace="purport", registry=self.registry)
            for name, (labels, summary) in LABELS.items()
        }
        stages = Histogram(
            "stage_seconds",
            "Time of searches, by stage.",
            ["stage"],
            "purport",
            registry=self.registry,
            buckets=SECONDS,
        )
        self._stage = cache(stages.labels)
        if FOLDER in os.environ:
            self.registry = CollectorRegistry()
            MultiProcessCollector(self.registry)  # type: ignore[no-untyped-call]
        self._counter = cache(self._find)

    def _find(self, name: str, labels: tuple[str, ...]) -> Counter:
        return self.families[name].labels(*labels)

    def add(self, name: str, *labels: str, amount: float = 1) -> None:
        self._counter(name, labels).inc(amount)

    def time(self, stage: str, seconds: float) -> None:
        self._stage(stage).observe(seconds)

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
