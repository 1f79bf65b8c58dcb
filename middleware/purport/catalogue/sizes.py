"""The sizes that products have, and the ways in which the catalogue writes them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from purport.catalogue.size_spellings import SpellingCounts
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product
from purport.model.roles import Role
from purport.model.size import Measure, SizeSpellings, WrittenUnit
from purport.model.text import Text
from purport.understand.number import Form
from purport.understand.size_syntax import Part, SizeSyntax
from purport.understand.size_terms import (
    BY_CUSTOM,
    SIZE_ROLES,
    axis_term,
    bare_term,
    exact_term,
    nominal_term,
    ordered_term,
    shared_units,
)

_MOST_SIZES = 24
_MOST_NAMES = 6


class Mention(NamedTuple):
    role: Role
    text: Text
    parts: tuple[Part, ...]
    measures: tuple[Measure, ...]
    terms: list[tuple[str, str | None]]  # each with its spelling, where its parts stand side by side


class FoundSizes(NamedTuple):
    mentions: list[Mention]
    names: set[str]


def _terms(text: Text, parts: Sequence[Part], measures: Sequence[Measure]) -> Iterator[tuple[str, str | None]]:
    """A size is also filed under each of its parts, so that `2x4` finds a 2 in. x 4 in. x 8 ft. board."""
    for length in range(1, len(parts) + 1):
        for places in combinations(range(len(parts)), length):
            chosen, first, last = [measures[place] for place in places], parts[places[0]], parts[places[-1]]
            adjacent = places[-1] - places[0] < length
            # The 2 of `2 x 4 in` is two inches, but `2` is no way to write them.
            adjacent = adjacent and (length > 1 or first.measure == chosen[0])
            spelling = text.typed(first.first, last.unit_end) if adjacent else None
            unit = chosen[0].unit
            yield exact_term(chosen), spelling
            if length > 1 or unit is None or unit.dimension == "length" or first.form is Form.FRACTION:
                yield bare_term(chosen), spelling
            if length > 1 and any(one.unit and one.unit.label == "ft" and one.value % 1 for one in chosen):
                yield nominal_term(chosen), spelling
            if all(one.axis for one in chosen):
                spelling = text.typed(first.first, last.last) if adjacent else None
                lone = [f"{chosen[0].axis}={term(chosen)}" for term in (exact_term, bare_term)]
                yield from ((term, spelling) for term in (lone if length == 1 else [axis_term(chosen)]))


def _certain(mention: Mention) -> tuple[Measure, ...]:
    """A unit reaches back to the numbers before it, but the 80 of `10 in. x 80-Tooth` is no length."""
    said = [at for at, part in enumerate(mention.parts) if part.measure.unit or part.measure.axis]
    return mention.measures[: said[-1] + 1] if said else ()


def _extents(measures: list[Measure]) -> dict[str, float]:
    """What a bound is held against: the largest quantity of each dimension, and each axis, named or by custom."""
    values: defaultdict[str, list[float]] = defaultdict(list)
    named: dict[str, float] = {}
    for value, unit, axis, _ in measures:
        if unit:
            values[unit.dimension].append(value * unit.base)
            if axis:
                named.setdefault(axis, value * unit.base)
    extents = {dimension: max(amounts) for dimension, amounts in values.items()}
    if lengths := values.get("length"):
        picks = {"first": lengths[0], "last": lengths[-1], "least": min(lengths), "most": max(lengths)}
        extents |= {f"length.{axis}": named.get(axis, picks[pick]) for axis, pick in BY_CUSTOM.items()}
    return extents


class SizeAspect:
    def __init__(self, lexicon: Lexicon) -> None:
        self._syntax = SizeSyntax(lexicon)
        self._spellings = SpellingCounts()
        self._unit_names: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._axis_names: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._names: Counter[str] = Counter()

    def read(self, product: Product) -> FoundSizes:
        found = FoundSizes([], set())
        for passage in product.passages:
            if passage.role in SIZE_ROLES or passage.role is Role.BRAND:
                self._read(passage.role, passage.text, found)
        return found

    def _read(self, role: Role, text: Text, found: FoundSizes) -> None:
        for written in self._syntax.find(text):
            if not written.is_size:
                continue
            parts = written.parts
            typed = text.typed(written.first, parts[0].unit_end)
            if len(parts) == 1 and typed.isupper() and typed.lower() in self._syntax.also_names:
                found.names.add(typed.lower())
            elif role in SIZE_ROLES and len(found.mentions) < _MOST_SIZES:
                measures = shared_units([part.measure for part in parts])
                found.mentions.append(Mention(role, text, parts, measures, list(_terms(text, parts, measures))))

    def facts(self, found: FoundSizes) -> Json:
        """A description names other things' sizes too, so it only stands in for a title that gives none."""
        extents: dict[str, float] = {}
        for role in reversed(SIZE_ROLES):
            extents |= _extents(
                [one for mention in found.mentions if mention.role is role for one in _certain(mention)]
            )
        terms = {term for one in found.mentions if one.role is not Role.DESCRIPTION for term, _ in one.terms}
        terms.update(ordered_term(name, value) for name, value in extents.items())
        return {"sizes": sorted(terms)} if terms else {}

    def count(self, product: Product, found: FoundSizes) -> None:
        self._count_names(product, found)
        self._spellings.add({entry for mention in found.mentions for entry in mention.terms})
        for mention in found.mentions:
            for part in mention.parts:
                self._count_words(mention.text, part)

    def _count_names(self, product: Product, found: FoundSizes) -> None:
        self._names.update(found.names)
        lone = (mention.measures[0] for mention in found.mentions if len(mention.measures) == 1)
        sizes = {f"{one.value:g}{one.unit.label}" for one in lone if one.unit} & self._syntax.also_names
        for name in found.names | sizes:
            titles = (passage.text for passage in product.passages if passage.role is Role.TITLE)
            for stem in {token.stem for title in titles for token in title.tokens if token.text.isalpha()}:
                self._names[f"{name} {stem}"] += 1 if name in found.names else -1

    def _count_words(self, text: Text, part: Part) -> None:
        if part.measure.unit and part.unit_name:
            self._unit_names[part.measure.unit.label][part.unit_name] += 1
        if axis := part.measure.axis:
            words = text.words[part.unit_end : part.last]
            self._axis_names[axis].update(word for word in words if self._syntax.units.axes.get(word) == axis)

    def summary(self) -> SizeSpellings:
        labelled = self._syntax.units.labelled
        return SizeSpellings(
            terms=self._spellings.terms(),
            rivals=self._spellings.rivals(),
            values=self._spellings.values(),
            units=tuple(WrittenUnit(labelled[label], _commonest(names)) for label, names in self._unit_names.items()),
            axes={axis: _commonest(names) for axis, names in self._axis_names.items() if names},
            names=dict(self._names),
        )


def _commonest(names: Counter[str]) -> tuple[str, ...]:
    return tuple(name for name, _ in names.most_common(_MOST_NAMES))
