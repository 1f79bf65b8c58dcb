"""A catalogue file, as products that are ready to index."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

import msgspec

from purport.ingest.rows import Refused, Row

__all__ = ["CatalogueFile", "Refused", "Row", "read_catalogue"]


class CatalogueFile:
    def __init__(
        self, path: Path, *, decimal: str | None = None, dates: str | None = None, id_column: str | None = None
    ) -> None:
        self.path = path
        self.currency: str | None = None
        self.total = sum(1 for _ in self.rows())

    def rows(self) -> Iterator[Row | Refused]:
        with (gzip.open if self.path.suffix == ".gz" else open)(
            self.path, "rt", encoding="utf-8-sig", newline=""
        ) as file:
            records = csv.DictReader(file) if ".csv" in self.path.suffixes else map(msgspec.json.decode, file)
            for line, source in enumerate(records, 1):
                yield Row(line, str(source.get("id", line)), source)


def read_catalogue(path: Path) -> Iterator[Row | Refused]:
    return CatalogueFile(path).rows()
