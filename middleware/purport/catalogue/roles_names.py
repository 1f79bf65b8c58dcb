"""What a field's name says, in any case style and any language of the lexicon."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.understand.tokens import fold

_PIECE = re.compile(r"[0-9a-f]{32}(?![0-9a-f])|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+|[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SHORTEST_HEAD = 4  # of a compound: `preis` in `endpreis`, but not `cat` in `bobcat`

SERIAL = "serial"  # a number or a UUID, as in `price_0_1`
UNKNOWN = "unknown"


class Term(NamedTuple):
    meaning: str  # a word of a key in the lexicon's `names` table, `SERIAL` or `UNKNOWN`
    text: str


class Names:
    def __init__(self, lexicon: Lexicon) -> None:
        languages = lexicon["fields"].values()
        self._meanings = {
            pieces(phrase): meaning
            for language in languages
            for meaning, phrases in language["names"].items()
            for phrase in phrases.split(",")
        }
        self._longest = max(map(len, self._meanings))
        self.system_values = frozenset(
            fold(value.strip()) for language in languages for value in language["values"]["system"].split(",")
        )

    def read(self, name: str) -> list[Term]:
        """The terms that mean something: `meta._regular_price.double` gives `list` and `price`."""
        parts = tuple(part for piece in pieces(name) for part in self._split_compound(piece))
        return [term for term in self._terms(parts) if term.meaning not in ("filler", "language")]

    def meanings(self, name: str) -> list[str]:
        return [term.meaning for term in self.read(name)]

    def _terms(self, pieces: tuple[str, ...]) -> Iterator[Term]:
        while pieces:
            size = next((n for n in range(self._longest, 1, -1) if pieces[:n] in self._meanings), 1)
            unlisted = UNKNOWN if pieces[0].isalpha() else SERIAL
            for meaning in self._meanings.get(pieces[:size], unlisted).split():
                yield Term(meaning, " ".join(pieces[:size]))
            pieces = pieces[size:]

    def _split_compound(self, word: str) -> tuple[str, ...]:
        if (word,) in self._meanings or not word.isalpha():
            return (word,)
        for cut in range(2, len(word) - 1):
            start, head = word[:cut], word[cut:]
            if (head,) in self._meanings and (len(head) >= _SHORTEST_HEAD or (cut > 3 and (start,) in self._meanings)):
                return start, head
        return (word,)


def pieces(name: str) -> tuple[str, ...]:
    # A UUID that follows a word, as in `currencyb7d2…`, must be cut off before the word takes its first letters.
    spaced = re.sub(r"(?<![0-9a-f])([0-9a-f]{0,31}?)([0-9a-f]{32})(?![0-9a-f])", r"\1 \2", _HUMP.sub(" ", name))
    return tuple(_PIECE.findall(fold(spaced)))
