"""Bounds on a size: `under 40 inches`, `between 2 and 3 kg`. They filter, so a doubtful one is not read."""

import math
from collections.abc import Iterator, Sequence

from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence, Meaning, Reading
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

    def read(self, text: Text, found: Sequence[Written]) -> Iterator[Reading[Meaning]]:
        amounts = [written for written in found if len(written.parts) == 1 and not written.may_be_preposition(text)]
        for compared in self._comparators.bounds(text, amounts):
            measures = shared_units([amount.parts[0].measure for amount in compared.amounts])
            dimensions = {measure.unit.dimension for measure in measures if measure.unit}
            if len(dimensions) == 1 and compared.relation is not Relation.AROUND:
                yield from self._reading(text, compared, measures, dimensions.pop())

    def _reading(
        self, text: Text, compared: _Compared, measures: Sequence[Measure], dimension: str
    ) -> Iterator[Reading[Meaning]]:
        first, axis = compared.first, measures[-1].axis or measures[0].axis
        if dimension == "length":
            first -= first > 0 and text.words[first - 1] in self._axes
            axis = axis or next(
                (self._axes[word] for word in text.words[first : compared.last] if word in self._axes), None
            )
        low, high = _range(compared.relation, [one.value * one.unit.base for one in measures if one.unit])
        words = (
            text.words[compared.first : compared.amounts[0].first]
            or text.words[compared.amounts[-1].last : compared.last]
        )
        if low >= high or not self._limits_the_product(text, compared, words, dimension, axis):
            return
        shown = [str(measure._replace(axis=None)) for measure in measures[:-1]] + [
            str(measures[-1]._replace(axis=axis))
        ]
        label = f"{_LABELS[compared.relation]} {shown[0]}" if len(shown) == 1 else " to ".join(shown)
        evidence = Evidence.GUESS if words[0] in self._ratings else Evidence.WORDING
        yield Reading(first, compared.last, Size(label, bound=Bound(dimension, axis, low, high)), evidence)

    def _limits_the_product(
        self, text: Text, compared: _Compared, words: tuple[str, ...], dimension: str, axis: str | None
    ) -> bool:
        if not words:  # `12v to 5v` and `28-32 in` describe one product
            return False
        if compared.relation is Relation.BETWEEN and any(
            one.parts[0].form is Form.FRACTION for one in compared.amounts
        ):
            return False  # the two ends of an adapter
        is_about_another = dimension in ("length", "weight") and not axis
        if is_about_another and not self._purpose.isdisjoint(text.words[max(compared.first - 3, 0) : compared.first]):
            return False
        if len(words) > 1 or words[0] not in self._terse:
            return True
        stands_after = compared.first == compared.amounts[0].first
        if words == ("+",) and not text.tokens[compared.last - 1].glued:
            return False  # `400 mg + d3`
        if dimension == "length":
            return bool(axis) or compared.first == 0 or (stands_after and compared.last == len(text.words))
        return dimension == "weight" or (dimension == "storage" and words[0] not in ("max", "maximum"))
