"""A catalogue file, as products that are ready to index."""

from collections.abc import Iterator
from pathlib import Path

from purport.ingest.columns import BadValue, Formats
from purport.ingest.files import reading
from purport.ingest.formats import open_catalogue
from purport.ingest.keys import Ids, key_column
from purport.ingest.names import squeezed
from purport.ingest.rows import FileFault, Refused, Row
from purport.ingest.spool import Spool
from purport.ingest.survey import Survey
from purport.ingest.variants import with_whole_variants

__all__ = ["CatalogueFile", "Refused", "Row", "read_catalogue"]


class CatalogueFile:
    """Reads the whole file at once, onto disk, so that a fault in it is raised before anything is indexed."""

    def __init__(
        self, path: Path, *, decimal: str | None = None, dates: str | None = None, id_column: str | None = None
    ) -> None:
        self.path = path = Path(path)
        self.notes: list[str] = []  # what the user should know, though no product was refused for it
        with reading(path):
            with open_catalogue(path, self.notes) as (records, has_types):
                spool = Spool(records)
            if not spool.total:
                raise FileFault("the file holds no products.")
            self._spool = spool if has_types else with_whole_variants(spool, self.notes)
            self._survey = Survey(has_types)
            for line, fields in self._spool.records():
                self._survey.see(fields, line)
            self._survey.settle(Formats(decimal, dates), self.notes)
            self.id_column = key_column(self._spool, id_column)
        self._needs_id = id_column is not None or squeezed(self.id_column or "") == "id"
        self.total: int = self._spool.total  # of what `rows` yields
        self.currency = self._survey.currency

    def rows(self) -> Iterator[Row | Refused]:
        ids = Ids(self.id_column, self._needs_id)
        for record in self._spool:
            if isinstance(record, Refused):
                yield record
                continue
            try:
                source = self._survey.convert(record.fields)
                yield Row(record.line, ids.of(source), source)
            except BadValue as error:
                yield Refused(record.line, str(error))


def read_catalogue(path: Path) -> Iterator[Row | Refused]:
    return CatalogueFile(path).rows()
