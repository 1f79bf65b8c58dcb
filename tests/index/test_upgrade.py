import json
import random
from dataclasses import replace

import pytest
from click.testing import CliRunner
from opensearchpy import helpers

from purport.cli.main import main
from purport.index.choices import Choices
from purport.index.lease import Lease, claims
from purport.index.ledger import Ledger
from purport.index.profiles import load_profile
from purport.index.rollback import roll_back
from purport.index.status import Coverage, index_status
from purport.index.sync import sync_index
from purport.index.upgrade import plan_upgrade, upgrade_index
from purport.index.user import User
from purport.index.versions import Versions
from purport.model.errors import PurportError
from purport.model.roles import Overrides
from support.managed import AGREEING, NO_VECTORS, documents, found, kill_at, load, plain_index, products
from support.proxy import eventually, running_proxy
from support.traffic import Traffic

STEPS = [
    "Comparing",
    "Copying",
    "Profiling",
    "Catching up",
    "Blocking writes",
    "Last catch-up",
    "Cloning",
    "Swapping",
    "Tidying",
]
SITE = {
    "settings": {
        "number_of_shards": 2,
        "refresh_interval": "7s",
        "analysis": {"analyzer": {"backwards": {"tokenizer": "standard", "filter": ["lowercase", "reverse"]}}},
    },
    "mappings": {
        "_routing": {"required": True},
        "_meta": {"owner": "site"},
        "properties": {"title": {"type": "text", "analyzer": "backwards"}, "shop": {"type": "keyword"}},
    },
}


def plan(client, name, choices=NO_VECTORS):
    return plan_upgrade(client, Versions(client, name), choices, User())


def test_killed_at_each_step_under_traffic_it_loses_nothing(cluster_url, client, index_name):
    plain_index(client, index_name, products(200), settings={"number_of_shards": 2})
    with (
        running_proxy(cluster_url) as proxy,
        Traffic(index_name, [proxy.url, cluster_url], proxy.url, {"match": {"title": "oak"}}, 200, 0.04) as traffic,
    ):
        for step in STEPS:
            kill_at(step, upgrade_index, cluster_url, index_name, NO_VECTORS)
            eventually(lambda: index_name not in claims(client))
            assert not Versions(client, index_name).current.is_blocked, step
        assert not upgrade_index(client, index_name, NO_VECTORS).reindexed
        assert load_profile(client, index_name).managed
        kill_at("Swapping", roll_back, cluster_url, index_name)
        roll_back(client, index_name)
    assert traffic.damage(client) == ([], [])
    assert traffic.failed_searches == []
    assert {url for url, _ in traffic.refused} == {cluster_url}, "only a direct writer may meet the block"
    assert min(traffic.counts.values()) > 20
    assert len(Versions(client, index_name).own) == 2, "every run resumed the same build"
    assert not load_profile(client, index_name).managed
    assert "purport" not in client.get(index=index_name, id="0")["_source"]


def test_the_sites_mapping_routing_aliases_and_versions_are_kept(client, index_name):
    original, tenant = f"{index_name}_v1", f"{index_name}_tenant"
    rows = [
        row | {"shop": "ab"[n % 2], "_routing": "ab"[n % 2], "_version": 50, "_version_type": "external"}
        for n, row in enumerate(products(6))
    ]
    aliases = {index_name: {"is_write_index": True}, tenant: {"filter": {"term": {"shop": "a"}}, "routing": "a"}}
    plain_index(client, original, rows, **SITE, aliases=aliases)
    before, stored = Versions(client, index_name).current, documents(client, index_name)
    assert plan(client, index_name).needs_reindex

    upgrade_index(client, index_name, NO_VECTORS)

    after = Versions(client, index_name).current
    assert (after.aliases, after.mappings["_meta"]["owner"]) == (before.aliases, "site")
    assert after.settings["index.refresh_interval"] == "7s" and "index.gc_deletes" not in after.settings
    assert documents(client, index_name) == stored
    assert found(client, tenant, {"term": {"title": "kao"}}) == {"0", "2", "4"}
    assert client.get(index=index_name, id="1", routing="b")["_version"] == 50
    assert plan(client, index_name).changes == []

    client.index(
        index=index_name, id="1", routing="b", body={"title": "Elm", "shop": "b"}, version=51, version_type="external"
    )
    assert sync_index(client, index_name).corrected == 1
    client.index(
        index=index_name, id="1", routing="b", body={"title": "Ash", "shop": "b"}, version=52, version_type="external"
    )
    roll_back(client, index_name)
    assert Versions(client, index_name).current.index == original
    restored = client.get(index=index_name, id="1", routing="b")
    assert (restored["_source"], restored["_version"]) == ({"title": "Ash", "shop": "b"}, 52)
    client.delete(index=index_name, id="1", routing="b")


def test_the_printed_mapping_can_be_applied_by_hand(cluster_url, client, index_name):
    plain_index(client, f"{index_name}_v1", products(2))
    printed = CliRunner().invoke(
        main, ["index", "mapping", f"{index_name}_v1", "--no-vectors", "--upstream", cluster_url]
    )
    plain_index(client, f"{index_name}-purport-1", products(2), **json.loads(printed.stdout), aliases={index_name: {}})
    assert sync_index(client, index_name).corrected == 2
    assert load_profile(client, index_name).managed and plan(client, index_name).changes == []


def test_a_new_mapping_reindexes_without_embedding_and_new_roles_need_no_reindex(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(3, note="Fine"), Choices())
    assert plan(client, index_name, Choices()).changes == []
    cents = Choices(overrides=Overrides(price_scale=100))
    assert not upgrade_index(client, index_name, cents).reindexed
    assert client.get(index=index_name, id="0")["_source"]["purport"]["price"] == [0.1]
    remapped = Choices(mapping={"mappings": {"properties": {"note": {"type": "keyword"}}}})
    assert [change.name for change in plan(client, index_name, remapped).changes if change.part == "field"] == ["note"]
    report = upgrade_index(client, index_name, remapped)
    assert (report.reindexed, report.embedded) == (True, 0)
    assert found(client, index_name, {"term": {"note": "Fine"}}) == {"0", "1", "2"}
    assert not plan(client, index_name, remapped).needs_reindex


def test_a_product_that_does_not_fit_stops_the_upgrade(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(2, note="Fine"))
    with pytest.raises(PurportError, match="refused product"):
        upgrade_index(
            client, index_name, replace(NO_VECTORS, mapping={"mappings": {"properties": {"note": {"type": "long"}}}})
        )
    assert [each.state for each in index_status(client, index_name).versions] == ["serving", "unfinished"]
    client.index(index=index_name, id="still", body={"title": "Writable"})


@pytest.mark.parametrize(
    ("mappings", "user", "message"),
    [
        ({}, User(), "--yes"),
        ({"_source": {"excludes": ["cost"]}}, AGREEING, "would lose them"),
        ({"properties": {"purport": {"type": "text"}}}, AGREEING, "Rename it"),
    ],
)
def test_what_is_unsafe_is_refused(client, index_name, mappings, user, message):
    plain_index(client, index_name, products(1), mappings=mappings)
    with pytest.raises(PurportError, match=message):
        upgrade_index(client, index_name, NO_VECTORS, user)
    assert Versions(client, index_name).own == []


def test_one_command_at_a_time(client, index_name, tmp_path, monkeypatch):
    monkeypatch.setattr("purport.index.lease._RENEWAL", 0.1)
    with Lease(client, index_name, "upgrade"), pytest.raises(PurportError, match="index upgrade` is running"):
        load(client, index_name, tmp_path, products(1))


def test_status_sees_what_sync_corrects(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(4))
    client.update(index=index_name, id="0", body={"script": "ctx._source.price = 999"})
    client.update(index=index_name, id="1", body={"doc": {"unread": 1}})
    client.index(index=index_name, id="new", body={"title": "Pine bed"}, refresh=True)
    assert index_status(client, index_name).coverage == Coverage(current=3, stale=1, missing=1)
    assert sync_index(client, index_name).corrected == 2
    assert index_status(client, index_name).coverage == Coverage(current=5)


def test_the_ledger_finds_exactly_what_changed(client, index_name):
    plain_index(client, index_name, [{"id": str(n)} for n in range(1200)], settings={"number_of_shards": 2})
    ledger, chance = Ledger(client, Versions(client, index_name).current), random.Random(1)
    live = changed = {str(n) for n in range(1200)}
    deleted = set()
    for size in (0, 1, 30, 500, 0):
        ledger.update()
        assert {where["_id"] for where in ledger.take_deleted()} == deleted
        assert {where["_id"] for where, _ in ledger.take_changed()} == changed
        deleted = set(chance.sample(sorted(live), size))
        changed = {str(chance.randrange(1500)) for _ in range(size)} - deleted
        actions = [{"_op_type": "delete", "_id": id} for id in deleted] + [{"_id": id, "n": size} for id in changed]
        helpers.bulk(client, actions, index=index_name)
        live = live - deleted | changed


def test_a_version_that_the_site_moved_away_from_is_never_taken_for_scrap(client, index_name, tmp_path):
    served = load(client, index_name, tmp_path, products(2)).index
    plain_index(client, rebuilt := f"{index_name}_rebuilt", products(3))
    moves = [{"remove": {"index": served, "alias": index_name}}, {"add": {"index": rebuilt, "alias": index_name}}]
    client.indices.update_aliases(body={"actions": moves})
    assert index_status(client, index_name).coverage is None
    assert upgrade_index(client, index_name, NO_VECTORS).previous == rebuilt
    assert len(documents(client, served)) == 2
