"""A map or a picture costs as much as hundreds of searches, so a process works on one at a time and lets few wait."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from purport.model.errors import PurportError

T = TypeVar("T")
MOST_WAITING = 16
_places = threading.BoundedSemaphore(MOST_WAITING)
_has_place = ContextVar("has_place", default=False)


class Busy(PurportError):
    pass


@contextmanager
def place_in_line() -> Iterator[None]:
    """A request that has a place keeps it for all of its work."""
    if _has_place.get():
        yield
        return
    if not _places.acquire(blocking=False):
        raise Busy(f"{MOST_WAITING} pictures and maps are waiting here already. Send this one again later.")
    _has_place.set(True)
    try:
        yield
    finally:
        _has_place.set(False)
        _places.release()


def in_turn(work: Callable[[], T]) -> T:
    return _thread_of(os.getpid()).submit(work).result()


@cache
def _thread_of(process: int) -> ThreadPoolExecutor:
    """A lock would not do: each thread keeps the memory that it has freed. No thread survives a fork."""
    return ThreadPoolExecutor(1, "purport-turns")
