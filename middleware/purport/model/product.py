"""A product's texts, tokenised once for everything that reads them."""

from dataclasses import dataclass

from purport.model.json import Json
from purport.model.roles import Role
from purport.model.text import Text


@dataclass(frozen=True, slots=True)
class Passage:
    field: str  # a source path
    role: Role
    text: Text


@dataclass(frozen=True, slots=True)
class Product:
    id: str
    source: Json
    passages: tuple[Passage, ...]
    index: str | None = None  # with `seq_no`, the stored revision that was read
    seq_no: int | None = None
    labels: tuple[tuple[Role, str, str], ...] = ()  # its types and people: each a role, a field and a value
