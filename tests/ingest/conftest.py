import pytest

from purport.ingest.read import CatalogueFile, Refused, Row


class Read:
    def __init__(self, path, **options):
        self.file = CatalogueFile(path, **options)
        everything = list(self.file.rows())
        assert len(everything) == self.file.total
        self.rows = [row for row in everything if isinstance(row, Row)]
        self.refused = {row.line: row.reason for row in everything if isinstance(row, Refused)}
        self.sources = [row.source for row in self.rows]
        self.by_id = {row.id: row.source for row in self.rows}

    def column(self, name):
        return [source.get(name) for source in self.sources]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads a path, or text or bytes saved under `name`."""
    folder = tmp_path_factory.mktemp("catalogues")

    def read(content, name="shop.csv", **options):
        if not isinstance(content, str | bytes):
            return Read(content, **options)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(folder / name, **options)

    return read
