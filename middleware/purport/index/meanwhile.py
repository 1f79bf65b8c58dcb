"""What is written to an index while a load builds its successor, and what the load leaves out."""

from collections.abc import Iterable
from typing import Any

import msgspec
from opensearchpy import OpenSearch, helpers

from purport.engine.state import StateStore
from purport.index.bulk import Action, address, batched, fetch, reason, same_version, send
from purport.index.enrich import Enricher
from purport.index.ledger import Ledger, last_seq_nos
from purport.index.versions import Version
from purport.ingest.scratch import Scratch
from purport.model.json import Json
from purport.model.profile import FACTS

_DROPPED = "dropped"


def rebased(row: Json, before: Json, after: Json) -> Json:
    """The row, with each field that differs between `before` and `after` as the latter has it."""
    kept = {key: value for key, value in row.items() if key in after or key not in before}
    for key, value in after.items():
        if key not in before or before[key] != value:
            sides: list[Any] = [row.get(key), before.get(key), value]
            kept[key] = rebased(*sides) if all(isinstance(side, dict) for side in sides) else value
    return kept


class Meanwhile:
    """It remembers each product as it was at the start, so that a write of one field keeps the file's other fields."""

    def __init__(self, client: OpenSearch, old: Version) -> None:
        self._client = client
        self._old = old.index
        client.indices.refresh(index=old.index)
        self._ledger = Ledger(client, old, since=last_seq_nos(client, old))
        self._ledger.update()
        self._seen = Scratch("(address PRIMARY KEY, source)")
        self._remember(helpers.scan(client, index=old.index, size=2000, _source_excludes=FACTS))
        self._dropped: set[str] = set()
        self.carried = 0

    def _remember(self, documents: Iterable[Json]) -> None:
        encode = msgspec.json.encode
        rows = ((encode(address(each)), encode(each.get("_source", {}))) for each in documents)
        self._seen.db.executemany("REPLACE INTO scratch VALUES (?, ?)", rows)

    def _forget(self, where: Json) -> Json:
        """The product as it was last seen."""
        key = [msgspec.json.encode(where)]
        found = self._seen.db.execute("SELECT source FROM scratch WHERE address = ?", key).fetchone()
        self._seen.db.execute("DELETE FROM scratch WHERE address = ?", key)
        return msgspec.json.decode(found[0], type=Json) if found else {}

    def note_dropped(self, new: str) -> None:
        """For when the file's rows are all in the new index."""
        addresses = (msgspec.json.decode(key) for (key,) in self._seen.db.execute("SELECT address FROM scratch"))
        for some in batched(addresses, 2000):
            found = fetch(self._client, new, some, _source=False)
            self._dropped.update(where["_id"] for where, copy in zip(some, found, strict=True) if copy is None)

    def carry_over(self, new: str, enricher: Enricher) -> list[str]:
        """Repeat in the new index the writes and deletes since the last call. Returns why any was refused."""
        self._ledger.update()
        refused = []
        for some in batched(self._ledger.take_deleted()):
            refused += self._carry(some, new, enricher)
        for some in batched(where for where, _ in self._ledger.take_changed()):
            refused += self._carry(some, new, enricher)
        self._client.indices.refresh(index=new)
        StateStore(self._client).put(_DROPPED, new, self._dropped)
        return [f"{new} refused product {item['_id']!r}, written during the load: {reason(item)}" for item in refused]

    def _carry(self, addresses: list[Json], new: str, enricher: Enricher) -> list[Json]:
        client = self._client
        unrouted = [{"_id": where["_id"]} for where in addresses]  # where a file's rows are
        originals = fetch(client, self._old, addresses, _source_excludes=FACTS)
        copies, rows = (fetch(client, new, places, _source_excludes=FACTS) for places in (addresses, unrouted))
        stale: list[Action] = []
        writes: list[Action] = []
        for where, original, copy, row in zip(addresses, originals, copies, rows, strict=True):
            before, held = self._forget(where), copy or row
            self._dropped.discard(where["_id"])
            if held:  # even if it is written again, since a version cannot go down
                stale.append(({"delete": address(held)}, None))
            if original:
                after = original.get("_source", {})
                document = rebased(held["_source"], before, after) if held else dict(after)
                writes.append((same_version(original), document))
        documents = [(line["index"]["_id"], document) for line, document in writes if document is not None]
        sights = enricher.gallery.look(documents)
        for id, document in documents:
            document[FACTS] = enricher.facts(id, document, sights)
        self._remember(filter(None, originals))
        enricher.add_vectors([document for _, document in writes if document])
        self.carried += len(addresses)
        return send(client, new, stale) + send(client, new, writes, pipeline="_none")


def dropped_by(client: OpenSearch, index: str) -> frozenset[str] | None:
    """A rollback brings these back, but none that was deleted after the load."""
    return StateStore(client).get(_DROPPED, index, frozenset[str])


def forget_dropped(client: OpenSearch, index: str) -> None:
    StateStore(client).delete(_DROPPED, index)
