"""What a plan asks of a picture: which of its terms name things, and which colour belongs to which thing."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from purport.model.picture import BACKGROUND
from purport.model.words import Colour
from purport.plan.plan import Plan, Term
from purport.understand.depictions import Depictions

MOST_PAIRS = 4


class Coloured(NamedTuple):
    colour: str  # as stored
    said: tuple[Term, ...]  # the colour's own words
    thing: tuple[Term, ...]
    meanings: tuple[str, ...]  # of the thing


class Depicted:
    def __init__(self, plan: Plan, depictions: Depictions) -> None:
        self._depictions = depictions
        self.meanings: dict[Term, tuple[str, ...]] = {}
        # What was typed comes last and so counts: a foreign word may have been corrected to an English one.
        for words in (_corrected(plan), plan.text.words):
            for first, last, meanings in depictions.named(words):
                named = (term for term in plan.terms if first <= term.first < last and not _colour(term))
                self.meanings |= dict.fromkeys(named, meanings)
        terms, ground = self._without_ground(plan)
        self.coloured = [*self._pair_up(terms), *ground][:MOST_PAIRS]

    def _without_ground(self, plan: Plan) -> tuple[Sequence[Term], list[Coloured]]:
        """The last colour of `white rose on red` is the background's."""
        if meaning := _colour(plan.terms[-1]):
            said = tuple(term for term in plan.terms if term.meaning is meaning)
            before = plan.terms[: -len(said)]
            is_ground = before and plan.text.words[said[0].first - 1] in self._depictions.against
            if is_ground and (colour := self._depictions.stored_colour(meaning.name)):
                return before, [Coloured(colour, said, (), (BACKGROUND,))]
        return plan.terms, []

    def _pair_up(self, terms: Sequence[Term]) -> Iterator[Coloured]:
        """A colour belongs to the words after it, or in a text that ends with a colour, to those before it."""
        is_reversed = bool(_colour(terms[-1]))
        ordered = list(reversed(terms) if is_reversed else terms)
        for meaning, group in groupby(ordered, key=_colour):
            said = tuple(group)
            if meaning is None or not (colour := self._depictions.stored_colour(meaning.name)):
                continue
            at = ordered.index(said[-1])
            thing = _first_phrase([term for term in ordered[at + 1 :] if not _colour(term)])
            named = [self.meanings[term] for term in sorted(thing, key=lambda one: one.first) if term in self.meanings]
            # The colour of a collar or a sole is not known.
            if named or is_reversed or not meaning.of or all(map(self._is_setting, ordered[:at])):
                yield Coloured(colour, said, thing, named[-1] if named else ())

    def _is_setting(self, term: Term) -> bool:
        return bool(_colour(term)) or BACKGROUND in self.meanings.get(term, ())


def _corrected(plan: Plan) -> list[str]:
    meant = {term.first: term.meant for term in plan.terms}
    return [meant.get(at, word) for at, word in enumerate(plan.text.words)]


def _colour(term: Term) -> Colour | None:
    return term.meaning if isinstance(term.meaning, Colour) else None


def _first_phrase(terms: list[Term]) -> tuple[Term, ...]:
    """Up to the first gap, where a colour or a little word stands."""
    joined = takewhile(lambda two: two[0].last == two[1].first or two[1].last == two[0].first, pairwise(terms))
    return (*terms[:1], *(term for _, term in joined))
