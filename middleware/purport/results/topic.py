"""What a query is about, as something to look for in a text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from purport.model.code import Code
from purport.model.text import Shape, Text
from purport.plan.plan import Origin, Plan, Term
from purport.understand.tokens import stem, tokenize

SHORTEST_ROOT = 3


class Aspect(NamedTuple):
    """One of the query's terms."""

    term: Term
    wordings: frozenset[tuple[str, ...]]  # the stems of each


def _stems(words: str) -> tuple[str, ...]:
    return tuple(token.stem for token in tokenize(words).tokens if token.shape is not Shape.MARK)


def _wordings(term: Term) -> Iterator[str]:
    yield from (term.typed, term.meant)
    yield from (other.words for other in term.others if other.origin is not Origin.RELATED)
    yield from term.meaning.spellings if isinstance(term.meaning, Code) else ()


class Topic:
    def __init__(self, plan: Plan) -> None:
        self.aspects = [Aspect(term, frozenset(filter(None, map(_stems, _wordings(term))))) for term in plan.terms]
        self._stems = {root for aspect in self.aspects for wording in aspect.wordings for root in wording}
        # A stem may end in a letter that the word lacks, as `suppli` does.
        self._roots = [root[:-1] if len(root) > SHORTEST_ROOT else root for root in self._stems]

    def hints(self, raw: str) -> int:
        """A count of the query's words in a text that is rough, and needs no tokens."""
        lower = raw.lower()
        return sum(root in lower for root in self._roots)

    def places(self, text: Text) -> dict[Term, list[int]]:
        """The tokens at which each term that the text holds stands."""
        where: dict[str, list[int]] = {}
        for at, token in enumerate(text.tokens):
            if token.stem in self._stems:
                where.setdefault(token.stem, []).append(at)
        found = {
            term: [at for stems in wordings if all(root in where for root in stems) for at in where[stems[0]]]
            for term, wordings in self.aspects
        }
        return {term: places for term, places in found.items() if places}

    def share(self, terms: Iterable[Term]) -> float:
        """How much of the query these terms are, from 0 to 1."""
        total = sum(aspect.term.weight for aspect in self.aspects)
        return sum(term.weight for term in set(terms)) / total if total else 1

    def has(self, word: str) -> bool:
        return stem(word) in self._stems
