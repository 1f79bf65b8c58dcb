"""Keeps a file's records on disk, so that it is parsed once and memory does not grow with it."""

from collections.abc import Iterable, Iterator

import msgspec

from purport.ingest.rows import MAX_COLUMNS, Record, Refused
from purport.ingest.scratch import Scratch


class Spool(Scratch):
    def __init__(self, records: Iterable[Record | Refused]) -> None:
        super().__init__("(line, fields, reason)")
        self.names: dict[str, None] = {}  # of the records' own fields, in order
        self.total = self.db.executemany("INSERT INTO scratch VALUES (?, ?, ?)", map(self._stored, records)).rowcount

    def _stored(self, record: Record | Refused) -> tuple[int, bytes | None, str | None]:
        if isinstance(record, Refused):
            return record.line, None, record.reason
        if len(self.names) <= MAX_COLUMNS:
            self.names.update(dict.fromkeys(record.fields))
        return record.line, msgspec.json.encode(record.fields), None

    def __iter__(self) -> Iterator[Record | Refused]:
        for line, fields, reason in self.db.execute("SELECT * FROM scratch ORDER BY rowid"):
            yield Refused(line, reason) if reason else Record(line, msgspec.json.decode(fields))

    def records(self) -> Iterator[Record]:
        return (record for record in self if isinstance(record, Record))
