"""Faults, made by a relay in front of the real cluster."""

import json
import logging
from dataclasses import replace

import pytest

from purport.proxy.wire import upstream
from support.proxy import Response, encode, eventually, free_port, ids
from support.relay import CUT_OFF, HANG_UP, TRICKLE, Relay, error, on_marked
from support.shop import MARKED, UNREWRITTEN, WITHIN_LIMIT, in_process, needing_probes, search


@pytest.fixture
def hurried(relayed, monkeypatch):
    """The proxy behind `relay`, with little time."""
    config = replace(relayed.gateway.config, timeout=1, budget=0.3)
    monkeypatch.setattr(relayed.gateway, "config", config)
    monkeypatch.setattr(relayed.gateway.searches, "config", config)
    return relayed


@pytest.fixture
def two_nodes(cluster_url, shop, monkeypatch):
    monkeypatch.setattr(upstream, "RECHECK", 0.05)
    with Relay(cluster_url) as one, Relay(cluster_url) as two, in_process(f"{one.url},{two.url}", timeout=1) as proxy:
        yield proxy, one, two


@pytest.mark.parametrize(
    ("refusals", "flag", "found"),
    [(1, "fallback; cause=refused", WITHIN_LIMIT), (2, "original; cause=refused", UNREWRITTEN)],
)
def test_refused_rewrite_steps_down(relayed, relay, shop, caplog, refusals, flag, found):
    relay.fault = on_marked(*[error(400, "parsing_exception")] * refusals)
    with caplog.at_level(logging.WARNING, "purport"):
        reply = relayed("POST", f"/{shop}/_search", MARKED, {"X-Opaque-Id": "request-7"})
    assert (set(reply.ids), reply.header("x-purport")) == (found, flag)
    assert (relay.sendings[-1].body == encode(MARKED)) == (refusals == 2)
    result = flag.partition(";")[0]
    assert [(log.result, log.request_id) for log in caplog.records if hasattr(log, "result")] == [(result, "request-7")]
    assert {"result": result, "cause": "refused", "count": 1} in relayed("GET", "/_purport/counters").json["searches"]


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (429, "rejected_execution_exception"),
        (504, "timeout"),
        (503, "cluster_block_exception"),
        (500, "timeout_exception"),
        (401, "security_exception"),
    ],
)
def test_busy_cluster_is_not_asked_again(relayed, relay, shop, status, kind):
    relay.fault = on_marked(fault := error(status, kind))
    reply = relayed("POST", f"/{shop}/_search", MARKED)
    assert (reply.status, reply.body, len(relay.sendings)) == (status, fault.body, 1)


def test_failure_while_rewriting_is_flagged(relayed, shop, monkeypatch):
    monkeypatch.setattr("purport.rewrite.interpreter.tokenize", lambda text: 1 / 0)
    reply = relayed("POST", f"/{shop}/_search", search("oak desk under $201"))
    assert (set(reply.ids), reply.header("x-purport")) == (UNREWRITTEN, "original; cause=error")


@pytest.mark.parametrize(
    "fault", [lambda seen: seen.await_hang_up(), lambda seen: TRICKLE], ids=["silent", "trickling"]
)
def test_slow_cluster_is_not_asked_again(hurried, relay, shop, fault):
    relay.fault = lambda seen: fault(seen) if seen.is_marked else None
    reply = hurried("POST", f"/{shop}/_search", MARKED)
    assert (reply.status, reply.json["error"]["type"], len(relay.sendings)) == (504, "purport_upstream_timeout", 1)


def test_past_the_budget_each_search_is_the_original_plus_its_limits(hurried, relay, shop):
    relay.fault = lambda seen: seen.await_hang_up() if seen.is_probe else None
    texts = ["oak zebra desk under $200", "oak yak desk under $130", "oak gnu desk"]
    bodies = [search({"query": text, "minimum_should_match": 2}) for text in texts]
    reply = hurried(
        "POST", f"/{shop}/_msearch", [{}, needing_probes(), *(one for body in bodies for one in ({}, body))]
    )
    found = [set(ids(answer)) for answer in reply.json["responses"][1:]]
    assert found == [WITHIN_LIMIT, {"south"}, UNREWRITTEN]
    assert reply.header("x-purport") == "original; cause=out of time"
    assert len(relay.probes) <= 1
    assert hurried("POST", f"/{shop}/_search", needing_probes()).header("x-purport") == "fallback; cause=out of time"


def test_a_busy_cluster_gets_no_second_probe(relayed, relay, shop):
    relay.fault = lambda seen: error(429, "rejected_execution_exception") if seen.is_probe else None
    reply = relayed("POST", f"/{shop}/_msearch", [{}, needing_probes(), {}, needing_probes("oak yak desk")])
    assert (reply.status, reply.header("x-purport"), len(relay.probes)) == (200, "rewritten", 1)


def test_a_probe_that_lost_a_shard_relaxes_nothing(relayed, relay, shop):
    partial = Response(200, [], encode({"_shards": {"failed": 1}, "hits": {"hits": []}}))
    asked = needing_probes("oak steel lamp")
    assert relayed("POST", f"/{shop}/_search", asked).ids
    relay.fault = lambda seen: partial if seen.is_probe and len(relay.probes) == 1 else None
    relay.seen.clear()
    assert relayed("POST", f"/{shop}/_search", asked).ids == []


def test_msearch_resends_only_the_refused_entry(relayed, relay, shop):
    def spoil(seen):
        if seen.body.count(b"\n") == 6:
            answers = [
                {"hits": {"hits": []}},
                *(json.loads(error(*cause).body) for cause in [(400, "query_shard_exception"), (429, "busy")]),
            ]
            reply = error(200, "")
            reply.body = encode({"took": 1, "responses": answers})
            return reply
        return None

    relay.fault = spoil
    reply = relayed("POST", f"/{shop}/_msearch", [{}, search(), {}, MARKED, {}, search()])
    first, second, third = reply.json["responses"]
    assert (ids(first), set(ids(second)), third["status"]) == ([], WITHIN_LIMIT, 429)
    assert [seen.body.count(b"\n") for seen in relay.sendings] == [6, 2]
    assert reply.header("x-purport") == "fallback; cause=refused"


def test_msearch_refused_whole_runs_every_entry_again(relayed, relay, shop, foreign):
    relay.fault = on_marked(error(400, "parsing_exception"))
    answers = relayed("POST", f"/{shop}/_msearch", [{}, MARKED, {"index": foreign}, search()]).json["responses"]
    assert [set(ids(answer)) for answer in answers] == [WITHIN_LIMIT, UNREWRITTEN]


def test_search_that_meets_an_alias_swap_is_sent_again(relayed, relay, shop):
    relay.fault = on_marked(error(404, "index_not_found_exception"))
    reply = relayed("POST", f"/{shop}/_search", MARKED)
    assert (set(reply.ids), reply.header("x-purport")) == (WITHIN_LIMIT, "rewritten")


@pytest.mark.parametrize("endpoint", ["_search", "_msearch"])
def test_index_that_is_not_attached_yet_is_waited_for_too(relayed, relay, foreign, endpoint):
    relay.fault = on_marked(*[error(503, "no_shard_available_action_exception")] * 2)
    reply = relayed("POST", f"/{foreign}/{endpoint}", MARKED if endpoint == "_search" else [{}, MARKED])
    assert (reply.status, reply.header("x-purport"), len(relay.sendings)) == (200, None, 3)


def test_probes_carry_the_callers_credentials_and_routing(relayed, relay, shop):
    relayed(
        "POST",
        f"/{shop}/_search?routing=a&preference=b&scroll=1s",
        search({"query": "oak zebra lamp", "operator": "and"}, stats=["marked"]),
        {"Authorization": "Bearer caller"},
    )
    probes = [seen for seen in relay.requests_to(f"/{shop}/_search") if b"marked" not in seen.body]
    assert {(seen.path, seen.headers["authorization"]) for seen in probes} == {
        (f"/{shop}/_search?routing=a&preference=b", "Bearer caller")
    }


@pytest.mark.parametrize("fault", [HANG_UP, CUT_OFF], ids=["hang-up", "cut-off"])
def test_reads_fail_over_and_writes_are_sent_once(two_nodes, shop, prefix, fault):
    proxy, one, two = two_nodes
    one.fault = two.fault = on_marked(fault, None, fault)
    assert set(proxy("POST", f"/{shop}/_search", MARKED).ids) == WITHIN_LIMIT
    write = proxy("POST", f"/{prefix}-once/_doc", {"note": "marked"})
    assert (write.status, write.json["error"]["type"]) == (502, "purport_upstream_lost")
    assert len(one.requests_to(f"/{prefix}-once/_doc") + two.requests_to(f"/{prefix}-once/_doc")) == 1


def test_a_large_answer_that_is_cut_off_is_asked_for_again(relayed, relay, shop):
    padded = Response(
        200, [("content-type", "application/json")], encode({"hits": {"hits": []}, "pad": "x" * 3 * 2**20})
    )
    relayed("GET", "/")
    relay.fault = on_marked(replace(padded, is_cut_off=True))
    assert set(relayed("POST", f"/{shop}/_search", MARKED).ids) == WITHIN_LIMIT


def test_lost_node_costs_no_request(two_nodes, foreign):
    proxy, goes, _ = two_nodes
    assert [proxy("GET", "/").status for _ in range(2)] == [200, 200]
    goes.server_close()
    assert [proxy("POST", f"/{foreign}/_refresh").status for _ in range(4)] == [200] * 4


def test_a_frozen_node_gets_no_request_until_it_answers_again(two_nodes, foreign):
    proxy, frozen, _ = two_nodes
    frozen.fault = lambda seen: seen.await_hang_up() if seen.is_marked or seen.path == "/" else None
    assert {proxy("POST", f"/{foreign}/_search", MARKED).status for _ in range(2)} == {200, 504}
    eventually(lambda: proxy("POST", f"/{foreign}/_search", MARKED).ids and "/" in [one.path for one in frozen.seen])
    assert len(frozen.sendings) == 1
    frozen.reset()
    eventually(lambda: proxy("POST", f"/{foreign}/_search", MARKED).ids and frozen.sendings)


@pytest.mark.parametrize("answer", [error(503, "cluster_block_exception"), Response(502, [], b"Bad Gateway")])
def test_reads_go_round_a_restarting_node_and_writes_are_not_repeated(two_nodes, shop, prefix, answer):
    proxy, one, two = two_nodes
    one.fault = lambda seen: answer
    assert [set(proxy("POST", f"/{shop}/_search", MARKED).ids) for _ in range(4)] == [WITHIN_LIMIT] * 4
    one.fault = two.fault = lambda seen: answer
    assert proxy("POST", f"/{prefix}-never/_doc", {}).body == proxy("GET", "/").body == answer.body
    assert len(one.requests_to(f"/{prefix}-never/_doc") + two.requests_to(f"/{prefix}-never/_doc")) == 1


def test_a_restart_of_the_cluster_loses_no_profile(cluster_url, shop):
    first = Relay(cluster_url)
    with in_process(first.url) as proxy:
        assert set(proxy("POST", f"/{shop}/_search", search()).ids) == WITHIN_LIMIT
        first.server_close()
        assert proxy("POST", f"/{shop}/_search", search()).json["error"]["type"] == "purport_upstream_unavailable"
        with Relay(cluster_url, first.server_port) as second:
            second.fault = lambda seen: error(503, "cluster_block_exception")
            eventually(lambda: second.seen)
            assert proxy("POST", f"/{shop}/_search", search()).json["error"]["type"] == "cluster_block_exception"
            second.reset()
            assert set(proxy("POST", f"/{shop}/_search", search()).ids) == WITHIN_LIMIT


def test_starts_while_the_cluster_is_down_and_recovers(cluster_url, shop):
    port = free_port()
    with in_process(f"http://user:secret@127.0.0.1:{port}") as proxy:
        down = proxy("POST", f"/{shop}/_search", search())
        assert (down.status, down.json["status"], down.json["error"]["root_cause"][0]["type"]) == (
            502,
            502,
            "purport_upstream_unavailable",
        )
        assert b"secret" not in down.body
        assert (proxy("GET", "/_purport/live").status, proxy("GET", "/_purport/ready").status) == (200, 503)
        with Relay(cluster_url, port):
            eventually(lambda: proxy("GET", "/_purport/ready").status == 200)
            assert set(proxy("POST", f"/{shop}/_search", search()).ids) == WITHIN_LIMIT
