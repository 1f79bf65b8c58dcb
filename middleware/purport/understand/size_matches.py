"""Which of a catalogue's sizes answer a typed one, and how well."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

from purport.model.size import Measure, SizeSpellings
from purport.understand.size_syntax import MOST_PARTS
from purport.understand.size_terms import (
    INCHES_IN_A_FOOT,
    UNSAID,
    amount,
    axis_term,
    bare_term,
    exact_term,
    feet,
    lone_term,
    nominal_term,
)

# Sellers round when they convert, so a 24 in shelf (60.96 cm) is listed as 60 cm, and 1 TB as 1024 GB.
CONVERSION_TOLERANCE = 0.025
# A 23-1/2 in. vanity is a fair answer to `24 inch`; small things, such as screws, have to be exact.
NEAR_TOLERANCE = 0.04
_SMALLEST_NEAR = 6
_MOST_NEAR = 3
_MOST_UNSAID_FEET = 16

WITHOUT_AXES = 0.9
TURNED = 0.88
CONVERTED = 0.95
MISTAKEN = 0.8
NOMINAL = 0.7
OTHER_UNIT = 0.6
NEAR = 0.5
TWO_PARTS = 0.5
ONE_PART = 0.25


class Match(NamedTuple):
    credit: float
    terms: list[str]


def own_term(parts: Sequence[Measure]) -> str:
    return exact_term(parts) if parts[0].unit else bare_term(parts)


def _known(values: list[float], middle: float, tolerance: float) -> list[float]:
    return values[bisect_left(values, middle * (1 - tolerance)) : bisect_right(values, middle * (1 + tolerance))]


def _commonest(terms: list[str], sizes: SizeSpellings) -> list[str]:
    return sorted(terms, key=sizes.products, reverse=True)[:_MOST_NEAR]


def _converted(part: Measure, sizes: SizeSpellings) -> list[str]:
    terms = [
        lone_term(value, family)
        for unit in (part.unit, part.meant)
        if unit and (unit is part.unit or unit.dimension == "volume")  # 3.4 oz of perfume is 100 ml
        for family, base in sizes.families(unit.dimension).items()
        if family != unit.family or unit.dimension == "storage"  # which has two ideas of a thousand
        for value in _known(sizes.values.get(family, []), part.value * unit.base / base, CONVERSION_TOLERANCE)
    ]
    return _commonest(terms, sizes)


def _near(part: Measure, sizes: SizeSpellings) -> list[str]:
    family, factor = (part.unit.family, part.unit.factor) if part.unit else ("", 1)
    value = part.value * factor
    is_measured = part.unit is None or part.unit.dimension in ("length", "area", "volume", "weight")
    tolerance = NEAR_TOLERANCE if is_measured and part.value >= _SMALLEST_NEAR else 0
    near = [other for other in _known(sizes.values.get(family, []), value, tolerance) if other != amount(value)]
    return [lone_term(value, family), *_commonest([lone_term(other, family) for other in near], sizes)]


def _orders(term: str) -> list[str]:
    words = term.split(" ")
    return [" ".join(order) for order in permutations(words)][1:] if len(words) < MOST_PARTS else []


def _combined(choices: list[list[str]], sizes: SizeSpellings) -> list[str]:
    return _commonest([term for term in map(" ".join, product(*choices)) if term in sizes.terms], sizes)


def _with_feet(parts: Sequence[Measure]) -> Iterator[str]:
    """Unsaid feet come last, and sellers may list them as inches: a `4x8` sheet is 48 in. x 96 in."""
    for inches in (0, len(parts) - 1):
        if all(part.value <= _MOST_UNSAID_FEET for part in parts[inches:]):
            yield " ".join(
                lone_term(part.value * (1 if at < inches else INCHES_IN_A_FOOT), "in") for at, part in enumerate(parts)
            )


def _whole(parts: Sequence[Measure], sizes: SizeSpellings) -> Iterator[Match]:
    """Matches for all parts in the typed order."""
    yield Match(1, [own_term(parts)])
    if parts[0].unit:
        yield Match(CONVERTED, _combined([_converted(part, sizes) for part in parts], sizes))
    if any(part.meant for part in parts):
        yield Match(MISTAKEN, [exact_term([part._replace(unit=part.meant or part.unit) for part in parts])])
    if len(parts) > 1 and parts[0].unit:
        yield Match(CONVERTED, [" ".join(lone_term(part.value, UNSAID) for part in parts)])
        yield Match(OTHER_UNIT, [bare_term(parts)])
    if len(parts) > 1 and all(feet(part) % 1 == 0 for part in parts):
        yield Match(NOMINAL, [nominal_term(parts)])
    if len(parts) > 1 and not parts[0].unit:
        yield Match(MISTAKEN, [term for term in _with_feet(parts) if term in sizes.terms])
    yield Match(NEAR, _combined([_near(part, sizes) for part in parts], sizes))


def matches(parts: Sequence[Measure], sizes: SizeSpellings) -> list[Match]:
    """The best first, each term once."""
    found: list[Match] = []
    scale = 1.0
    if all(part.axis for part in parts):
        found.append(Match(1, [axis_term(parts)] if len(parts) > 1 else [f"{parts[0].axis}={own_term(parts)}"]))
        scale = WITHOUT_AXES
    for credit, terms in _whole(parts, sizes):
        found.append(Match(scale * credit, terms))
        found.append(Match(scale * credit * TURNED, [order for term in terms for order in _orders(term)]))
    if len(parts) > 2:
        found.append(Match(TWO_PARTS, [own_term(pair) for pair in combinations(parts, 2)]))
    if len(parts) > 1:
        found.append(Match(ONE_PART, [own_term([part]) for part in parts]))
    seen: set[str] = set()
    best: list[Match] = []
    for credit, terms in sorted(found, key=lambda match: -match.credit):
        if fresh := [term for term in dict.fromkeys(terms) if term not in seen]:
            seen.update(fresh)
            best.append(Match(credit, fresh))
    return best
