"""What is stored, or what it describes, changes or breaks under a running proxy."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from purport.embed.encoder import DEFAULT_MODEL, Encoder
from purport.embed.model import find_model
from purport.engine.state import StateStore, state_index
from purport.index import refresh
from purport.index.attach import attach
from purport.index.choices import Choices
from purport.index.rules import import_rules
from purport.index.surveyor import survey_here
from purport.ingest.rules.read import read_rules
from purport.learn.store import publish
from purport.library import catalogues
from purport.model.learned import Learned, Level, Mix, Tree
from support.managed import load
from support.proxy import eventually
from support.shop import PRODUCTS, TEXT, UNREWRITTEN, WITHIN_LIMIT, create_shop, in_process, search


@pytest.fixture
def name(index_name, monkeypatch):
    """An index's name, with a state of its own, so that no other proxy mends it."""
    monkeypatch.setenv("PURPORT_STATE_INDEX", f"{index_name}-state")
    for seconds in ("POLL_SECONDS", "CHECK_SECONDS", "MODEL_RETRY_SECONDS"):
        monkeypatch.setattr(catalogues, seconds, 0.1)
    monkeypatch.setattr(refresh, "survey_in_child", survey_here)  # a child takes seconds to start
    return index_name


def found(proxy, name, text=TEXT):
    reply = proxy("POST", f"/{name}/_search", search(text))
    assert reply.status == 200
    return set(reply.ids)


def damage(client, kind, name):
    body = {"kind": kind, "name": name, "format": 1, "revision": "damaged", "parts": 1, "data": "AAAA"}
    client.index(index=state_index(), id=f"{kind}:{name}", body=body, refresh=True)


def test_a_missing_model_costs_only_the_vectors_until_it_is_back(client, cluster_url, name, tmp_path, monkeypatch):
    (folder := tmp_path / "own").mkdir()
    for file in find_model(DEFAULT_MODEL).tokenizer.parent.iterdir():
        (folder / file.name).symlink_to(file.resolve())
    load(client, name, tmp_path, [{"id": id, **one} for id, one in PRODUCTS.items()], Choices(model=str(folder)))
    monkeypatch.setattr(catalogues, "load_encoder", cache(Encoder))
    folder.rename(tmp_path / "away")
    with in_process(cluster_url) as proxy:
        assert (found(proxy, name), found(proxy, name, "lighting")) == (WITHIN_LIMIT, set())
        (tmp_path / "away").rename(folder)
        eventually(lambda: found(proxy, name, "lighting") == {"lamp"})


@pytest.mark.parametrize("kind", ["profile", "rules", "learned"])
def test_a_damaged_value_leaves_the_one_before_in_force(client, cluster_url, name, kind, caplog):
    create_shop(client, name)
    attach(client, name)
    with in_process(cluster_url) as proxy:
        damage(client, kind, name)
        eventually(lambda: found(proxy, name) == WITHIN_LIMIT and f"The stored {kind} of" in caplog.text)
        assert found(proxy, name) == WITHIN_LIMIT


def test_a_profile_that_is_damaged_at_the_start_is_built_again(client, cluster_url, name):
    create_shop(client, name)
    attach(client, name)
    damage(client, "profile", name)
    with in_process(cluster_url) as proxy:
        assert found(proxy, name) == UNREWRITTEN
        eventually(lambda: found(proxy, name) == WITHIN_LIMIT)


def test_a_value_that_cannot_be_used_holds_up_no_other_index(client, cluster_url, name):
    for index in (f"{name}-a", f"{name}-b"):
        create_shop(client, index)
        attach(client, index)
    StateStore(client).put("learned", f"{name}-a", Learned(tree=Tree(("x",), b"?", 1, b"?", b"?", b"?", b"?", b"?")))
    with in_process(cluster_url) as proxy:
        assert (found(proxy, f"{name}-a"), found(proxy, f"{name}-b")) == (WITHIN_LIMIT, WITHIN_LIMIT)


@pytest.mark.parametrize(
    "price",
    [{"type": "keyword"}, {"properties": {"amount": {"type": "float"}}}],
    ids=["a keyword", "an object"],
)
def test_a_mapping_that_changes_fails_no_search_and_is_followed(client, cluster_url, name, price):
    create_shop(client, f"{name}-1")
    client.indices.put_alias(index=f"{name}-1", name=name)
    attach(client, name)
    client.indices.create(index=f"{name}-2", body={"mappings": {"properties": {"price": price}}})
    for id, product in PRODUCTS.items():
        amount = {"amount": product["price"]} if "properties" in price else str(product["price"])
        client.index(index=f"{name}-2", id=id, body=product | {"price": amount}, refresh=True)
    with in_process(cluster_url) as proxy:
        assert found(proxy, name, "desk or lamp under $125") == {"south", "lamp"}
        moves = [{"remove": {"index": f"{name}-1", "alias": name}}, {"add": {"index": f"{name}-2", "alias": name}}]
        client.indices.update_aliases(body={"actions": moves})
        eventually(lambda: found(proxy, name, "desk or lamp under $125") == {"south", "lamp"})


def test_no_search_fails_under_load_while_rules_profiles_and_models_are_swapped(proxy, client, index_name):
    def first(text):
        return proxy("POST", f"/{index_name}/_search", search(text)).ids[:1]

    def shop():
        replies = Counter()
        while not done.is_set():
            reply = proxy("POST", f"/{index_name}/_search", search())
            replies[reply.status, reply.header("x-purport"), reply.status == 200 and frozenset(reply.ids)] += 1
        return replies

    create_shop(client, index_name)
    attach(client, index_name)
    eventually(lambda: all(found(proxy, index_name) == WITHIN_LIMIT for _ in range(20)))
    done = threading.Event()
    with ThreadPoolExecutor() as pool:
        shoppers = [pool.submit(shop) for _ in range(3)]
        try:
            for word, popular in [("quux", "south"), ("zorble", "cheap")]:
                import_rules(client, index_name, read_rules(f"replace: {word} => desk", "rules.txt"))
                attach(client, index_name)
                publish(client, index_name, Learned(popular=(Level(1, (popular,)),), mix=Mix(popularity=5)))
                eventually(lambda word=word, popular=popular: first(word) == [popular])
        finally:
            done.set()
    assert {reply for shopper in shoppers for reply in shopper.result()} == {
        (200, "rewritten", frozenset(WITHIN_LIMIT))
    }
