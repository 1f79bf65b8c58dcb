"""Runs a sample of rewrites behind the site's back, and only while there is room for them."""

import logging
import queue
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from purport.proxy.monitoring.counters import Counters
from purport.proxy.search.answer import Answer
from purport.proxy.wire.messages import Refusal

PACE = 0.1  # seconds between two trials in a worker
WAITING = 50
BUSY = 4  # searches in flight in a worker
SLOW = 1000  # milliseconds that the cluster took over a search
BACK_OFF = 30.0

log = logging.getLogger("purport")


class Shadow:
    def __init__(self, counters: Counters) -> None:
        self.counters = counters
        self.trials: queue.Queue[Callable[[], None]] = queue.Queue(WAITING)
        self.in_flight: list[None] = []  # appending to a list needs no lock
        self.strained_until = 0.0

    @contextmanager
    def serving(self) -> Iterator[None]:
        self.in_flight.append(None)
        try:
            yield
        except Refusal as refusal:
            self.notice(Answer(refusal.status))
            raise
        finally:
            self.in_flight.pop()

    def notice(self, answer: Answer) -> None:
        if answer.status in (429, 502, 503, 504) or answer.timed_out or answer.took > SLOW:
            self.strained_until = time.monotonic() + BACK_OFF

    @property
    def is_under_load(self) -> bool:
        return len(self.in_flight) >= BUSY or time.monotonic() < self.strained_until

    def offer(self, trial: Callable[[], None]) -> None:
        if self.is_under_load:
            self.counters.add("dropped_records", "load")
            return
        try:
            self.trials.put_nowait(trial)
        except queue.Full:
            self.counters.add("dropped_records", "sample")

    def run(self) -> None:
        while True:
            trial = self.trials.get()
            if self.is_under_load:
                self.counters.add("dropped_records", "load")
                continue
            try:
                trial()
            except Exception as error:
                self.notice(Answer(status=502))
                log.warning("shadow search failed", extra={"cause": type(error).__name__})
            time.sleep(PACE)
