"""Sending many documents, while the next ones are being read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

import msgspec
from opensearchpy import OpenSearch, helpers

from purport.model.errors import PurportError
from purport.model.json import Json

BATCH = 500
_WORKERS = 2  # one embeds while the other waits for the cluster
_MAX_BYTES = 8 * 2**20  # under the smallest request limit of the hosted services

Action = tuple[Json, Json | None]  # a bulk action line and its document
T = TypeVar("T")
R = TypeVar("R")


def batched(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def overlapped(work: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """Like `map`, in threads. Only a few batches are read ahead, so memory stays flat."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        running: deque[Future[R]] = deque()
        for batch in batches:
            running.append(pool.submit(work, batch))
            if len(running) > _WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def send(client: OpenSearch, index: str, actions: Iterable[Action], retries: int = 8, **params: Any) -> list[Json]:
    """The reply to each item that was refused. Items that meet a 429 are sent again, with back-off."""
    lines = ((line, None if source is None else msgspec.json.encode(source).decode()) for line, source in actions)
    failures = helpers.streaming_bulk(
        client,
        lines,
        chunk_size=2 * BATCH,
        max_chunk_bytes=_MAX_BYTES,
        expand_action_callback=lambda pair: pair,
        raise_on_error=False,
        yield_ok=False,
        max_retries=retries,
        initial_backoff=1,
        max_backoff=30,
        index=index,
        filter_path="items.*._id,items.*.status,items.*.error",
        **params,
    )
    return [item for _, failure in failures for item in failure.values() if "error" in item]


def reason(item: Json) -> str:
    error = item["error"]
    return ": ".join(filter(None, [error.get("reason"), error.get("caused_by", {}).get("reason")]))


def address(hit: Json) -> Json:
    """What names a stored document in a bulk action or a multi-get."""
    return {"_id": hit["_id"]} | ({"routing": hit["_routing"]} if hit.get("_routing") else {})


def same_version(document: Json) -> Json:
    """The action that writes a document again without using up a version number, which may be the site's own."""
    return {"index": {**address(document), "version": document["_version"], "version_type": "external_gte"}}


def fetch(client: OpenSearch, index: str, addresses: list[Json], **params: Any) -> list[Json | None]:
    """Each document as it is this instant, refreshed or not; None where there is none."""
    docs = client.mget(index=index, body={"docs": addresses}, **params)["docs"] if addresses else []
    for doc in docs:
        if "error" in doc:
            raise PurportError(f"Could not read product {doc['_id']!r} from {index}: {reason(doc)}")
    return [doc if doc["found"] else None for doc in docs]


def addresses_in(client: OpenSearch, index: str) -> Iterator[Json]:
    return map(address, helpers.scan(client, {"_source": False}, index=index, size=2000))
