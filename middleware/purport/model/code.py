"""SKUs, models, part numbers and barcodes."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class Code:
    kind: ClassVar[str] = "code"
    key: str  # letters and digits only, in lower case
    required: bool = False  # products without it are left out, unless that leaves nothing

    def __str__(self) -> str:
        return self.key.upper()


@dataclass(frozen=True, slots=True)
class CodeSpellings:
    """How the catalogue writes each code."""
