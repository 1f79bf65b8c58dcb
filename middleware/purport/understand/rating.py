"""Limits and orders on ratings: `4 stars and up`, `rated above 4.5`, `top rated`."""

from collections.abc import Iterator
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.text import Text
from purport.understand.comparators import Bound, Comparators, Relation
from purport.understand.limits import WORDS, Orders, has_field, one_sided, titles_with
from purport.understand.number import Numbers, numbers
from purport.understand.phrases import listed_phrases
from purport.understand.recogniser import Context, Triggers

_TOP = 5
_HALF_STAR = 0.5
_WELL_RATED = 4


class _Stars(NamedTuple):
    first: int
    last: int
    value: float
    unit: str | None  # the lexicon's list that the word after the number is in
    plus: bool  # `4+ stars`


class Ratings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._numbers = Numbers(lexicon)
        self._comparators = Comparators(lexicon)
        self._orders = Orders(lexicon, "ratings", "rating")
        self._stars = listed_phrases(lexicon, "ratings", "stars", "plural_stars")
        self._cues = listed_phrases(lexicon, "ratings", "cues")
        self._lead_ins = listed_phrases(lexicon, "ratings", "lead_ins")
        self._well_rated = listed_phrases(lexicon, "ratings", "well_rated")
        self._of_stars = frozenset(self._stars.starts | self._cues.starts) - {"-", "with"}
        self.triggers = Triggers(self._of_stars) | self._orders.triggers | self._well_rated.triggers

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        if not has_field(context.profile, "rating"):
            return
        yield from self._orders(text, context.profile)
        for first, last, _ in self._well_rated.find(text.words):
            yield Reading(first, last, _limit(Relation.AT_LEAST, [_WELL_RATED]), Evidence.GUESS)
        if self._of_stars.isdisjoint(text.words):
            return
        amounts = list(self._amounts(text))
        alone = [Bound(stars.first, stars.last, Relation.AT_LEAST, (stars,)) for stars in amounts]
        for bound in (*self._comparators.bounds(text, amounts), *alone):
            yield from self._read(text, bound, context)

    def _amounts(self, text: Text) -> Iterator[_Stars]:
        for number in numbers(text, self._numbers):
            if 1 <= number.value <= _TOP:
                plus = text.words[number.last : number.last + 1] == ("+",)
                unit = self._stars.at(text.words, number.last + plus)
                last = unit.last if unit else number.last + plus
                yield _Stars(number.first, last, number.value, unit.value if unit else None, plus)

    def _read(self, text: Text, bound: Bound[_Stars], context: Context) -> Iterator[Reading[Meaning]]:
        stars = bound.amounts[-1]
        before = self._cues.before(text.words, bound.first)
        # In `4 or more stars`, the unit follows the comparator.
        unit = None if stars.unit else self._stars.at(text.words, bound.last)
        after = self._cues.at(text.words, (unit or bound).last)
        first, last = (before or bound).first, (after or unit or bound).last
        is_alone = (bound.first, bound.last) == (stars.first, stars.last) and not stars.plus
        if not (stars.unit or unit):
            # `rated 3 amps` and `3 reviews` are not ratings.
            ends = bound.last > stars.last or last == len(text.words) or stars.plus or not stars.value.is_integer()
            if not (before or (after and not is_alone)) or not ends:
                return
        is_guess = is_alone and not (before or after)
        if is_guess and (stars.unit != "plural_stars" or titles_with(text, stars.last - 1, context.profile)):
            return
        values = sorted(amount.value for amount in bound.amounts)
        lead_in = self._lead_ins.before(text.words, first)
        evidence = Evidence.GUESS if is_guess else Evidence.WORDING
        yield Reading(lead_in.first if lead_in else first, last, _limit(bound.relation, values), evidence)


def _limit(relation: Relation, values: list[float]) -> Limit:
    label = " to ".join(f"{value:g}" for value in values) + " stars"
    if relation is Relation.BETWEEN:
        return Limit("rating", label, values[0], values[1])
    if relation is Relation.AROUND:
        return Limit("rating", f"around {label}", values[0] - _HALF_STAR, values[0] + _HALF_STAR)
    if relation is Relation.AT_LEAST and values[0] == _TOP:
        # An average is shown as five stars long before every review gives five.
        return Limit("rating", label, low=_TOP - _HALF_STAR)
    return one_sided("rating", f"{WORDS[relation]} {label}", relation, values[0])
