"""SKUs, models, part numbers and barcodes."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class Code:
    kind: ClassVar[str] = "code"
    key: str  # letters and digits only, in lower case; a barcode has no leading zeros
    required: bool = False  # products without it are left out, unless that leaves nothing
    typed: str = ""
    spellings: tuple[str, ...] = ()  # as the catalogue writes it
    longer: tuple[str, ...] = ()  # codes that add letters to these digits, as K6400 does to 6400
    products: int = 0  # how many products are known to have it

    def __str__(self) -> str:
        return (self.typed or self.key).upper()


@dataclass(frozen=True, slots=True)
class CodeSpellings:
    """How the catalogue writes each code, in eight bytes a spelling. `understand/code_table.py` has the layout."""

    entries: bytes = b""
    layouts: tuple[str, ...] = ()
