"""A table of phrases, looked up by where they start or end in a text."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from purport.model.lexicon import Lexicon
from purport.understand.recogniser import Triggers
from purport.understand.tokens import fold, tokenize

V = TypeVar("V")
Words = tuple[str, ...]


class Match(NamedTuple, Generic[V]):
    first: int
    last: int
    value: V


class Phrases(Generic[V]):
    """Phrases are tokenised as a text is, marks and all. Of two equal phrases the first keeps its value."""

    def __init__(self, entries: Iterable[tuple[str, V]]) -> None:
        self._values: dict[Words, V] = {}
        for phrase, value in entries:
            self._values.setdefault(tokenize(phrase).words, value)
        self.starts = self._lengths(0)
        self._ends = self._lengths(-1)

    def _lengths(self, side: int) -> dict[str, list[int]]:
        lengths: dict[str, set[int]] = {}
        for words in self._values:
            lengths.setdefault(words[side], set()).add(len(words))
        return {word: sorted(found, reverse=True) for word, found in lengths.items()}

    @property
    def triggers(self) -> Triggers:
        return Triggers.of_phrases(self._values)

    def at(self, words: Words, first: int) -> Match[V] | None:
        """The longest phrase that starts at a word."""
        for length in self.starts.get(words[first], ()) if first < len(words) else ():
            if first + length <= len(words) and (phrase := words[first : first + length]) in self._values:
                return Match(first, first + length, self._values[phrase])
        return None

    def before(self, words: Words, last: int) -> Match[V] | None:
        """The longest phrase that ends just before a word."""
        for length in self._ends.get(words[last - 1], ()) if last > 0 else ():
            if length <= last and (phrase := words[last - length : last]) in self._values:
                return Match(last - length, last, self._values[phrase])
        return None

    def find(self, words: Words) -> Iterator[Match[V]]:
        """Every phrase, left to right, none overlapping another."""
        if self.starts.keys().isdisjoint(words):
            return
        reached = 0
        for first, word in enumerate(words):
            if word in self.starts and first >= reached and (match := self.at(words, first)):
                reached = match.last
                yield match


def listed_phrases(lexicon: Lexicon, topic: str, *keys: str) -> Phrases[str]:
    """Some of a topic's lists, in all languages. Each phrase's value is the key of its list."""
    return Phrases((phrase, key) for key in keys for entry in lexicon[topic].values() for phrase in entry.get(key, ()))


def listed_words(lexicon: Lexicon, topic: str, key: str) -> frozenset[str]:
    return frozenset(fold(word) for entry in lexicon[topic].values() for word in entry.get(key, ()))


def tabled_phrases(lexicon: Lexicon, topic: str, table: str) -> Iterator[tuple[str, str]]:
    """Each phrase in a table of lists, in all languages, with the key of its list."""
    for entry in lexicon[topic].values():
        for key, phrases in entry.get(table, {}).items():
            yield from ((phrase, key) for phrase in phrases)
