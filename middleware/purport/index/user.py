"""Whoever runs an index command."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class User:
    """By default nobody is there, so nothing that needs consent is done."""

    confirm: Callable[[str], bool] = lambda question: False
    progress: Callable[[str, int, int | None], None] = lambda step, done, total: None
    notice: Callable[[str], None] = lambda text: None

    def begin(self, step: str) -> None:
        self.progress(step, 0, None)
