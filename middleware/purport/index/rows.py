"""A first look at every row of a catalogue file, before the cluster is touched."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from purport.index.enrich import site_fields
from purport.index.fields import FieldTypes
from purport.index.user import User
from purport.ingest.read import CatalogueFile, Refused, Row
from purport.ingest.scratch import Scratch
from purport.model.json import Json

_SAMPLE = 1000


@dataclass(frozen=True, slots=True)
class Duplicate:
    line: int
    id: str
    replaced_by: int  # the line of the later row, which is the one that counts


class CheckedRows:
    def __init__(self, file: CatalogueFile, user: User) -> None:
        for note in file.notes:
            user.notice(note)
        self._file = file
        self._left_out: set[int] = set()
        self._ids = Scratch("(id TEXT PRIMARY KEY, position INT, line INT) WITHOUT ROWID")
        self.types = FieldTypes()
        self.sample: list[Json] = []
        self.refused: list[Refused] = []
        self.duplicates: list[Duplicate] = []
        chance = random.Random(0)
        seen = 0
        for position, row in enumerate(self._rows()):
            if position % 1000 == 0:
                user.progress("Checking", position, file.total)
            if isinstance(row, Refused):
                self.refused.append(row)
                continue
            self._note_id(position, row)
            self.types.add(row.source)
            seen += 1
            if len(self.sample) < _SAMPLE:
                self.sample.append(row.source)
            elif (place := chance.randrange(seen)) < _SAMPLE:
                self.sample[place] = row.source
        self.total = seen - len(self.duplicates)

    def _note_id(self, position: int, row: Row) -> None:
        if earlier := self._ids.db.execute("SELECT position, line FROM scratch WHERE id = ?", [row.id]).fetchone():
            self._left_out.add(earlier[0])
            self.duplicates.append(Duplicate(earlier[1], row.id, row.line))
        self._ids.db.execute("REPLACE INTO scratch VALUES (?, ?, ?)", [row.id, position, row.line])

    def _rows(self) -> Iterator[Row | Refused]:
        for row in self._file.rows():
            yield row if isinstance(row, Refused) else replace(row, source=site_fields(row.source))

    def __iter__(self) -> Iterator[Row]:
        """The rows to load."""
        for position, row in enumerate(self._rows()):
            if isinstance(row, Row) and position not in self._left_out:
                yield row
