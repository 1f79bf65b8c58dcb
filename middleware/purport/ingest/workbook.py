"""Excel workbooks (xlsx)."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import islice
from typing import Any, BinaryIO

from defusedxml.ElementTree import iterparse
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS

from purport.ingest.cells import currency_of
from purport.ingest.rows import FileFault, Record, Refused, refuse_expansion
from purport.ingest.spool import Shelf
from purport.ingest.table import SAMPLE_ROWS, Cells, find_header, need_header, table_records, tidy

_LAST_ROW = 2**20
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s?([^"\s]{1,3})\s?"|(?<!\[)([$€£¥₹])')
# openpyxl lets through whatever a damaged part makes its parsers raise.
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError, RuntimeError)


class _Reader(ExcelReader):
    """Keeps the workbook's texts on disk, where openpyxl would hold them all in memory."""

    def read_strings(self) -> None:
        self.shared_strings = texts = Shelf()  # type: ignore[assignment]
        if (part := self.package.find(SHARED_STRINGS)) is None:  # type: ignore[no-untyped-call]
            return
        with self.archive.open(part.PartName[1:]) as source:
            events = iterparse(source, ("start", "end"))
            _, root = next(events)
            items = (node for event, node in events if event == "end" and node.tag.endswith("}si"))
            for place, item in enumerate(items):
                texts.put(place, Text.from_tree(item).content)  # type: ignore[union-attr]
                root.clear()


def workbook_records(file: BinaryIO, packed: int, notes: list[str]) -> Iterator[Record | Refused]:
    """From the visible sheet whose header has the most known names. `packed` is the file's size."""
    try:
        sheets = _sheets(file, packed)
        samples = {sheet: list(islice(_rows(sheet), SAMPLE_ROWS)) for sheet in sheets}
        headers = {sheet: find_header(sample) for sheet, sample in samples.items()}
        known = {sheet: header.known if header else -1 for sheet, header in headers.items()}
        best = max(sheets, key=known.__getitem__)
        others = [sheet.title for sheet in sheets if sheet is not best and known[sheet] > 1]
        notes += [f"only the sheet {best.title!r} was read, not {title!r}." for title in others]
        yield from table_records(_rows(best), need_header(headers[best], samples[best], notes), notes)
    except _DAMAGE as error:
        raise FileFault(f"this is not a workbook that can be read ({error}). Save it as .xlsx or CSV.") from None


def _sheets(file: BinaryIO, packed: int) -> list[Any]:
    reader = _Reader(file, read_only=True, data_only=True, keep_links=False)
    refuse_expansion(sum(part.file_size for part in reader.archive.infolist()), packed)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
        reader.read()
    return [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # many writers state a wrong size
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise FileFault(f"a sheet can have at most {_LAST_ROW:,} rows. Save it as CSV.")
        values = [_value(cell) for cell in cells]
        if values.count("") < len(values):
            yield Cells(number, values)


def _value(cell: Any) -> Any:
    """As the sheet shows it, where the format adds leading zeros or a currency."""
    value = cell.value
    if value is None or isinstance(value, str):
        return tidy(unescape(value or ""))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if not isinstance(value, int | float):
        return value.isoformat() if isinstance(value, date | time) else str(value)
    pattern = cell.number_format
    if isinstance(value, int) and len(pattern) > 1 and not pattern.strip("0"):
        return str(value).zfill(len(pattern))
    if (shown := _CURRENCY.search(pattern)) and currency_of(sign := shown[shown.lastindex or 0]):
        return f"{value:.6f} {sign}"
    return value
