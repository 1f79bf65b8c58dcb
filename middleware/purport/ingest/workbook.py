"""Excel workbooks (xlsx)."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import islice
from types import SimpleNamespace
from typing import IO, Any, BinaryIO

from defusedxml.ElementTree import iterparse
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

from purport.ingest.cells import currency_of
from purport.ingest.rows import FileFault, Record, Refused, refuse_expansion
from purport.ingest.scratch import Shelf
from purport.ingest.table import SAMPLE_ROWS, Cells, find_header, need_header, table_records, tidy

_LAST_ROW = 2**20
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s?([^"\s]{1,3})\s?"|(?<!\[)([$€£¥₹])')
# openpyxl lets through whatever a damaged part makes its parsers raise.
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError, RuntimeError)


def _elements(source: IO[bytes], parent: str, tag: str) -> Iterator[Any]:
    """Each element with this tag, which is dropped from its parent once it has been used."""
    holder = None
    for event, node in iterparse(source, ("start", "end")):
        if event == "start":
            holder = node if node.tag.endswith(parent) else holder
        elif holder is not None and node.tag.endswith(tag):
            yield node
            holder.clear()


class _Workbook(ExcelReader):
    """Streams texts and rows, of which even openpyxl's read-only mode keeps a part in memory."""

    def __init__(self, file: BinaryIO, packed: int) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        refuse_expansion(sum(part.file_size for part in self.archive.infolist()), packed)
        self._texts = Shelf()
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
            self.read_manifest()
            self.read_workbook()
            apply_stylesheet(self.archive, self.wb)
            self.sheets: dict[str, str] = {  # the visible ones: each one's part, by its title
                sheet.name: link.target
                for sheet, link in self.parser.find_sheets()
                if sheet.state == "visible" and link.target in self.valid_files and "chartsheet" not in link.Type
            }
        if (part := self.package.find(SHARED_STRINGS)) is not None:  # type: ignore[no-untyped-call]
            with self.archive.open(part.PartName[1:]) as source:
                for place, item in enumerate(_elements(source, "}sst", "}si")):
                    self._texts.put(place, Text.from_tree(item).content)  # type: ignore[union-attr]

    def rows(self, title: str) -> Iterator[Cells]:
        book: Any = self.wb
        sheet: Any = SimpleNamespace(parent=book)  # all that a cell needs to find its number format
        texts: Any = self._texts
        with self.archive.open(self.sheets[title]) as source:
            parser = WorkSheetParser(source, texts, True, book.epoch, book._date_formats, book._timedelta_formats)
            for node in _elements(source, "}sheetData", "}row"):
                number, cells = parser.parse_row(node)
                parser.row_dimensions.clear()
                if number > _LAST_ROW:
                    raise FileFault(f"a sheet can have at most {_LAST_ROW:,} rows. Save it as CSV.")
                values = {cell["column"]: _value(ReadOnlyCell(sheet, **cell)) for cell in cells}
                if any(value != "" for value in values.values()):
                    yield Cells(number, [values.get(column, "") for column in range(1, max(values) + 1)])


def workbook_records(file: BinaryIO, packed: int, notes: list[str]) -> Iterator[Record | Refused]:
    """From the visible sheet whose header has the most known names. `packed` is the file's size."""
    try:
        workbook = _Workbook(file, packed)
        sheets = workbook.sheets
        samples = {sheet: list(islice(workbook.rows(sheet), SAMPLE_ROWS)) for sheet in sheets}
        headers = {sheet: find_header(sample) for sheet, sample in samples.items()}
        known = {sheet: header.known if header else -1 for sheet, header in headers.items()}
        best = max(sheets, key=known.__getitem__)
        others = [sheet for sheet in sheets if sheet != best and known[sheet] > 1]
        notes += [f"only the sheet {best!r} was read, not {title!r}." for title in others]
        yield from table_records(workbook.rows(best), need_header(headers[best], samples[best], notes), notes)
    except _DAMAGE as error:
        raise FileFault(f"this is not a workbook that can be read ({error}). Save it as .xlsx or CSV.") from None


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
