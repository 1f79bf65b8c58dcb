"""Forgetting an index, and with the last one all that purport keeps in the cluster."""

from collections.abc import Container

from opensearchpy import OpenSearch

from purport.engine.state import StateStore, state_index
from purport.model.learned import KIND, KIND_BEFORE


def keepsakes(client: OpenSearch, name: str) -> list[str]:
    """What `detach` could delete that no later attach can bring back. The logs are shared, so they go with the last."""
    stored = StateStore(client).revisions()
    is_last = not any(kind == "profile" and other != name for kind, other in stored)
    return ["rules"] * (("rules", name) in stored) + ["logs"] * (is_last and bool(_logs(client)))


def detach(client: OpenSearch, name: str, keepsakes: Container[str] = ()) -> bool:
    """Whether it was attached. With the last index goes the index that holds purport's state."""
    store = StateStore(client)
    was_attached = store.delete("profile", name)
    for kind in (
        "attachment",
        "examples",
        KIND,
        KIND_BEFORE,
        *(["rules", "rules-text"] if "rules" in keepsakes else []),
    ):
        store.delete(kind, name)
    for index in [*(_logs(client) if "logs" in keepsakes else []), *([] if store.revisions() else [store.index])]:
        client.indices.delete(index=index, ignore=404)
    return was_attached


def _logs(client: OpenSearch) -> list[str]:
    return list(client.indices.get_settings(index=f"{state_index()}-log*", expand_wildcards="all"))
