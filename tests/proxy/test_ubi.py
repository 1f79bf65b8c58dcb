import json
import time
from collections import Counter

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.engine.state import NewerState, state_index
from purport.learn.signals import weigh
from purport.model.feedback import Action
from purport.proxy.monitoring.query_log import log_indexes
from purport.proxy.ubi import api as ubi_api
from purport.proxy.ubi.store import LOG_NAME, read_stored_ubi
from support.proxy import encode, eventually
from support.shop import TEXT, UNREWRITTEN, WITHIN_LIMIT, in_process, search

EVENTS = "/_purport/ubi_events"
BROWSER = {"origin": "https://shop.example", "content-type": "text/plain"}


def click(product="cheap", **rest):
    return {"action_name": "click", "event_attributes": {"object": {"object_id": product}}, **rest}


@pytest.fixture
def collecting(cluster_url, client, shop):
    with in_process(cluster_url) as proxy:
        yield proxy
        proxy.gateway.flush()
    for index in log_indexes(client, LOG_NAME):
        client.indices.delete(index=index)


@pytest.fixture
def stored(collecting, client, shop):
    def stored(records):
        """The events, once so many records have been written."""
        collecting.gateway.flush()
        eventually(lambda: (logs := log_indexes(client, LOG_NAME)) and client.count(index=logs)["count"] == records)
        return list(read_stored_ubi(client, shop, [], plugin_indexes=()))

    return stored


def test_a_search_and_its_click_come_back_as_an_event(collecting, stored, shop, cluster_url):
    found = collecting("POST", f"/{shop}/_search", search(ext={"ubi": {"client_id": "ann"}}))
    assert set(found.ids) == WITHIN_LIMIT
    assert collecting("POST", EVENTS, click(found.ids[0], query_id=found.json["ext"]["ubi"]["query_id"])).status == 202
    [event] = stored(2)
    assert (event.query, event.product, event.client, list(event.shown)) == (TEXT, found.ids[0], "ann", found.ids)
    told = CliRunner().invoke(main, ["eval", shop, "--ubi", "--json", "--no-report", "--upstream", cluster_url])
    assert json.loads(told.stdout)["figures"]["mrr"]["after"] == 1


def test_each_entry_of_an_msearch_gets_its_id_and_other_indexes_are_kept_apart(collecting, stored, shop, foreign):
    asking = [search(ext={"ubi": {"query_id": id, "user_query": id, "object_id_field": "shop"}}) for id in "ab"]
    lines = [{"index": shop}, asking[0], {"index": foreign}, asking[1], {"index": shop}, search()]
    responses = collecting("POST", "/_msearch", lines).json["responses"]
    assert [one.get("ext") for one in responses] == [{"ubi": {"query_id": "a"}}, {"ubi": {"query_id": "b"}}, None]
    collecting("POST", EVENTS, [click("north", query_id=id, user_query=id) for id in "ab"])
    assert [(event.query, set(event.shown)) for event in stored(4)] == [("a", {"north", "south"})]


@pytest.mark.parametrize("options", [{}, {"shadow": True}, {"rollout": 0}, {"ubi_days": 0}])
def test_ext_ubi_never_fails_a_search(cluster_url, shop, foreign, options, collecting):
    with in_process(cluster_url, **options) as proxy:
        for index in (shop, foreign):
            found = proxy("POST", f"/{index}/_search", search(ext={"ubi": {"query_id": "q", "client_id": ["bad"]}}))
            assert found.json["ext"] == {"ubi": {"query_id": "q"}}
        assert set(found.ids) == UNREWRITTEN


def test_a_cluster_with_the_plugin_is_sent_ext_ubi(relayed, relay, shop, monkeypatch):
    assert not relayed.gateway.ubi.has_plugin
    monkeypatch.setattr(relayed.gateway.ubi, "has_plugin", True)
    relayed("POST", f"/{shop}/_search?pretty", search(ext={"ubi": {"query_id": "q"}}))
    assert json.loads(relay.requests_to(f"/{shop}/_search?pretty")[0].body)["ext"] == {"ubi": {"query_id": "q"}}


def test_a_full_log_refuses_posts_but_not_searches(collecting, shop):
    collecting.gateway.ubi_log.batch = 0
    assert collecting("POST", f"/{shop}/_search", search(ext={"ubi": {}})).status == 200
    assert collecting("POST", EVENTS, click()).status == 429


def test_a_browser_can_post_a_batch_and_one_bad_record_costs_only_itself(collecting, stored):
    allowed = collecting("OPTIONS", EVENTS, headers=BROWSER)
    assert allowed.header("access-control-allow-origin") == BROWSER["origin"]
    batch = [{"user_query": "desk", "query_id": "q"}, {"user_query": 7.5}, click(query_id="q", timestamp="2999-01-01")]
    posted = collecting("POST", "/_purport/ubi", json.dumps(batch, indent=2).encode(), BROWSER)
    assert (posted.json["accepted"], posted.json["faults"][0]["record"]) == (2, 2)
    [event] = stored(2)
    assert event.query == "desk" and event.time <= time.time()


def test_a_browser_that_keeps_changing_its_name_is_not_believed(collecting, stored):
    collecting("POST", EVENTS, [click(user_query="desk", client_id=f"c{n}") for n in range(500)], BROWSER)
    collecting("POST", EVENTS, [click("south", user_query="desk", client_id=f"s{n}") for n in range(50)])
    evidence = weigh(stored(550))
    assert sum(one.weight for one in evidence if one.product == "cheap") == 1
    assert sum(one.weight for one in evidence if one.product == "south") == 50


@pytest.mark.parametrize("name", [lambda n: None, lambda n: f"c{n}"])
def test_one_address_has_one_vote_whatever_times_it_claims(collecting, stored, name):
    gateway = BROWSER | {"x-forwarded-for": "192.0.2.1"}
    lone = [click(user_query="desk", client_id=name(n), timestamp=1_700_000_000 + 86400 * n) for n in range(5)]
    collecting("POST", EVENTS, lone, gateway)
    for n in range(2, 5):
        others = [click("south", user_query="desk", client_id=name(10 + n))]
        collecting("POST", EVENTS, others, BROWSER | {"x-forwarded-for": f"192.0.2.{n}"})
    assert Counter(one.product for one in weigh(stored(8))) == {"cheap": 1, "south": 3}


def test_ids_that_share_an_address_are_told_of(collecting, stored, client, shop):
    collecting("POST", EVENTS, [click(user_query="desk", client_id=f"c{n}") for n in range(4)], BROWSER)
    stored(4)
    list(read_stored_ubi(client, shop, notes := [], plugin_indexes=()))
    assert "3 actions" in notes[0] and "X-Forwarded-For" in notes[0]


def test_records_of_a_newer_format_are_refused(collecting, stored, client, shop):
    collecting("POST", EVENTS, [click(user_query="desk")])
    stored(1)
    client.index(index=log_indexes(client, LOG_NAME)[0], body={"format": 99, "index": shop}, refresh=True)
    with pytest.raises(NewerState):
        stored(2)


def test_junk_that_was_posted_does_not_stop_the_reading(collecting, stored):
    collecting("POST", EVENTS, [click(user_query="desk", timestamp="0001-01-01"), click(user_query="lamp")])
    assert [event.query for event in stored(2)] == ["lamp"]


def test_an_address_has_a_rate(collecting, monkeypatch):
    monkeypatch.setattr(ubi_api, "RECORDS_A_MINUTE", 2)
    assert collecting("POST", EVENTS, [click()] * 3, {"x-forwarded-for": "192.0.2.1"}).status == 429
    assert collecting("POST", EVENTS, [click()] * 2, {"x-forwarded-for": "192.0.2.1, 192.0.2.2"}).status == 202


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"not json", 400),
        (b"[" * 100_000, 400),
        (encode(click(client_id="x" * 101)), 400),
        (encode(click(timestamp="yesterday")), 400),
        (encode([click()] * 1001), 413),
        (encode(click(message="x" * 2**20)), 413),
    ],
    ids=["text", "nesting", "long id", "time", "records", "bytes"],
)
def test_limits(collecting, body, status):
    assert collecting("POST", EVENTS, body).status == status


def test_records_expire_and_are_hidden_from_callers(collecting, client):
    client.indices.create(index=(old := f"{state_index()}-{LOG_NAME}-2020-01-01"))
    assert collecting("GET", f"/{old}/_search").status == 403
    collecting.gateway.ubi_log.expire()
    assert not client.indices.exists(index=old)


def test_the_indexes_of_the_plugin_are_read(client, shop, index_name):
    queries, events = f"{index_name}-queries", f"{index_name}-events"
    query = {"query_id": "q", "user_query": "desk", "query_response_object_ids": ["a", "b"], "query": "{}"}
    attributes = {"object": {"object_id": "b", "description": "A desk"}, "position": {"x": 3, "y": 4}}
    bought = click(query_id="q", action_name="purchase", timestamp=1711368000000, event_attributes=attributes)
    client.index(index=queries, body=query, refresh=True)
    client.index(index=events, body=bought, refresh=True)
    [event] = read_stored_ubi(client, shop, [], (queries, events))
    assert (event.query, event.action, event.time, event.shown) == ("desk", Action.PURCHASE, 1711368000, ("a", "b"))
