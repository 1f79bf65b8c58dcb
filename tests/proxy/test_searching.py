"""Every way to send a search is rewritten alike."""

import gzip
import json
from urllib.parse import quote, urlencode

import pytest

from purport.index.attach import attach
from support.proxy import encode, eventually, ids
from support.shop import TEXT, UNREWRITTEN, WITHIN_LIMIT, create_shop, search

SOURCE = urlencode({"source": json.dumps(search()), "source_content_type": "application/json"})
VENDOR = "application/vnd.opensearch+json; compatible-with=7"


@pytest.mark.parametrize(
    ("method", "query", "body", "headers"),
    [
        ("POST", "", search(), {}),
        ("GET", "typed_keys=true&size=5", search(), {}),
        ("POST", "", gzip.compress(encode(search())), {"Content-Encoding": "gzip", "Accept-Encoding": "gzip"}),
        ("POST", "", iter([encode(search())[:9], encode(search())[9:]]), {}),
        ("POST", "", search(), {"Content-Type": VENDOR, "Accept": VENDOR}),
        ("GET", f"q={quote(TEXT)}&df=title", None, {}),
        ("GET", SOURCE, None, {}),
        ("POST", "", search(), {"X-Purport-Text": quote(TEXT)}),
        ("POST", "", search(ext={"purport": {"text": TEXT}}), {}),
    ],
)
def test_search(proxy, shop, method, query, body, headers):
    reply = proxy(method, f"/{shop}/_search?{query}", body, headers)
    assert (set(reply.ids), reply.header("x-purport")) == (WITHIN_LIMIT, "rewritten")
    assert reply.header("content-encoding") == headers.get("Accept-Encoding")


@pytest.mark.parametrize(
    ("query", "body"),
    [
        ("", search()),
        ("", search("cheapest oak desk under $200")),
        (f"q={quote(TEXT)}&df=title", None),
        ("min_score=0.001", search()),
    ],
)
def test_count(proxy, shop, query, body):
    reply = proxy("GET", f"/{shop}/_count?{query}", body)
    assert (reply.json["count"], reply.header("x-purport")) == (len(WITHIN_LIMIT), "rewritten")


def test_sort_in_the_url_is_the_sites_own(proxy, shop):
    assert proxy("POST", f"/{shop}/_search", search("cheapest oak desk")).ids == ["south", "cheap", "dear"]
    assert proxy("POST", f"/{shop}/_search?sort=price:desc", search("cheapest oak desk")).ids == [
        "dear",
        "cheap",
        "south",
    ]


def test_msearch_rewrites_each_entry_by_its_own_index(proxy, shop, foreign):
    lines = [{}, search(), {"index": foreign}, search(), {"index": [shop]}, search(ext={"purport": {"rewrite": False}})]
    answers = proxy("POST", f"/{shop}/_msearch", lines).json["responses"]
    assert [set(ids(answer)) for answer in answers] == [WITHIN_LIMIT, UNREWRITTEN, UNREWRITTEN]


def test_scroll(proxy, shop):
    page, found = proxy("POST", f"/{shop}/_search?scroll=10s", search(size=1)), []
    while page.ids:
        found += page.ids
        page = proxy("POST", "/_search/scroll", {"scroll": "10s", "scroll_id": page.json["_scroll_id"]})
    assert sorted(found) == sorted(WITHIN_LIMIT)


def test_point_in_time_opened_round_the_proxy(proxy, client, shop):
    pit = client.create_pit(index=shop, keep_alive="10s")["pit_id"]
    assert set(proxy("POST", "/_search", search(pit={"id": pit})).ids) == WITHIN_LIMIT
    assert proxy("POST", "/_search", search(pit={"id": "?"})).status >= 400


def test_opting_out_works_on_any_index(proxy, shop, foreign):
    for index in (shop, foreign):
        reply = proxy("POST", f"/{index}/_search", search(ext={"purport": {"rewrite": False}}))
        assert (set(reply.ids), reply.header("x-purport")) == (UNREWRITTEN, None)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (search(ext={"purport": {"rewite": False}}), {}),
        (search(), {"X-Purport-Rewrite": "nah"}),
        (search(), {"X-Purport-Time-Zone": "Mars/Olympus"}),
        (search(), {"X-Purport-User": "a" * 321}),
    ],
)
def test_mistaken_option_is_refused(proxy, shop, body, headers):
    reply = proxy("POST", f"/{shop}/_search", body, headers)
    assert (reply.status, reply.json["error"]["type"]) == (400, "illegal_argument_exception")


def test_interpretation_comes_back_when_asked(proxy, shop):
    asked = search(ext={"purport": {"interpretation": True}})
    single = proxy(
        "POST", f"/{shop}/_search", search(), {"X-Purport-Interpretation": "true", "Accept-Encoding": "gzip"}
    )
    first, second = proxy("POST", f"/{shop}/_msearch", [{}, asked, {}, search()]).json["responses"]
    for answer in (single.json, first):
        assert [reading["text"] for reading in answer["ext"]["purport"]["readings"]] == ["under $200"]
    assert "ext" not in second


def test_requests_that_change_documents_are_never_rewritten(relayed, relay, shop, prefix):
    reindex = {
        "source": {"index": shop, **search("zebra under $1")},
        "dest": {"index": f"{prefix}-copy"},
        "max_docs": 1,
    }
    nothing = {"query": {"match": {"title": {"query": "zebra under $1", "operator": "and"}}}}
    for path, body in [
        (f"/{shop}/_delete_by_query", nothing),
        (f"/{shop}/_update_by_query", nothing),
        ("/_reindex", reindex),
    ]:
        assert relayed("POST", path, body).status == 200
        assert [seen.body for seen in relay.requests_to(path)] == [encode(body)]


def test_index_attached_later_is_rewritten_and_counted_across_workers(proxy, client, prefix, shop):
    create_shop(client, late := f"{prefix}-late")
    attach(client, late)
    eventually(lambda: set(proxy("POST", f"/{late}/_search", search()).ids) == WITHIN_LIMIT)
    before = proxy.count("searches", result="rewritten")
    for _ in range(20):
        proxy("POST", f"/{shop}/_search", search())
    assert proxy.count("searches", result="rewritten") == before + 20
    assert b'purport_rewrites_total{kind="price"}' in proxy("GET", "/_purport/metrics").body
