"""What reading a catalogue file gives."""

from dataclasses import dataclass

from purport.model.json import Json


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the product starts in the file; in a workbook, its row
    id: str
    source: Json


@dataclass(frozen=True, slots=True)
class Refused:
    line: int
    reason: str
