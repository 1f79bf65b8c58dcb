"""Dimensions and quantities."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class Size:
    kind: ClassVar[str] = "size"
    label: str
    is_bound: bool = False  # `at least 8 ft wide` filters; `8 ft` ranks

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True, slots=True)
class SizeSpellings:
    """How the catalogue writes each quantity."""
