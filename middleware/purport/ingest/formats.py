"""Opens a catalogue file, and tells its format from its first bytes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from purport.ingest.delimited import delimited_records
from purport.ingest.documents import json_records
from purport.ingest.feed import feed_records
from purport.ingest.files import open_unpacked
from purport.ingest.rows import FileFault, Record, Refused

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TABLES = {".csv", ".tsv"}


class Contents(NamedTuple):
    records: Iterator[Record | Refused]
    has_types: bool = False  # the format tells text from numbers


@contextmanager
def open_catalogue(path: Path, notes: list[str]) -> Iterator[Contents]:
    with open_unpacked(path) as file:
        yield _contents(path, file, notes)


def _contents(path: Path, file: BinaryIO, notes: list[str]) -> Contents:
    start = file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    file.seek(0)
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    if start.startswith(_OLD_EXCEL):
        raise FileFault("this is an old or password-protected Excel file. Save it as .xlsx, with no password.")
    if start.startswith(_ZIP):
        from purport.ingest.workbook import workbook_records  # openpyxl is slow to import

        return Contents(workbook_records(file, path.stat().st_size, notes))
    if start.startswith(b"<"):
        return Contents(feed_records(file))
    text = io.TextIOWrapper(file, encoding="utf-8-sig")
    by_line = bool(suffixes & {".jsonl", ".ndjson"})
    if by_line or ".json" in suffixes or start.startswith(b"{") or (start.startswith(b"[") and not suffixes & _TABLES):
        return Contents(json_records(text, by_line), has_types=True)
    return Contents(delimited_records(text, notes))
