"""What reading a catalogue file gives, and the limits on it."""

from dataclasses import dataclass
from typing import NamedTuple

from purport.model.errors import PurportError
from purport.model.json import Json

MAX_ROW_CHARS = 4 * 2**20
MAX_DEPTH = 20  # the cluster's own limit on a mapping
MAX_COLUMNS = 5000
MAX_EXPANSION = 300
_FREELY_UNPACKED = 64 * 2**20
TOO_LONG = f"the row is longer than {MAX_ROW_CHARS:,} characters"
TOO_DEEP = f"the row is nested more than {MAX_DEPTH} deep"


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the product starts in the file; in a workbook, its row
    id: str
    source: Json


@dataclass(frozen=True, slots=True)
class Refused:
    line: int
    reason: str


class Record(NamedTuple):
    """A product as the file has it, before its values are typed."""

    line: int
    fields: Json


class FileFault(PurportError):
    """A fault that stops the whole file. Whoever opened the file adds its name."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def refuse_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(_FREELY_UNPACKED, MAX_EXPANSION * packed):
        raise FileFault(f"the file unpacks to over {MAX_EXPANSION} times its size. Unpack it, or save it as CSV.")
