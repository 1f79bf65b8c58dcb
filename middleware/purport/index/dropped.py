"""The products that a load leaves out. A rollback brings these back, but none that was deleted after the load."""

from opensearchpy import OpenSearch

from purport.engine.state import StateStore
from purport.index.bulk import addresses_in, batched, fetch
from purport.index.ledger import last_seq_nos
from purport.index.versions import Version

_KIND = "dropped"


class Dropped:
    def __init__(self, client: OpenSearch, old: Version, new: str) -> None:
        self._client = client
        self._old = old
        self._new = new
        self._ids: set[str] = set()
        self._seen_up_to = -1

    def note(self) -> None:
        """A second call looks only at what was written since the first."""
        client, index = self._client, self._old.index
        client.indices.refresh(index=index)
        unseen = {"range": {"_seq_no": {"gt": self._seen_up_to}}}
        self._seen_up_to = min(last_seq_nos(client, self._old))
        for some in batched(addresses_in(client, index, unseen), 2000):
            found = fetch(client, self._new, some, _source=False)
            self._ids.update(where["_id"] for where, copy in zip(some, found, strict=True) if copy is None)
        StateStore(client).put(_KIND, self._new, self._ids)


def dropped_by(client: OpenSearch, index: str) -> frozenset[str] | None:
    return StateStore(client).get(_KIND, index, frozenset[str])


def forget_dropped(client: OpenSearch, index: str) -> None:
    StateStore(client).delete(_KIND, index)
