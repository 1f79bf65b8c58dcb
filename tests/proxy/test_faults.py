"""Faults, made by a relay in front of the real cluster."""

import json
import logging
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.proxy import encode, eventually, free_port, ids, running_proxy
from support.relay import CUT_OFF, HANG_UP, Relay, error
from support.shop import UNREWRITTEN, WITHIN_LIMIT, in_process, search

MARKED = search(stats=["marked"])  # tells the search from its probes


def on_marked(*faults):
    """Gives each fault to one sending of the marked search, and relays all else."""
    remaining = iter(faults)
    return lambda seen: next(remaining, None) if b"marked" in seen.body else None


def sendings(relay):
    return [seen for seen in relay.seen if b"marked" in seen.body]


@pytest.mark.parametrize(
    ("refusals", "flag", "found"),
    [(1, "fallback; cause=refused", WITHIN_LIMIT), (2, "original; cause=refused", UNREWRITTEN)],
)
def test_refused_rewrite_steps_down(relayed, relay, shop, caplog, refusals, flag, found):
    relay.fault = on_marked(*[error(400, "parsing_exception")] * refusals)
    with caplog.at_level(logging.WARNING, "purport"):
        reply = relayed("POST", f"/{shop}/_search", MARKED, {"X-Opaque-Id": "request-7"})
    assert (set(reply.ids), reply.header("x-purport")) == (found, flag)
    assert (sendings(relay)[-1].body == encode(MARKED)) == (refusals == 2)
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
    assert (reply.status, reply.body, len(sendings(relay))) == (status, fault.body, 1)


def test_failure_while_rewriting_is_flagged(relayed, shop, monkeypatch):
    monkeypatch.setattr("purport.rewrite.tokenize", lambda text: 1 / 0)
    reply = relayed("POST", f"/{shop}/_search", search("oak desk under $201"))
    assert (set(reply.ids), reply.header("x-purport")) == (UNREWRITTEN, "original; cause=error")


def test_slow_cluster_is_not_asked_again(relayed, relay, shop):
    released = threading.Event()
    relay.fault = lambda seen: b"marked" in seen.body and released.wait(20) and None
    reply = relayed("POST", f"/{shop}/_search", MARKED)
    released.set()
    assert (reply.status, reply.json["error"]["type"], len(sendings(relay))) == (504, "purport_upstream_timeout", 1)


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
    assert [seen.body.count(b"\n") for seen in sendings(relay)] == [6, 2]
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
    assert (reply.status, reply.header("x-purport"), len(sendings(relay))) == (200, None, 3)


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
def test_reads_fail_over_and_writes_are_sent_once(cluster_url, shop, prefix, fault):
    with Relay(cluster_url) as one, Relay(cluster_url) as two, in_process(f"{one.url},{two.url}") as proxy:
        one.fault = two.fault = on_marked(fault, None, fault)
        assert set(proxy("POST", f"/{shop}/_search", MARKED).ids) == WITHIN_LIMIT
        write = proxy("POST", f"/{prefix}-once/_doc", {"note": "marked"})
        assert (write.status, write.json["error"]["type"]) == (502, "purport_upstream_lost")
        assert len(one.requests_to(f"/{prefix}-once/_doc") + two.requests_to(f"/{prefix}-once/_doc")) == 1


def test_lost_node_costs_no_request(cluster_url, foreign):
    with Relay(cluster_url) as stays, Relay(cluster_url) as goes, in_process(f"{goes.url},{stays.url}") as proxy:
        assert [proxy("GET", "/").status for _ in range(2)] == [200, 200]
        goes.server_close()
        assert [proxy("POST", f"/{foreign}/_refresh").status for _ in range(4)] == [200] * 4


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


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="finds the worker through /proc")
def test_killed_worker_is_replaced_and_sigterm_drains(cluster_url, shop):
    with (
        Relay(cluster_url) as relay,
        running_proxy(relay.url, "--log-days", "0") as proxy,
        ThreadPoolExecutor() as pool,
    ):
        pid = proxy.process.pid
        proxy("GET", "/?raw", headers={"security_tenant": "north"})
        assert relay.requests_to("/?raw")[0].headers["security_tenant"] == "north"

        [worker] = [path.parent.name for path in Path("/proc").glob("[0-9]*/status") if is_child(path, pid)]
        os.kill(int(worker), signal.SIGKILL)
        eventually(proxy.is_live)

        relay.fault = lambda seen: time.sleep(1.5) if b"marked" in seen.body else None
        in_flight = pool.submit(proxy, "POST", f"/{shop}/_search", MARKED)
        eventually(lambda: sendings(relay))
        proxy.process.terminate()
        assert set(in_flight.result().ids) == WITHIN_LIMIT
        assert proxy.process.wait(30) == 0


def is_child(status, parent):
    try:
        return f"\nPPid:\t{parent}\n" in status.read_text()
    except OSError:
        return False
