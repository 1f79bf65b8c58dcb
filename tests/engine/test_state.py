import pytest

from purport.engine import state
from purport.engine.state import DamagedState, NewerState, StateChanged, StateStore


@pytest.fixture
def store(client, index_name):
    return StateStore(client, index_name)


def test_a_value_in_parts_comes_back_whole_and_leaves_nothing_behind(store, client, monkeypatch):
    monkeypatch.setattr(state, "PART_BYTES", 200)
    assert (store.get("words", "a", list[int]), store.revisions()) == (None, {})
    store.put("words", "a", list(range(300)))
    first = store.revisions()["words", "a"]
    store.put("words", "a", list(range(400)))
    assert store.get("words", "a", list[int]) == list(range(400))
    with pytest.raises(StateChanged):
        store.put("words", "a", [], replacing=first)
    assert store.delete("words", "a")
    client.indices.refresh(index=store.index)
    assert client.count(index=store.index)["count"] == 0


def test_damaged_and_newer_values_are_refused(store, client):
    store.put("words", "a", [1])
    client.update(index=store.index, id="words:a", body={"doc": {"data": "AAAA"}})
    with pytest.raises(DamagedState):
        store.get("words", "a", list[int])
    client.update(index=store.index, id="words:a", body={"doc": {"format": 99}})
    with pytest.raises(NewerState, match="Upgrade purport"):
        store.get("words", "a", list[int])
    with pytest.raises(NewerState):
        store.put("words", "a", [2])


def test_a_lease_has_one_holder_until_it_runs_out(store):
    assert store.lease("job", "one", 60)
    assert not store.lease("job", "two", 60)
    assert store.lease("job", "one", -1)
    assert store.lease("job", "two", 60)
