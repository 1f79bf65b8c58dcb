"""The words round an amount that make it a bound: `under 20`, `20 or less`, `between 10 and 20`."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, Protocol, TypeVar

from purport.model.lexicon import Lexicon
from purport.model.text import Text
from purport.understand.phrases import Match, Phrases, listed_phrases, tabled_phrases


class Relation(StrEnum):
    BELOW = "below"
    AT_MOST = "at_most"
    ABOVE = "above"
    AT_LEAST = "at_least"
    AROUND = "around"
    BETWEEN = "between"


_OPPOSITES = {
    Relation.BELOW: Relation.AT_LEAST,
    Relation.AT_MOST: Relation.ABOVE,
    Relation.ABOVE: Relation.AT_MOST,
    Relation.AT_LEAST: Relation.BELOW,
}


class Span(Protocol):
    @property
    def first(self) -> int: ...

    @property
    def last(self) -> int: ...


A = TypeVar("A", bound=Span)


class Bound(NamedTuple, Generic[A]):
    first: int  # covers the amounts and the comparator's words
    last: int
    relation: Relation
    amounts: tuple[A, ...]  # two for BETWEEN, in the order typed; otherwise one


class Comparators:
    def __init__(self, lexicon: Lexicon, *topics: str) -> None:
        """Each topic adds its own `before` and `after` tables, as prices do with `cheaper than`."""
        self._before, self._after = (
            Phrases(
                (phrase, Relation(relation))
                for topic in ("comparators", *topics)
                for phrase, relation in tabled_phrases(lexicon, topic, side)
            )
            for side in ("before", "after")
        )
        self._nots, self._openers, self._links, self._pairs = (
            listed_phrases(lexicon, "comparators", key) for key in ("nots", "openers", "links", "pairs")
        )

    def leads_to(self, text: Text, first: int) -> bool:
        """Whether the words before a token say that an amount starts there."""
        return any(table.before(text.words, first) for table in (self._before, self._openers, self._links, self._pairs))

    def before(self, text: Text, first: int) -> Match[Relation] | None:
        """The comparator that ends just before a token. `not over` is `at most`."""
        match = self._before.before(text.words, first)
        if match and match.value in _OPPOSITES and (negator := self._nots.before(text.words, match.first)):
            return Match(negator.first, first, _OPPOSITES[match.value])
        return match

    def after(self, text: Text, last: int) -> Match[Relation] | None:
        return self._after.at(text.words, last)

    def bounds(self, text: Text, amounts: Sequence[A]) -> Iterator[Bound[A]]:
        """Every way to read the amounts as bounds. They may overlap, as `from 10` and `from 10 to 20` do."""
        starts = {amount.first: amount for amount in amounts}
        for amount in amounts:
            if span := self._range(text, amount, starts):
                yield span
            if match := self.before(text, amount.first):
                yield Bound(match.first, amount.last, match.value, (amount,))
            # In `2 or more than 5` and `iphone 11 under 300`, the comparator belongs to the next amount.
            if (match := self.after(text, amount.last)) and match.last not in starts:
                yield Bound(amount.first, match.last, match.value, (amount,))

    def _range(self, text: Text, low: A, starts: dict[int, A]) -> Bound[A] | None:
        opener = self._openers.before(text.words, low.first)
        link = self._links.at(text.words, low.last) or (opener and self._pairs.at(text.words, low.last))
        if not link or link.last not in starts:
            return None
        high = starts[link.last]
        return Bound((opener or low).first, high.last, Relation.BETWEEN, (low, high))
