"""Readings that stay among the words that are searched."""

from dataclasses import dataclass
from typing import ClassVar

from purport.model.roles import Role


@dataclass(frozen=True, slots=True)
class Name:
    kind: ClassVar[str] = "name"
    roles: tuple[Role, ...]  # brand, author or category
    name: str

    def __str__(self) -> str:
        return f"{self.roles[0]}: {self.name}"


@dataclass(frozen=True, slots=True)
class Colour:
    kind: ClassVar[str] = "colour"
    name: str
    shades: tuple[tuple[str, float], ...]  # the catalogue's names for colours like it, with their likeness from 0 to 1
    of: str | None = None  # a part that it modifies, as in `with white collar`; None for the product itself
    is_foreign: bool = False  # typed in a language other than English

    def __str__(self) -> str:
        return f"{self.name} {self.of}" if self.of else f"colour: {self.name}"
