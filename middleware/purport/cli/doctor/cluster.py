"""Checks of the cluster, and of what purport may do in it."""

import uuid
from collections.abc import Iterator
from contextlib import suppress

from opensearchpy import AuthorizationException, ConflictError, NotFoundError, OpenSearch, RequestError

from purport.cli.doctor.finding import Finding
from purport.engine.capabilities import detect
from purport.engine.state import StateStore, state_index
from purport.model.errors import PurportError

ENGINES = {"opensearch": "OpenSearch", "elasticsearch": "Elasticsearch"}
_IMPOSSIBLE_INDEX = {"mappings": {"properties": {"field": {"type": "no-such-type"}}}}


def connection(client: OpenSearch, url: str) -> Iterator[Finding]:
    try:
        dialect = detect(client)
        with suppress(AuthorizationException):
            client.search(index=f"{state_index()}-none*", size=0)["hits"]
    except (NotFoundError, KeyError, TypeError, ValueError):
        raise PurportError(f"{url} is neither OpenSearch nor Elasticsearch. Check --upstream.") from None
    major, minor = dialect.version
    yield Finding("connection", "ok", f"{ENGINES[dialect.engine]} {major}.{minor} at {url}.")
    if dialect.has_knn:
        yield Finding("k-NN", "ok", "The cluster searches vectors.")
    else:
        fix = "To search by meaning and by picture, install the k-NN plugin on every node."
        yield Finding("k-NN", "note", "The cluster does not search vectors. All else works.", fix)


def health(client: OpenSearch) -> Iterator[Finding]:
    with suppress(AuthorizationException, NotFoundError):  # purport needs no right to monitor
        if client.cluster.health()["status"] == "red":
            fix = "GET /_cluster/allocation/explain says why."
            yield Finding("health", "warning", "The cluster is red: some shards are missing.", fix)


def rights(client: OpenSearch) -> Iterator[Finding]:
    """The cluster checks rights first, so a write that is bound to fail shows whether a real one would be let in."""
    state = state_index()
    StateStore(client).revisions()
    with suppress(RequestError):
        client.indices.create(index=f"{state}-log-{uuid.uuid4().hex}", body=_IMPOSSIBLE_INDEX)
    with suppress(RequestError, ConflictError):
        if client.indices.exists(index=state):
            client.index(index=state, id=uuid.uuid4().hex, body={}, if_seq_no=0, if_primary_term=1)
        else:
            client.indices.create(index=state, body=_IMPOSSIBLE_INDEX)
    yield Finding("rights", "ok", f"purport may keep its state and logs in {state}*.")


def pause(client: OpenSearch) -> Iterator[Finding]:
    if StateStore(client).revision("switch", "paused"):
        yield Finding("pause", "warning", "Rewriting is paused in every proxy.", "Run `purport resume`.")
