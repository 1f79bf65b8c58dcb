"""A cache for work that is done for every word of every query."""

from collections.abc import Callable
from typing import TypeVar

V = TypeVar("V")


class Memo(dict[str, V]):
    """It is emptied when full. `lru_cache` keeps its entries in order, which costs more than the work that it saves."""

    def __init__(self, work: Callable[[str], V], most: int) -> None:
        self._work, self._most = work, most

    def __missing__(self, key: str) -> V:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._work(key)
        return value
