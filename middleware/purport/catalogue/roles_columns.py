"""Each source field of a catalogue, with all that is known about it: its name, its type and a sample of its values."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from purport.catalogue.product import values_at
from purport.catalogue.roles_names import Names, Term
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.model.schema import DATE_TYPES, KEYWORD_TYPES, TEXT_TYPES, Field, Schema

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?")


@dataclass(frozen=True, slots=True)
class Column:
    path: str
    terms: list[Term]
    fields: list[Field]  # those that index it, its own first; none for a file
    values: list[Any]  # without empty ones
    row: tuple[str, str] | None = None  # for one of a product's nested attributes, the term that picks it

    @property
    def meanings(self) -> list[str]:
        return [term.meaning for term in self.terms]

    @property
    def type(self) -> str | None:
        return self.fields[0].type if self.fields else None

    @property
    def nested_path(self) -> str | None:
        return self.fields[0].nested_path if self.fields else None

    @property
    def is_date(self) -> bool:
        return self.type in DATE_TYPES or (bool(self.values) and self.mostly(_ISO_DATE.fullmatch))

    @property
    def is_string(self) -> bool:
        if self.fields:
            return any(field.type in TEXT_TYPES | KEYWORD_TYPES for field in self.fields)
        return any(isinstance(value, str) for value in self.values)

    def mostly(self, test: Callable[[str], object]) -> bool:
        return sum(bool(test(str(value))) for value in self.values) >= 0.9 * len(self.values)

    def means(self, *meanings: str) -> bool:
        return any(term.meaning in meanings for term in self.terms)

    def numbers(self) -> list[float]:
        """Its values, if nearly all of them are numbers."""
        numbers = [number for value in self.values if (number := as_number(value)) is not None]
        return numbers if len(numbers) >= 0.9 * len(self.values) else []


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def filled(source: Json, path: str) -> list[Any]:
    return [value for value in values_at(source, path) if not isinstance(value, dict) and str(value).strip()]


def read_columns(schema: Schema | None, samples: Sequence[Json], names: Names) -> list[Column]:
    values: dict[str, list[Any]] = {}
    for sample in samples:
        for path, value in _leaves(sample, ""):
            values.setdefault(path, []).append(value)
    fields: dict[str, list[Field]] = {path: [] for path in values} if schema is None else {}
    for field in sorted((schema or {}).values(), key=lambda field: field.name != field.source):
        fields.setdefault(field.source, []).append(field)
    return [
        Column(path, names.read(path), indexed, values.get(path, []))
        for path, indexed in fields.items()
        if path.partition(".")[0] != FACTS
    ]


def _leaves(node: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from _leaves(value, f"{path}.{key}" if path else key)
    elif isinstance(node, list):
        for item in node:
            yield from _leaves(item, path)
    elif node is not None and str(node).strip():
        yield path, node
