"""Where a decision's time went, and how much it may take."""

from time import perf_counter

BUDGET = 1.0  # seconds for one request's decisions, probes included
GRACE = 1.0  # so long after its deadline, a request's texts are still read for their limits
OUT_OF_TIME = "out of time"


class Stopwatch:
    __slots__ = ("_last", "stages")

    def __init__(self) -> None:
        self.stages: dict[str, float] = {}
        self._last = perf_counter()

    def lap(self, stage: str) -> None:
        """Adds the seconds since the last lap to a stage."""
        now = perf_counter()
        self.stages[stage] = self.stages.get(stage, 0.0) + now - self._last
        self._last = now
