"""Bounds on a size: `under 40 inches`, `between 2 and 3 kg`. They filter, so a doubtful one is not read."""

import math
from collections.abc import Iterator, Sequence

from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence, Reading
from purport.model.size import Bound, Measure, Size
from purport.model.text import Text
from purport.understand import comparators
from purport.understand.comparators import Comparators, Relation
from purport.understand.number import Form
from purport.understand.size_syntax import Written
from purport.understand.size_terms import shared_units
from purport.understand.units import Units

_MARGIN = 1e-6  # wider than the error of a conversion, and narrower than any step between sizes
_LABELS = {Relation.BELOW: "under", Relation.AT_MOST: "at most", Relation.ABOVE: "over", Relation.AT_LEAST: "at least"}
_Compared = comparators.Bound[Written]


def _range(relation: Relation, values: list[float]) -> tuple[float, float]:
    less, more = values[0] * (1 - _MARGIN), values[-1] * (1 + _MARGIN)
    return {
        Relation.BELOW: (0, less),
        Relation.AT_MOST: (0, more),
        Relation.ABOVE: (more, math.inf),
        Relation.AT_LEAST: (less, math.inf),
        Relation.BETWEEN: (less, more),
    }[relation]


def _label(relation: Relation, measures: Sequence[Measure], axis: str | None) -> str:
    high = measures[-1]._replace(axis=axis)
    return f"{_LABELS[relation]} {high}" if len(measures) == 1 else f"{measures[0]._replace(axis=None)} to {high}"


def _comparator(text: Text, compared: _Compared) -> tuple[str, ...]:
    before = text.words[compared.first : compared.amounts[0].first]
    return before or text.words[compared.amounts[-1].last : compared.last]


def _is_plain_use(text: Text, compared: _Compared, word: str, bound: Bound) -> bool:
    """Whether a terse comparator is one, unlike those of `20V MAX`, `Pro Max 256GB` and `400 mg + D3`."""
    if word == "+" and not text.tokens[compared.last - 1].glued:
        return False
    if bound.dimension == "length":
        ends_query = compared.amounts[-1].last < compared.last == len(text.words)
        return bound.axis is not None or compared.first == 0 or ends_query
    return bound.dimension == "weight" or (bound.dimension == "storage" and not word.startswith("max"))


class SizeBounds:
    def __init__(self, lexicon: Lexicon, units: Units) -> None:
        self._comparators = Comparators(lexicon, "units")
        self._axes = units.comparatives | {name: units.axes[name] for name in units.axis_nouns}
        self._terse, self._ratings, self._purpose = map(units.words, ("terse", "ratings", "purpose"))

    def follows_comparator(self, text: Text, written: Written) -> bool:
        return self._comparators.before(text, written.first) is not None

    def start_with_around(self, text: Text, written: Written) -> int:
        """Near sizes always get some credit, so `about 24 inches` is `24 inches`."""
        match = self._comparators.before(text, written.first)
        return match.first if match and match.value is Relation.AROUND else written.first

    def read(self, text: Text, found: Sequence[Written]) -> Iterator[Reading[Size]]:
        amounts = [written for written in found if len(written.parts) == 1 and not written.may_be_preposition(text)]
        for compared in self._comparators.bounds(text, amounts):
            if compared.relation is not Relation.AROUND and (reading := self._reading(text, compared)):
                yield reading

    def _reading(self, text: Text, compared: _Compared) -> Reading[Size] | None:
        measures = shared_units([amount.parts[0].measure for amount in compared.amounts])
        dimensions = [measure.unit.dimension for measure in measures if measure.unit]
        if len(set(dimensions)) != 1:
            return None
        first, axis = compared.first, measures[-1].axis or measures[0].axis
        if dimensions[0] == "length":
            first -= first > 0 and text.words[first - 1] in self._axes
            axis = axis or next(filter(None, map(self._axes.get, text.words[first : compared.last])), None)
        values = [measure.value * measure.unit.base for measure in measures if measure.unit]
        bound = Bound(dimensions[0], axis, *_range(compared.relation, values))
        if bound.low >= bound.high or not self._limits_the_product(text, compared, bound):
            return None
        evidence = Evidence.GUESS if _comparator(text, compared)[0] in self._ratings else Evidence.WORDING
        return Reading(first, compared.last, Size(_label(compared.relation, measures, axis), bound=bound), evidence)

    def _limits_the_product(self, text: Text, compared: _Compared, bound: Bound) -> bool:
        words, ends = _comparator(text, compared), compared.amounts
        # `12v to 5v` and `from 1/2 inch to 3/4 inch` are the two ends of one product.
        if not words or (len(ends) > 1 and any(end.parts[0].form is Form.FRACTION for end in ends)):
            return False
        has_purpose = not self._purpose.isdisjoint(text.words[max(compared.first - 3, 0) : compared.first])
        if has_purpose and bound.dimension in ("length", "weight") and bound.axis is None:
            return False
        return len(words) > 1 or words[0] not in self._terse or _is_plain_use(text, compared, words[0], bound)
