"""Lucene patterns that hold a bound against a whole title, for indexes that have no facts."""

import math
import re
from collections.abc import Iterable, Iterator

from purport.model.size import Bound, SizeSpellings, WrittenUnit

_LARGEST = 999_999_999
_LONGEST_PATTERN = 1000  # the engine's `index.max_regex_length`
_FRACTIONS = [(above, below) for below in (2, 4, 8, 16) for above in range(1, below, 2)]
_ANY_FRACTION = "[0-9]+/[0-9]+"
_LONE_FRACTION = re.compile(r"\(?(\d+|\[0-9\]\+)/")
_ANY_PART = f"([.,][0-9]{{1,2}}|\\.[0-9]+|[- ]{_ANY_FRACTION})?"
_START = "(.*[^0-9a-wyzA-WYZ.,/])?"  # not the end of another number, nor of a code
_START_OF_FRACTION = "(.*([^0-9][- ]|[(x]))?"  # nor the end of `1-1/2`
_START_OF_PART = "(.*([^.'] |[(x]))?"  # nor the inches of `5 ft. 3 in.`
_START_OF_SIZE = "(.*([^x.'] |\\())?"  # nor a part after the first
_END = "([^0-9a-wyzA-WYZ].*)?"


def _either(choices: list[str]) -> str:
    return f"({'|'.join(choices)})"


def _wholes(low: int, high: int) -> list[str]:
    choices = [f"<{low}-{high}>"]
    if high >= 1000:
        # With a thousands separator, only the thousands that lie wholly inside are certain, and the round one.
        first, last = math.ceil(low / 1000), (high + 1) // 1000 - 1
        choices += [f"<{max(first, 1)}-{last}>,[0-9]{{3}}"] * (max(first, 1) <= last)
        choices += [f"{high // 1000},000"] * (last < high // 1000 >= first)
    return choices


def _edge(whole: int, low: float, high: float) -> list[str]:
    """The numbers from `whole` up to the next whole number that are in range, to a tenth or a sixteenth."""
    tenths = "".join(str(tenth) for tenth in range(10) if low <= whole + tenth / 10 <= high)
    fractions = [f"{above}/{below}" for above, below in _FRACTIONS if low <= whole + above / below <= high]
    choices = _wholes(whole, whole) * (low <= whole <= high)
    choices += [f"{whole or '0?'}[.,][{tenths}][0-9]?"] * bool(tenths)
    if fractions:
        written = _ANY_FRACTION if len(fractions) == len(_FRACTIONS) else _either(fractions)
        choices.append(f"{whole}[- ]{written}" if whole else written)
    return choices


def _numbers(low: float, high: float) -> list[str]:
    high = min(high, _LARGEST)
    first, last = math.floor(low), math.floor(high)
    if low > high:
        return []
    inner = [_either(_wholes(first + 1, last - 1)) + _ANY_PART] * (first + 1 < last)
    return inner + [choice for whole in sorted({first, last} - {_LARGEST}) for choice in _edge(whole, low, high)]


def _name(name: str) -> str:
    return re.sub(r"([^\w ])", r"\\\1", name).replace(" ", "[-. ]*")


def _quantities(written: WrittenUnit, ranges: list[tuple[float, float]], start: str, end: str) -> Iterator[str]:
    base = written.unit.base
    numbers = [choice for low, high in ranges for choice in _numbers(low / base, high / base)]
    fractions = [choice for choice in numbers if _LONE_FRACTION.match(choice)]
    wholes = [choice for choice in numbers if choice not in fractions]
    unit = _either([_name(name) for name in written.names])
    for opening, choices in ((start, wholes), (_START_OF_FRACTION, fractions)):
        if choices:
            yield f"{opening}{_either(choices)}[- ]?{unit}{end}"


def _packed(patterns: Iterable[str]) -> list[str]:
    """As few patterns as the engine's limit allows, since each reads every title."""
    packed: list[str] = []
    for pattern in patterns:
        if packed and len(packed[-1]) + len(pattern) < _LONGEST_PATTERN:
            packed[-1] += f"|{pattern}"
        else:
            packed.append(pattern)
    return packed


def bound_patterns(bound: Bound, known: SizeSpellings) -> tuple[list[str], list[str]]:
    """A title must match one of the first patterns and none of the second."""
    units = [written for written in known.units if written.unit.dimension == bound.dimension]
    outside = [(bound.high, math.inf)] * (bound.high < math.inf)
    settings = [(_START, _END)]
    if bound.axis:
        outside += [(0, bound.low)] * (bound.low > 0)
        labels = known.axes.get(bound.axis, ())
        settings = [(_START_OF_PART, f"\\.? \\(?{_either(list(labels))}{_END}")] * bool(labels)
        # By custom, a width comes first where no axis is named.
        settings += [(_START_OF_SIZE, "\\.? ?x ?[0-9].*")] * (bound.axis == "width")
    return (
        _packed(one for written in units for one in _quantities(written, [(bound.low, bound.high)], _START, _END)),
        _packed(one for written in units for setting in settings for one in _quantities(written, outside, *setting)),
    )
