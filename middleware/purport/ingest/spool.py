"""Keeps a file's records on disk, so that it is parsed once and memory does not grow with it."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator

import msgspec

from purport.ingest.rows import MAX_COLUMNS, Record, Refused


class Scratch:
    """A private SQLite database in the temporary folder, gone when this object or the process is."""

    def __init__(self, table: str) -> None:
        self.db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self.db.close)
        self.db.execute("PRAGMA journal_mode = OFF")
        self.db.execute(f"CREATE TABLE scratch {table}")


class Shelf(Scratch):
    """Texts by key, the first one put being kept."""

    def __init__(self) -> None:
        super().__init__("(key PRIMARY KEY, value)")

    def put(self, key: str | int, value: str | bytes = "") -> bool:
        """Whether the key is new."""
        return self.db.execute("INSERT OR IGNORE INTO scratch VALUES (?, ?)", (key, value)).rowcount == 1

    def __getitem__(self, key: str | int) -> str | bytes | None:
        found = self.db.execute("SELECT value FROM scratch WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None


class Tally(Scratch):
    def __init__(self) -> None:
        super().__init__("(key PRIMARY KEY, count)")

    def count(self, key: str) -> int:
        """How many times the key has come, this one included."""
        self.db.execute("INSERT INTO scratch VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET count = count + 1", (key,))
        return int(self.db.execute("SELECT count FROM scratch WHERE key = ?", (key,)).fetchone()[0])


class Piles(Scratch):
    """Several values for each key."""

    def __init__(self) -> None:
        super().__init__("(key, value)")
        self.db.execute("CREATE INDEX by_key ON scratch (key)")

    def add(self, key: str, value: bytes) -> None:
        self.db.execute("INSERT INTO scratch VALUES (?, ?)", (key, value))

    def take(self, key: str) -> list[bytes]:
        """Removes the key's values, and gives them in the order in which they came."""
        taken = self.db.execute("SELECT value FROM scratch WHERE key = ? ORDER BY rowid", (key,)).fetchall()
        self.db.execute("DELETE FROM scratch WHERE key = ?", (key,))
        return [value for (value,) in taken]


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
