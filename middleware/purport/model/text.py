"""A text cut into tokens that remember where they came from."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple


class Shape(Enum):
    WORD = "word"
    NUMBER = "number"
    MARK = "mark"


class Token(NamedTuple):
    text: str  # in lower case, without accents
    stem: str
    shape: Shape
    start: int  # raw[start:end] is the token as typed
    end: int
    glued: bool  # no space stands between it and the token before


@dataclass(slots=True, unsafe_hash=True)
class Text:
    """Never changed, though not frozen: a frozen class takes three times as long to make."""

    raw: str
    tokens: tuple[Token, ...]
    words: tuple[str, ...]  # each token's text, for slicing and set tests

    def typed(self, first: int, last: int) -> str:
        """The tokens from `first` up to, but not including, `last`, as they were typed."""
        return self.raw[self.tokens[first].start : self.tokens[last - 1].end]
