"""Dimensions and quantities."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, NamedTuple


class Unit(NamedTuple):
    label: str
    dimension: str
    family: str  # units between which sellers convert exactly, as inches and feet, named after the one it counts in
    factor: float  # in the family's unit
    base: float  # in the dimension's unit


class Measure(NamedTuple):
    """One number of a size."""

    value: float
    unit: Unit | None = None  # None: left unsaid
    axis: str | None = None
    meant: Unit | None = None  # the unit that is often typed as this one, as inches are as `'`

    def __str__(self) -> str:
        number = f"{self.value:.4f}".rstrip("0").rstrip(".")
        whole, part = divmod(Fraction(self.value), 1)
        if 1 < part.denominator <= 64 and (self.unit is None or self.unit.label == "in"):
            number = f"{whole}-{part}" if whole else str(part)
        return " ".join(filter(None, (number, self.unit and self.unit.label))) + (
            f" ({self.axis})" if self.axis else ""
        )


@dataclass(frozen=True, slots=True)
class Bound:
    """A range in the dimension's unit."""

    dimension: str
    axis: str | None
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Size:
    kind: ClassVar[str] = "size"
    label: str
    parts: tuple[Measure, ...] = ()
    typed: str = ""
    products: int = 0  # how many products are known to have it
    bound: Bound | None = None

    @property
    def is_bound(self) -> bool:
        """`at least 8 ft wide` filters; `8 ft` ranks."""
        return self.bound is not None

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True, slots=True)
class WrittenUnit:
    unit: Unit
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SizeSpellings:
    """How the catalogue writes each quantity. Lists are joined by tabs, which takes a third of the memory."""

    terms: dict[str, str] = field(default_factory=dict)  # the number of products, then the spellings
    rivals: dict[str, str] = field(default_factory=dict)  # for a spelling's shadow, other sizes' words that hold it
    values: dict[str, list[float]] = field(default_factory=dict)  # each family's, in order
    units: tuple[WrittenUnit, ...] = ()
    axes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # For `3m`, the products in which it is a name; for `3m tape`, those with that stem, less those of that size.
    names: dict[str, int] = field(default_factory=dict)

    def products(self, term: str) -> int:
        return int(self.terms.get(term, "0").partition("\t")[0])

    def families(self, dimension: str) -> dict[str, float]:
        """Those that the catalogue uses, each with its unit in the dimension's."""
        units = (written.unit for written in self.units)
        return {unit.family: unit.base / unit.factor for unit in units if unit.dimension == dimension}

    def spellings(self, term: str) -> list[str]:
        return self.terms.get(term, "").split("\t")[1:]
