"""Opens a user's file, gzipped or not, and names it in whatever goes wrong."""

import gzip
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from purport.ingest.rows import FileFault, refuse_expansion
from purport.model.errors import PurportError

_GZIP = b"\x1f\x8b"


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
def open_unpacked(path: Path) -> Iterator[BinaryIO]:
    with path.open("rb") as raw:
        if not raw.seekable():
            raise FileFault("this is a pipe. Save its contents to a file first.")
        if raw.peek().startswith(_GZIP):
            with _Gzip(path) as unpacked:
                yield cast(BinaryIO, unpacked)
        else:
            yield raw
