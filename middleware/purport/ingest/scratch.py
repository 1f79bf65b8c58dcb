"""Tables on disk, for what would make memory grow with a file."""

import sqlite3
import weakref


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
