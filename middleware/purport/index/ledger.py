"""What has changed in an index since it was last looked at.

Every write gives a document a new, higher sequence number in its shard, and a delete takes one away. So a range of
sequence numbers with the same count and sum as before holds no change, and the few changes in a large index are found
by narrowing ranges, with no need to list it again.
"""

import sqlite3
from collections.abc import Iterator, Sequence

from opensearchpy import OpenSearch, helpers

from purport.index.bulk import BATCH, address, batched
from purport.index.versions import Version
from purport.model.errors import PurportError
from purport.model.json import Json

_FAN_OUT = 32
_RANGES_PER_REQUEST = 256
_SCHEMA = """
    CREATE TABLE docs (
        id TEXT, routing TEXT, shard INT, seq_no INT, is_changed INT, is_new INT DEFAULT 1, is_deleted INT DEFAULT 0,
        UNIQUE (id, routing)
    );
    CREATE INDEX by_seq_no ON docs (shard, seq_no);
    CREATE INDEX changed ON docs (is_changed) WHERE is_changed = 1;
    CREATE INDEX deleted ON docs (is_deleted) WHERE is_deleted = 1;
"""
_IN_RANGE = "shard = :shard AND seq_no >= :start AND seq_no < :start + :width"
_UPSERT = """
    INSERT INTO docs (id, routing, shard, seq_no, is_changed) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE
    SET is_deleted = 0, is_changed = is_changed OR seq_no != excluded.seq_no, seq_no = excluded.seq_no
"""


def last_seq_nos(client: OpenSearch, version: Version) -> tuple[int, ...]:
    """For each shard, the highest among the documents that a search can see."""
    body = {"size": 0, "aggs": {"last": {"max": {"field": "_seq_no"}}}}
    found = (_search(client, version.index, shard, body)["last"]["value"] for shard in version.shards)
    return tuple(-1 if value is None else int(value) for value in found)


def _search(client: OpenSearch, index: str, shard: int, body: Json) -> Json:
    reply = client.search(index=index, body=body, preference=f"_shards:{shard}", allow_partial_search_results=False)
    aggregations: Json = reply["aggregations"]
    return aggregations


def _within(starts: list[int], width: int) -> Json:
    return {"bool": {"should": [{"range": {"_seq_no": {"gte": start, "lt": start + width}}} for start in starts]}}


def _address(id: str, routing: str) -> Json:
    return address({"_id": id, "_routing": routing})


class Ledger:
    """At first every document counts as changed, or only those after `since`, a sequence number for each shard."""

    def __init__(self, client: OpenSearch, version: Version, since: Sequence[int] | None = None) -> None:
        self._client = client
        self._version = version
        self._since = since or [-1] * len(version.shards)
        self._db = sqlite3.connect("")  # a temporary file, so that memory stays flat
        self._db.executescript(_SCHEMA)

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM docs").fetchone()[0])

    def __contains__(self, where: Json) -> bool:
        key = (where["_id"], where.get("routing", ""))
        return self._db.execute("SELECT 1 FROM docs WHERE id = ? AND routing = ?", key).fetchone() is not None

    def update(self) -> None:
        index = self._version.index
        if self._client.indices.refresh(index=index)["_shards"]["failed"]:
            raise PurportError(f"Some shards of {index} could not be refreshed. Check the cluster's health.")
        for shard, last in enumerate(last_seq_nos(self._client, self._version)):
            known = self._db.execute("SELECT max(seq_no) FROM docs WHERE shard = ?", [shard]).fetchone()[0] or 0
            width = _FAN_OUT
            while width <= max(last, known):
                width *= _FAN_OUT
            self._narrow(shard, [0], width)

    def _narrow(self, shard: int, starts: list[int], width: int) -> None:
        for some in batched(starts, _RANGES_PER_REQUEST):
            if width == _FAN_OUT:
                self._list(shard, some, width)
                continue
            stored, known = self._stored_sums(shard, some, width), self._known_sums(shard, some, width)
            self._narrow(shard, sorted({start for start, _, _ in stored ^ known}), width // _FAN_OUT)

    def _stored_sums(self, shard: int, starts: list[int], width: int) -> set[tuple[int, int, int]]:
        parts = {
            "histogram": {"field": "_seq_no", "interval": width // _FAN_OUT, "min_doc_count": 1},
            "aggs": {"sum": {"sum": {"field": "_seq_no"}}},
        }
        body = {"size": 0, "query": _within(starts, width), "aggs": {"parts": parts}}
        buckets = _search(self._client, self._version.index, shard, body)["parts"]["buckets"]
        return {(int(bucket["key"]), bucket["doc_count"], int(bucket["sum"]["value"])) for bucket in buckets}

    def _known_sums(self, shard: int, starts: list[int], width: int) -> set[tuple[int, int, int]]:
        query = f"SELECT seq_no / :part * :part, count(*), sum(seq_no) FROM docs WHERE {_IN_RANGE} GROUP BY 1"
        ranges = ({"shard": shard, "start": start, "width": width, "part": width // _FAN_OUT} for start in starts)
        return {row for each in ranges for row in self._db.execute(query, each)}

    def _list(self, shard: int, starts: list[int], width: int) -> None:
        ranges = [{"shard": shard, "start": start, "width": width} for start in starts]
        self._db.executemany(f"UPDATE docs SET is_deleted = 1 WHERE {_IN_RANGE}", ranges)
        body = {"query": _within(starts, width), "_source": False, "seq_no_primary_term": True}
        hits = helpers.scan(self._client, body, index=self._version.index, size=2000, preference=f"_shards:{shard}")
        since = self._since[shard]
        rows = ((hit["_id"], hit.get("_routing", ""), shard, hit["_seq_no"], hit["_seq_no"] > since) for hit in hits)
        self._db.executemany(_UPSERT, rows)

    def take_deleted(self) -> list[Json]:
        rows = self._db.execute("SELECT id, routing FROM docs WHERE is_deleted = 1").fetchall()
        self._db.execute("DELETE FROM docs WHERE is_deleted = 1")
        return [_address(*row) for row in rows]

    def count_changed(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM docs WHERE is_changed = 1").fetchone()[0])

    def take_changed(self) -> Iterator[tuple[Json, bool]]:
        """Each changed document's address, and whether it is taken for the first time."""
        query = f"SELECT rowid, id, routing, is_new FROM docs WHERE is_changed = 1 LIMIT {BATCH}"
        while rows := self._db.execute(query).fetchall():
            self._db.executemany(
                "UPDATE docs SET is_changed = 0, is_new = 0 WHERE rowid = ?", [row[:1] for row in rows]
            )
            yield from ((_address(id, routing), bool(is_new)) for _, id, routing, is_new in rows)
