"""The terms under which a size is filed and looked up, and what an analyzer leaves of its spellings."""

import re
from collections.abc import Sequence

from purport.model.roles import Role
from purport.model.size import Measure

INCHES_IN_A_FOOT = 12
UNSAID = "?"  # the family of a number that a product gives with no unit
# In the order in which they are trusted to give the size of the product itself.
SIZE_ROLES = (Role.TITLE, Role.ATTRIBUTE, Role.DESCRIPTION)
# Which of a product's lengths is an axis that it does not name.
BY_CUSTOM = {
    "width": "first",
    "diameter": "first",
    "height": "last",
    "length": "most",
    "depth": "least",
    "thickness": "least",
}
_WORD = re.compile(r"\w+(?:[.,]\d\w*)*")


def amount(value: float) -> float:
    """Four figures are enough to tell 5/32 from 3/16, and let 1.5625 be written 1.563."""
    return float(f"{value * (1 + 1e-9):.4g}") if value < 1000 else round(value)


def lone_term(value: float, family: str) -> str:
    return f"{amount(value):.12g}{family}"


def exact_term(parts: Sequence[Measure]) -> str:
    """`2 ft x 8 in` is `24in 8in`."""
    return " ".join(
        lone_term(value * unit.factor, unit.family) if unit else lone_term(value, UNSAID) for value, unit, _, _ in parts
    )


def bare_term(parts: Sequence[Measure]) -> str:
    """Its numbers in whatever units they were written: `2 ft x 8 in` is `2 8`."""
    return " ".join(lone_term(part.value, "") for part in parts)


def feet(part: Measure) -> float:
    """A number with no imperial unit is taken as it stands."""
    return part.value * part.unit.factor / INCHES_IN_A_FOOT if part.unit and part.unit.family == "in" else part.value


def nominal_term(parts: Sequence[Measure]) -> str:
    """A rug of 5 ft 3 in by 7 ft 6 in is sold as a 5 x 7."""
    return " ".join(f"~{int(feet(part))}" for part in parts)


def axis_term(parts: Sequence[Measure]) -> str:
    """The same for `8 H x 24 W` and `24 in. W x 8 in. H`."""
    return " ".join(sorted(f"{part.axis}={lone_term(part.value, '')}" for part in parts))


def ordered_term(name: str, value: float) -> str:
    """Terms of one name sort as their values do, so one keyword field serves every range."""
    return f"{name} {min(value, 1e15):026.9f}"


def shared_units(parts: Sequence[Measure]) -> tuple[Measure, ...]:
    """In `24 x 8 in` and `24 in x 8`, the one unit is that of both numbers."""
    said = [part for part in parts if part.unit]
    if not said or len(said) == len(parts):
        return tuple(parts)
    return tuple(part if part.unit else part._replace(unit=said[-1].unit, meant=said[-1].meant) for part in parts)


def skeleton(spelling: str) -> list[str]:
    """The words that a standard tokenizer makes of a spelling."""
    return _WORD.findall(spelling.lower())


def shadow(words: Sequence[str]) -> str:
    """What is left to match where `in` is a stop word: `2 in.` is a mere 2."""
    return " ".join(words).removesuffix(" in")


def may_be_bare(spelling: str) -> bool:
    """Whether its unit is a mark or a stop word, so that `2"` or `2 To` would match any 2."""
    return all(word.isdecimal() or word in ("a", "to") for word in skeleton(spelling))
