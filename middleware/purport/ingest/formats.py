"""Opens a catalogue file, and tells its format from its first bytes."""

import gzip
import io
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from purport.ingest.delimited import delimited_records
from purport.ingest.documents import json_records
from purport.ingest.feed import feed_records
from purport.ingest.rows import FileFault, Record, Refused, refuse_expansion
from purport.model.errors import PurportError

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TABLES = {".csv", ".tsv"}


class Contents(NamedTuple):
    records: Iterator[Record | Refused]
    has_types: bool = False  # the format tells text from numbers


class _Gzip(gzip.GzipFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._packed = path.stat().st_size

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))

    def _checked(self, data: Any) -> bytes:
        refuse_expansion(self.tell(), self._packed)
        return bytes(data)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong with a user's file into a message that names it."""
    try:
        yield
    except FileFault as fault:
        raise PurportError(f"{path}{f':{fault.line}' if fault.line else ''}: {fault}") from None
    except UnicodeDecodeError:
        raise PurportError(f'{path}: the file is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise PurportError(f"{path}: the gzip file is damaged or cut short ({error}). Copy it again.") from None
    except sqlite3.OperationalError as error:
        raise PurportError(
            f"{path}: no temporary copy could be made ({error}). Set TMPDIR to a folder with room."
        ) from None
    except OSError as error:
        raise PurportError(f"{path}: {error.strerror or error}.") from None


@contextmanager
def open_catalogue(path: Path, notes: list[str]) -> Iterator[Contents]:
    with open_unpacked(path) as file:
        yield _contents(path, file, notes)


@contextmanager
def open_unpacked(path: Path) -> Iterator[BinaryIO]:
    with path.open("rb") as raw:
        if not raw.seekable():
            raise FileFault("this is a pipe. Save its contents to a file first.")
        if raw.peek().startswith(_GZIP):
            with _Gzip(path) as unpacked:
                yield cast(BinaryIO, unpacked)
        else:
            yield raw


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
