"""What a recogniser makes of some tokens."""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Generic, Protocol, TypeVar


class Meaning(Protocol):
    """A frozen dataclass whose `str` is a label fit to show a shopper, such as `under $200`."""

    kind: ClassVar[str]


@dataclass(frozen=True, slots=True)
class Dropped:
    """Words that are neither searched nor shown."""

    kind: ClassVar[str] = "dropped"


class Evidence(IntEnum):
    """Why a reading is believed. Of two that cover as many tokens, the better evidence wins."""

    HINT = 0  # gives way to any other reading, however short
    GUESS = 1  # may be dropped when nothing is found
    WORDING = 2
    CATALOGUE = 3


M = TypeVar("M", bound=Meaning, covariant=True)


@dataclass(frozen=True, slots=True)
class Reading(Generic[M]):
    first: int  # covers text.tokens[first:last]
    last: int
    meaning: M
    evidence: Evidence = Evidence.WORDING
