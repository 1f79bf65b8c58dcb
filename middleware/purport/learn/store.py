"""The published model, and the one before it."""

from contextlib import suppress

from opensearchpy import OpenSearch

from purport.engine.state import DamagedState, StateStore
from purport.model.errors import PurportError
from purport.model.learned import KIND, KIND_BEFORE, Learned


def publish(client: OpenSearch, name: str, learned: Learned) -> None:
    store = StateStore(client)
    with suppress(DamagedState):
        if live := store.get(KIND, name, Learned):
            store.put(KIND_BEFORE, name, live)
    store.put(KIND, name, learned)


def roll_back(client: OpenSearch, name: str) -> bool:
    """Whether an earlier model is live now, and not the untrained ranking."""
    store, earlier = StateStore(client), None
    if store.revision(KIND, name) is None:
        raise PurportError(f"Nothing has been learned for {name!r}, so there is nothing to roll back.")
    with suppress(DamagedState):
        store.get(KIND, name, Learned)  # refuses a newer purport's model, which is not ours to delete
    with suppress(DamagedState):
        earlier = store.get(KIND_BEFORE, name, Learned)
    if earlier:
        store.put(KIND, name, earlier)
    else:
        store.delete(KIND, name)
    store.delete(KIND_BEFORE, name)
    return earlier is not None
