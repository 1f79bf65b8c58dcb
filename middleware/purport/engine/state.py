"""What purport remembers, kept in a hidden index so that every proxy sees the same and a restart loses nothing."""

import base64
import os
import time
import uuid
import zlib
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import msgspec
from opensearchpy import ConflictError, NotFoundError, OpenSearch, RequestError, TransportError

from purport.model.errors import PurportError
from purport.model.json import Json

T = TypeVar("T")

FORMATS: dict[str, int] = {}  # the kinds whose format version is no longer 1
# A worker answers nothing while it decodes a part, and small hosted clusters refuse a request of over 10 MiB.
PART_BYTES = 2**19
SHARD_START_SECONDS = 1
_INDEX_BODY = {
    "settings": {"index.hidden": True, "number_of_shards": 1, "auto_expand_replicas": "0-1"},
    "mappings": {"dynamic": False, "properties": {key: {"type": "keyword"} for key in ("kind", "name", "revision")}},
}


class DamagedState(PurportError):
    """A stored value that cannot be read, and can be written again."""


class NewerState(PurportError):
    """A value stored by a later purport, which this one must neither read nor overwrite."""


class StateChanged(PurportError):
    """Somebody else wrote or deleted the value first."""


def state_index() -> str:
    return os.environ.get("PURPORT_STATE_INDEX", "purport-state")


class StateStore:
    """A value is a head document, which holds its first part, and further parts that are written before the head.

    So a reader sees the old value or the new one, whole.
    """

    def __init__(self, client: OpenSearch, index: str | None = None) -> None:
        self._client = client
        self.index = index or state_index()

    def put(self, kind: str, name: str, value: object, replacing: str | None = None) -> None:
        """With `replacing`, raises `StateChanged` unless that revision is still the stored one ("" for none)."""
        self._create_index()
        old = self._document(f"{kind}:{name}", with_data=False)
        if old:
            _refuse_newer(old["_source"])
        changed = StateChanged(f"The {kind} of {name!r} was changed by another process. Try again.")
        if replacing is not None and (old["_source"].get("revision", "") if old else "") != replacing:
            raise changed
        packed = zlib.compress(msgspec.msgpack.encode(value), 3)
        starts = range(0, len(packed), PART_BYTES)
        first, *rest = (base64.b64encode(packed[start : start + PART_BYTES]).decode() for start in starts)
        head = {"kind": kind, "name": name, "format": _format(kind), "revision": uuid.uuid4().hex, "parts": len(starts)}
        for part, data in zip(_part_ids(head), rest, strict=True):
            self._client.index(index=self.index, id=part, body={"data": data})
        unchanged = _if_unchanged(old) if replacing is not None else {}
        try:
            self._client.index(
                index=self.index, id=f"{kind}:{name}", body={**head, "data": first}, refresh=True, **unchanged
            )
        except ConflictError:
            self._delete_parts(head)
            raise changed from None
        if old:
            self._delete_parts(old["_source"])

    def get(self, kind: str, name: str, type: type[T]) -> T | None:
        """None if nothing is stored. Raises `DamagedState` or `NewerState`."""
        document = self._document(f"{kind}:{name}")
        if document is None:
            return None
        head = document["_source"]
        _refuse_newer(head)
        try:
            parts = [document, *(self._document(part) for part in _part_ids(head))]
            if None in parts and self.revision(kind, name) != head["revision"]:
                return self.get(kind, name, type)
            packed = b"".join(base64.b64decode(part["_source"]["data"]) for part in parts if part)
            return msgspec.msgpack.decode(zlib.decompress(packed), type=type)
        except (KeyError, TypeError, ValueError, zlib.error, msgspec.DecodeError) as error:
            raise DamagedState(
                f"The stored {kind} of {name!r} is damaged ({error}). Run the command that made it again."
            ) from error

    def delete(self, kind: str, name: str) -> bool:
        """Whether there was such a value."""
        old = self._document(f"{kind}:{name}", with_data=False)
        if old:
            self._client.delete(index=self.index, id=old["_id"], refresh=True, ignore=404)
            self._delete_parts(old["_source"])
        return old is not None

    def revision(self, kind: str, name: str) -> str | None:
        document = self._document(f"{kind}:{name}", with_data=False)
        return document["_source"].get("revision") if document else None

    def revisions(self) -> dict[tuple[str, str], str]:
        """For each stored kind and name, a token that changes with every `put`. One small request."""
        keys = ["kind", "name", "revision"]
        body = {
            "size": 10_000,
            "query": {"bool": {"filter": [{"exists": {"field": key}} for key in keys]}},
            "stored_fields": "_none_",
            "docvalue_fields": keys,
        }
        try:
            # A partial answer would read as "everything was detached".
            reply = self._client.search(index=self.index, body=body, allow_partial_search_results=False)
        except NotFoundError:
            return {}
        rows = (hit["fields"] for hit in reply["hits"]["hits"])
        return {(row["kind"][0], row["name"][0]): row["revision"][0] for row in rows}

    def lease(self, name: str, holder: str, seconds: float) -> bool:
        """Takes or renews a lease. False while another holder's is running."""
        old = self._document(f"lease:{name}")
        if old and old["_source"].get("holder") != holder and old["_source"].get("until", 0) > time.time():
            return False
        if old is None:
            self._create_index()
        body = {"format": _format("lease"), "holder": holder, "until": time.time() + seconds}
        try:
            self._client.index(index=self.index, id=f"lease:{name}", body=body, **_if_unchanged(old))
        except ConflictError:
            return False
        return True

    def _document(self, id: str, with_data: bool = True) -> Json | None:
        excludes = None if with_data else "data"
        get = partial(self._client.get, index=self.index, id=id, _source_excludes=excludes)
        try:
            document: Json = get(ignore=404)
        except TransportError as error:
            if error.status_code != 503:
                raise
            time.sleep(SHARD_START_SECONDS)  # another process may have just made the index
            document = get(ignore=404)
        return document if document.get("found") else None

    def _delete_parts(self, head: Json) -> None:
        with suppress(KeyError, TypeError):  # a damaged head must still be replaceable
            for part in _part_ids(head):
                self._client.delete(index=self.index, id=part, ignore=404)

    def _create_index(self) -> None:
        if self._client.indices.exists(index=self.index):
            return
        try:
            self._client.indices.create(index=self.index, body=_INDEX_BODY)
        except RequestError as error:
            if error.error != "resource_already_exists_exception":
                raise


def _format(kind: str) -> int:
    return FORMATS.get(kind, 1)


def _refuse_newer(head: Json) -> None:
    kind, stored = head.get("kind", ""), head.get("format")
    if isinstance(stored, int) and stored > _format(kind):
        raise NewerState(
            f"The {kind} of {head.get('name')!r} was stored by a newer purport (format {stored}; this one reads "
            f"format {_format(kind)}). Upgrade purport."
        )


def _part_ids(head: Json) -> list[str]:
    return [f"part:{head['revision']}:{number}" for number in range(1, head["parts"])]


def _if_unchanged(document: Json | None) -> dict[str, Any]:
    if document is None:
        return {"op_type": "create"}
    return {"if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}
