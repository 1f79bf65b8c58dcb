"""A real server: its workers, its callers, its metrics and its log."""

import json
import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from purport.proxy.monitoring.logs import LINES_A_SECOND, Throttle
from support.proxy import Response, encode, eventually, running_proxy
from support.relay import HANG_UP, Relay, error, on_marked
from support.shop import MARKED, WITHIN_LIMIT, needing_probes, search

CONNECTIONS = 4
SECRETS = {"PURPORT_ADMIN_TOKEN": "admin-hush\n", "PURPORT_API_KEY": "key-hush\n"}
TRACE = {"traceparent": f"00-{'ab' * 16}-{'cd' * 8}-01", "tracestate": "a=1", "b3": "1-2", "x-opaque-id": "request-7"}


def head(path, length):
    headers = f"host: x\r\ncontent-type: application/json\r\ncontent-length: {length}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


@pytest.fixture(scope="module")
def _served(cluster_url, shop):
    few = f"from purport.proxy import server; server.OPTIONS['worker_connections'] = {CONNECTIONS}"
    with (
        Relay(cluster_url) as relay,
        running_proxy(relay.url, "--log-days", "0", env=SECRETS, workers=2, prelude=few) as proxy,
    ):
        eventually(lambda: len(proxy.workers) == 2)
        yield proxy, relay


@pytest.fixture
def relay(_served):
    yield _served[1]
    _served[1].reset()


@pytest.fixture
def served(_served, relay):
    return _served[0]


def logged(proxy, message):
    lines = [json.loads(line) for line in proxy.log.read_text().splitlines() if not line.startswith("purport is")]
    return [line for line in lines if message in line["message"]]


def test_headers_reach_the_cluster_with_the_search_and_its_probes(served, relay, shop):
    passed = TRACE | {"security_tenant": "north"}
    served("POST", f"/{shop}/_search", needing_probes(), passed | {"X-Purport-Token": "admin-hush"})
    assert relay.probes
    for seen in relay.probes + relay.sendings:
        assert {name: seen.headers[name] for name in passed} == passed
        assert "hush" not in str(seen.headers)


def test_metrics_are_right_across_workers_and_their_deaths(served, shop, foreign):
    expected = [
        ("searches_total", {"result": "rewritten"}, 2),
        ("searches_total", {"result": "passed", "cause": "not attached"}, 1),
        ("searches_total", {"result": "passed", "cause": "no text"}, 1),
        ("rewrites_total", {"kind": "price"}, 2),
        ("empty_searches_total", {}, 1),
        *(("stage_seconds_count", {"stage": stage}, 2) for stage in ("read", "plan", "probe", "render")),
        *(("stage_seconds_bucket", {"stage": stage, "le": "+Inf"}, 3) for stage in ("added", "cluster")),
    ]
    before = [served.metric(name, **labels) for name, labels, _ in expected]
    for _ in range(2):
        for index, body in [(shop, search()), (shop, search("oak desk under $2")), (shop, {}), (foreign, search())]:
            assert served("POST", f"/{index}/_search", body).status == 200
        killed = served.workers
        for worker in killed:
            os.kill(worker, signal.SIGKILL)
        eventually(lambda killed=killed: len(served.workers - killed) == 2 and served.is_live())
    after = [served.metric(name, **labels) for name, labels, _ in expected]
    assert [new - old for old, new in zip(before, after, strict=True)] == [2 * count for _, _, count in expected]
    assert logged(served, "SIGKILL")


def test_the_log_is_json_with_the_request_id_and_without_secrets(served, relay, shop):
    typed = 'oak desk under $200 "}\n{"level":"forged","message":"forged'
    relay.fault = lambda seen: error(400, "parsing_exception") if seen.is_probe else None
    served("POST", f"/{shop}/_search", needing_probes(typed), TRACE | {"Authorization": "Bearer caller-hush"})
    relay.fault = on_marked(HANG_UP)
    served("PUT", "/?key=url-hush", {"note": "marked"}, {"X-Request-Id": (forged := '8", "level": "forged')})
    assert logged(served, "request failed")[-1]["request_id"] == forged
    assert served("GET", "/?key=url-hush", headers={"SCRIPT_NAME": "/elsewhere"}).json["status"] == 400
    assert {"request_id": "request-7", "trace_id": "ab" * 16}.items() <= logged(served, "probe failed")[-1].items()
    assert "hush" not in served.log.read_text()
    assert "forged" not in {line["level"] for line in logged(served, "")}


def test_each_failed_request_gets_an_id(served, relay):
    relay.fault = lambda seen: HANG_UP if seen.is_marked else None
    before = len(logged(served, "request failed"))
    assert {served("POST", "/_analyze", {"text": "marked"}).status for _ in range(3)} == {502}
    assert len({line["request_id"] for line in logged(served, "request failed")[before:]}) == 3


def test_an_outage_does_not_flood_the_log():
    throttle = Throttle()
    records = [logging.makeLogRecord({"created": second}) for second in (1, 2) for _ in range(100)]
    assert sum(map(throttle.filter, records)) == 2 * LINES_A_SECOND


def test_a_search_is_given_up_when_its_caller_hangs_up(served, relay, shop):
    given_up = threading.Event()

    def watch(seen):
        if seen.is_marked:
            seen.await_hang_up()
            given_up.set()

    relay.fault = watch
    with served.connect() as caller:
        caller.sendall(head(f"/{shop}/_search", len(encode(MARKED))) + encode(MARKED))
        eventually(lambda: relay.sendings)
    assert given_up.wait(15)
    assert len(relay.sendings) == 1


@pytest.mark.parametrize(
    "sent",
    [b"", b"GET / HTTP/1.1\r\nhos", head("/_search", 500) + b"{", b"GET /large HTTP/1.1\r\nhost: x\r\n\r\n"],
    ids=["silent", "in the head", "in the body", "not reading"],
)
def test_stalled_callers_cannot_keep_others_out(served, relay, shop, sent):
    large = Response(200, [], b"x" * 2**24)
    relay.fault = lambda seen: large if seen.path == "/large" else None
    with ExitStack() as stack:
        for _ in range(2 * CONNECTIONS):
            stack.enter_context(served.connect()).sendall(sent)
        assert set(served("POST", f"/{shop}/_search", search()).ids) == WITHIN_LIMIT


def test_sigterm_drains(served, relay, shop):
    """The last, since it ends the server."""
    released = threading.Event()
    relay.fault = lambda seen: seen.is_marked and released.wait(20) and None
    with ThreadPoolExecutor() as pool, served.connect() as idle:
        in_flight = pool.submit(served, "POST", f"/{shop}/_search", MARKED)
        eventually(lambda: relay.sendings)
        served.process.terminate()
        with suppress(ConnectionError):
            idle.recv(1)
        released.set()
        assert set(in_flight.result().ids) == WITHIN_LIMIT
    assert served.process.wait(30) == 0
