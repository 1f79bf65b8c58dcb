"""Shadow, a split, pausing, the query log and its report."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from purport.cli.main import main
from purport.engine.state import state_index
from purport.index.attach import attach
from purport.proxy.monitoring.query_log import read_records
from purport.proxy.search.rollout import is_chosen
from support.proxy import eventually
from support.relay import Relay, error
from support.shop import TEXT, UNREWRITTEN, WITHIN_LIMIT, create_shop, in_process, search


@pytest.fixture
def own_shop(client, index_name):
    """An attached index whose log no other test writes to."""
    create_shop(client, index_name)
    attach(client, index_name)
    return index_name


def purport(cluster_url, *arguments):
    result = CliRunner().invoke(main, [*arguments, "--upstream", cluster_url])
    assert result.exit_code == 0, result.output
    return result.output


def await_records(client, index, count):
    eventually(lambda: len(list(read_records(client, datetime.now(UTC) - timedelta(days=1), index))) >= count)


def test_shadow_answers_as_the_site_asked_and_reports_the_change(cluster_url, client, own_shop):
    with in_process(cluster_url, shadow=True, log_days=1) as proxy:
        reply = proxy("POST", f"/{own_shop}/_search", search())
        proxy("POST", f"/{own_shop}/_msearch", [{}, search("[bold]\x1b oak desk under $5")])
        assert (set(reply.ids), reply.header("x-purport")) == (UNREWRITTEN, None)
        await_records(client, own_shop, 2)
    report = json.loads(purport(cluster_url, "report", own_shop, "--json"))
    assert (report["searches"], report["share_rewritten"], report["before"]["empty"], report["after"]["empty"]) == (
        2,
        1,
        0,
        1,
    )
    [change] = [change for change in report["biggest_changes"] if change["text"] == TEXT]
    assert (set(change["before"]["ids"]), set(change["after"]["ids"])) == (UNREWRITTEN, WITHIN_LIMIT)
    shown = purport(cluster_url, "report", own_shop)
    assert ("[bold]" in shown, "\x1b" in shown, "Biggest changes" in shown) == (True, False, True)


def test_shadow_stands_back_from_a_busy_cluster(cluster_url, shop):
    with Relay(cluster_url) as relay, in_process(relay.url, shadow=True) as proxy:
        relay.fault = lambda seen: error(429, "rejected_execution_exception") if "pretty" in seen.path else None
        assert [proxy("POST", f"/{shop}/_search{query}", search()).status for query in ("?pretty", "")] == [429, 200]
        assert proxy("GET", "/_purport/counters").json["dropped_records"] == [{"cause": "load", "count": 1}]
        assert len(relay.requests_to(f"/{shop}/_search")) == 2


def test_rollout_by_header_keeps_a_shopper_on_one_side(cluster_url, client, own_shop):
    with in_process(cluster_url, rollout=50, rollout_header="X-Shopper", log_days=1) as proxy:
        chosen = {shopper: is_chosen(shopper, "", 50) for shopper in "abcdefgh"}
        for shopper, is_in in chosen.items():
            found = proxy("POST", f"/{own_shop}/_search", search(), {"X-Shopper": shopper}).ids
            assert set(found) == (WITHIN_LIMIT if is_in else UNREWRITTEN)
        await_records(client, own_shop, 8)
    report = json.loads(purport(cluster_url, "report", own_shop, "--json"))
    assert 0 < report["after"]["searches"] == sum(chosen.values()) == 8 - report["before"]["searches"] < 8


def test_rollout_by_text_keeps_hits_and_count_together(cluster_url, shop):
    with in_process(cluster_url, rollout=50) as proxy:
        totals = set()
        for price in range(200, 210):
            text = f"oak desk under ${price}"
            totals.add(total := len(proxy("POST", f"/{shop}/_search", search(text, size=7)).ids))
            assert proxy("POST", f"/{shop}/_count", search(text.upper())).json["count"] == total
    assert totals == {len(WITHIN_LIMIT), len(UNREWRITTEN)}


@given(st.text(), st.floats(0, 100), st.floats(0, 100))
def test_raising_the_rollout_moves_nobody_out(text, one, other):
    assert is_chosen(None, text, min(one, other)) <= is_chosen(None, text, max(one, other))
    assert (is_chosen(None, text, 0), is_chosen(None, text, 100)) == (False, True)


def test_rollout_takes_its_share():
    assert sum(is_chosen(f"shopper-{number}", "", 10) for number in range(10_000)) == pytest.approx(1000, rel=0.1)


def test_pause_and_resume_reach_every_worker(proxy, cluster_url, shop):
    def always_finds(expected):
        return all(set(proxy("POST", f"/{shop}/_search", search()).ids) == expected for _ in range(10))

    try:
        purport(cluster_url, "pause")
        eventually(lambda: always_finds(UNREWRITTEN))
    finally:
        purport(cluster_url, "resume")
    eventually(lambda: always_finds(WITHIN_LIMIT))


def test_log_expires_and_never_fails_a_search(cluster_url, client, shop):
    old, recent = (f"{state_index()}-log-{datetime.now(UTC).date() - timedelta(days=days)}" for days in (3, 2))
    for index in (old, recent):
        client.indices.create(index=index, body={"settings": {"index.hidden": True}})
    with Relay(cluster_url) as relay, in_process(relay.url, log_days=3) as proxy:
        relay.fault = lambda seen: error(403, "cluster_block_exception") if "_bulk" in seen.path else None
        assert set(proxy("POST", f"/{shop}/_search", search()).ids) == WITHIN_LIMIT
        eventually(lambda: not client.indices.exists(index=old))
        assert client.indices.exists(index=recent)
        eventually(
            lambda: proxy("GET", "/_purport/counters").json["dropped_records"] == [{"cause": "cluster", "count": 1}]
        )
