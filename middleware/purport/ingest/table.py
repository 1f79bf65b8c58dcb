"""From the rows of a sheet or a delimited file to records: finds the header and names each cell."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from purport.ingest.cells import LONGEST_CELL, read_amount
from purport.ingest.names import hints, listed, words
from purport.ingest.rows import FileFault, Record, Refused
from purport.model.json import Json

SAMPLE_ROWS = 50  # the header is looked for among this many
_WORDS_IN_A_NAME = 4
_UNIT = re.compile(r"[(\[][^\d()\[\]]{0,12}[)\]]")


class Cells(NamedTuple):
    line: int
    values: Sequence[Any]  # tidied; "" where empty


class Header(NamedTuple):
    known: int  # how many of its names are in the lexicon
    line: int
    names: Sequence[str]


def tidy(text: str) -> str:
    if "\0" in text:
        text = text.replace("\0", "")
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).strip()


def find_header(sample: Sequence[Cells]) -> Header | None:
    """The first row that is wide enough and holds no numbers, unless a later one clearly has more known names."""
    widths = sorted(_filled(row) for row in sample if _filled(row))
    found: Header | None = None
    for row in sample:
        cells = [value for value in row.values if value != ""]
        known = sum(map(_is_known, cells))
        is_wide = bool(cells) and len(cells) * 2 > widths[len(widths) // 2]
        if known < 2 and any(map(_is_number, cells)):
            if found and found.known > 1:
                break
        elif (is_wide or known > 1) and (not found or known > max(1, found.known)):
            found = Header(known, row.line, [str(value) for value in row.values])
    return found


def _is_known(cell: Any) -> bool:
    """A name such as `Regular price` or `Weight (kg)`, where `Model car` and `Size 4` are values."""
    name = words(cell.partition("(")[0]) if isinstance(cell, str) else []
    return 0 < len(name) <= _WORDS_IN_A_NAME and bool(hints(name[-1]) or "".join(name) in listed("keys"))


def need_header(header: Header | None, sample: Sequence[Cells], notes: list[str]) -> Header:
    first = next((row for row in sample if _filled(row)), None)
    if first is None:
        raise FileFault("the file is empty.")
    if header is None or (header.line > first.line and not header.known):
        raise FileFault("no row names the columns. Add a first row such as: id,title,price", first.line)
    if header.line > first.line:
        notes.append(f"line {header.line}: read as the names of the columns, leaving out what stands above it.")
    return header


def table_records(rows: Iterable[Cells | Refused], header: Header, notes: list[str]) -> Iterator[Record | Refused]:
    names = _field_names(header.names)
    body = (row for row in rows if row.line > header.line and (isinstance(row, Refused) or _filled(row)))
    for place, (row, following) in enumerate(pairwise(_and_end(body))):
        if isinstance(row, Refused):
            yield row
        elif row is None or row.values == header.names:
            continue
        elif (place == 0 and _is_units(row)) or (following is None and _is_total(row)):
            notes.append(f"line {row.line}: left out, as a row of {'totals' if _is_total(row) else 'units'}.")
        else:
            yield Record(row.line, _named(names, row.values))


def add_field(fields: Json, name: str, value: Any) -> None:
    """A name that comes again, with another value, makes a list."""
    held = fields.setdefault(name, value)
    if isinstance(held, list):
        held.append(value)
    elif held is not value and held != value:
        fields[name] = [held, value]


def _field_names(written: Sequence[str]) -> list[str]:
    """As written, but for what the cluster refuses: `_id`, a dot at either end, and `price.1` beside `price`."""
    names = [" ".join(name.split()).strip(".") for name in written]
    taken = set(names)
    names = [name.replace(".", " ") if name.partition(".")[0] in taken else name for name in names]
    return [("document id" if "id" in taken else "id") if name == "_id" else name for name in names]


def _and_end(rows: Iterable[Cells | Refused]) -> Iterator[Cells | Refused | None]:
    yield from rows
    yield None


def _named(names: Sequence[str], values: Sequence[Any]) -> Json:
    fields: Json = dict(zip(names, values, strict=False))
    if len(fields) == len(values) and "" not in fields and "" not in values:
        return fields
    fields = {}
    for place, value in enumerate(values):
        if value != "":
            add_field(fields, (place < len(names) and names[place]) or f"column {place + 1}", value)
    return fields


def _filled(row: Cells) -> int:
    return len(row.values) - row.values.count("")


def _is_number(value: Any) -> bool:
    return not isinstance(value, str) or (len(value) <= LONGEST_CELL and read_amount(value) is not None)


def _is_units(row: Cells) -> bool:
    return all(_UNIT.fullmatch(str(value)) for value in row.values if value != "")


def _is_total(row: Cells) -> bool:
    label, *sums = (value for value in row.values if value != "")
    return str(label).lower().rstrip(":") in listed("totals") and all(map(_is_number, sums))
