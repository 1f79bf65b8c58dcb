"""The runs of a text that could be codes, be it a query or a product's."""

import re
from typing import NamedTuple

from purport.model.text import Shape, Text
from purport.understand.units import Units

MOST_CHUNKS = 4
SHORTEST_KEY = 3
LONGEST_KEY = 40
INNER_MARKS = frozenset("-./_#:+")
_QUANTITY = re.compile(
    r"""([a-z]{5,})? [\d.,/-]+ ([a-z]{0,2} x [\d.,/-]+)+ [a-z]*  # 24x8, mirror18x20, 18lx16w
      | (\d+-)? \d\d?/\d\d? .*                                   # 1-1/2in
      | \d{1,4} ([.,]\d+)* | \d\d?-\d\d?                         # 2012, 12-2
      | \d{1,3}-[a-z]{2}[a-z-]*                                  # 3-light
    """,
    re.VERBOSE,
)
_NUMBER_AND_WORD = re.compile(r"[\d.,]+-?([a-z]+)")


class Chunk(NamedTuple):
    """Tokens with no space between them, without the marks at either end."""

    first: int
    last: int
    written: str  # folded


def chunks(text: Text) -> list[Chunk]:
    found: list[Chunk] = []
    first = last = -1
    for at, token in enumerate(text.tokens):
        is_mark = token.shape is Shape.MARK
        if first >= 0 and (not token.glued or (is_mark and token.text not in INNER_MARKS)):
            found.append(Chunk(first, last, "".join(text.words[first:last])))
            first = -1
        if not is_mark:
            first, last = at if first < 0 else first, at + 1
    return [*found, Chunk(first, last, "".join(text.words[first:last]))] if first >= 0 else found


def has_digit(written: str) -> bool:
    return any(map(str.isdecimal, written))


def looks_like_code(written: str, units: Units) -> bool:
    """`cmht51398`, `58-204` and `7330dn` do; `2012`, `24x8`, `3/4in` and `18-volt` do not."""
    if written.isalpha() or not SHORTEST_KEY <= len(written) <= LONGEST_KEY or not has_digit(written):
        return False
    return not _QUANTITY.fullmatch(written) and not is_quantity(written, units)


def is_quantity(written: str, units: Units) -> bool:
    measured = _NUMBER_AND_WORD.fullmatch(written)
    return measured is not None and units.names.get(measured[1]) is not None
