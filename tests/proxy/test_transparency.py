"""What is not rewritten gets the same status, headers and bytes as from the cluster."""

import gzip
import http.client
import json
import re
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from support.proxy import Response, call, encode, eventually
from support.shop import search

GZIP = {"Content-Encoding": "gzip"}
VENDOR = "application/vnd.{}+json; compatible-with=7"
FILTER = {"query": {"term": {"shop": "north"}}, "sort": ["price"]}
REQUESTS = [
    ("GET", "/", None, {}),
    ("HEAD", "/", None, {}),
    ("HEAD", "/{shop}", None, {}),
    ("HEAD", "/{shop}-missing", None, {}),
    ("HEAD", "/{shop}/_doc/cheap", None, {}),
    ("OPTIONS", "/{shop}/_search", None, {"Origin": "http://shop.test", "Access-Control-Request-Method": "POST"}),
    ("PATCH", "/{shop}/_search", None, {}),
    ("GET", "/{shop}/_mapping?pretty", None, {}),
    ("GET", "/{shop}/_doc/cheap", None, {"X-Opaque-Id": "trace-1"}),
    ("GET", "/{shop}/_doc/cheap?format=yaml", None, {}),
    ("GET", "/{shop}/_doc/cheap", None, {"Accept": "application/cbor"}),
    ("GET", "/{shop}/_doc/cheap", None, {"Accept-Encoding": "gzip"}),
    ("GET", "/{shop}/_doc/a%2Fb%20%C3%A9+%25", None, {}),
    ("GET", "/{shop}/_doc/..", None, {}),
    ("GET", "//{shop}//_doc/cheap", None, {}),
    ("GET", "/{shop}/_source/cheap?_source_includes=title", None, {}),
    ("GET", "/_cat/indices/{shop}?h=index,docs.count&v", None, {}),
    ("GET", "/_nodes/plugins?filter_path=nodes.*.version", None, {}),
    ("GET", "/{shop}/_search?nonsense=1", None, {}),
    ("GET", "/{shop}/_search?q=shop:north&sort=price", None, {}),
    ("POST", "/{shop}/_search", FILTER, {}),
    ("GET", "/{shop}/_search", FILTER, {"Accept-Encoding": "gzip, deflate, br"}),
    ("POST", "/{shop}/_search", gzip.compress(encode(FILTER)), GZIP),
    ("POST", "/{shop}/_search", FILTER, dict.fromkeys(["Accept", "Content-Type"], VENDOR.format("opensearch"))),
    ("POST", "/{shop}/_search", FILTER, dict.fromkeys(["Accept", "Content-Type"], VENDOR.format("elasticsearch"))),
    ("POST", "/{shop}/_search", b'{"query": {"match": ', {}),
    ("POST", "/{shop}/_search", b'{"size": 0} /* a comment */', {}),
    ("POST", "/{shop}/_search", b"[" * 5000, {}),
    ("POST", "/{shop}/_search", b"size: 1", {"Content-Type": "application/yaml"}),
    ("POST", "/{shop}/_search", {"query": {"no_such_query": {}}}, {}),
    ("POST", "/{shop}/_search", search(), {"X-Purport-Rewrite": "false"}),
    ("POST", "/{shop}/_count", {"query": FILTER["query"]}, {}),
    ("POST", "/{shop}/_msearch", [{}, FILTER, {"index": "proxy-test-missing"}, FILTER], {}),
    ("POST", "/{shop}/_msearch", b"{}\n{}", {}),
    ("POST", "/{shop}/_mget", {"ids": ["cheap", "none"]}, {}),
    ("POST", "/{shop}/_validate/query?explain", search(), {}),
    ("POST", "/{foreign}/_search", search(), {}),
    ("POST", "/{shop}-missing/_search", search(), {}),
    ("DELETE", "/{shop}-missing", None, {}),
    ("PUT", "/{shop}/_create/cheap", {"title": "Again"}, {}),
]


def comparable(response):
    """Only the time taken may differ, and with it the length."""
    content = re.sub(rb'(took"? ?: ?)\d+', rb"\g<1>0", response.content)
    if content == response.content and b"took" not in content:
        return response.status, response.headers, response.body
    assert int(response.header("content-length")) == len(response.body)
    return response.status, [header for header in response.headers if header[0] != "content-length"], content


@pytest.mark.parametrize(("method", "path", "body", "headers"), REQUESTS, ids=lambda value: str(value)[:40])
def test_same_as_the_cluster(proxy, cluster_url, shop, foreign, method, path, body, headers):
    path = path.format(shop=shop, foreign=foreign)
    assert comparable(proxy(method, path, body, headers)) == comparable(call(cluster_url, method, path, body, headers))


def test_request_goes_upstream_byte_for_byte(relayed, relay, shop):
    body = gzip.compress(b'{ "query" : {"term": {"price": 1.50}} }')
    relayed("GET", f"/{shop}/_search?size=1&pretty", body, GZIP | {"Traceparent": "00-ab-cd-01"})
    [seen] = relay.requests_to(f"/{shop}")
    assert (seen.method, seen.path, seen.body) == ("GET", f"/{shop}/_search?size=1&pretty", body)
    assert (seen.headers["traceparent"], seen.headers["content-encoding"]) == ("00-ab-cd-01", "gzip")


def test_id_with_a_slash_round_trips(proxy, client, prefix):
    assert proxy("PUT", f"/{prefix}-ids/_doc/a%2Fb%3F", {"n": 1}).status == 201
    assert client.get(index=f"{prefix}-ids", id="a/b?")["_source"] == {"n": 1}


def test_large_chunked_bulk_and_large_reply_stream_past_the_body_limit(proxy, client, prefix):
    index = f"{prefix}-large"
    client.indices.create(index=index, body={"mappings": {"enabled": False}})
    pair = encode([{"index": {}}, {"filler": "x" * 100_000}])
    assert not proxy("POST", f"/{index}/_bulk?refresh", (pair for _ in range(100))).json["errors"]
    reply = proxy("GET", f"/{index}/_search?size=100")
    assert [len(hit["_source"]["filler"]) for hit in reply.json["hits"]["hits"]] == [100_000] * 100


def test_bulk_that_is_cut_short_writes_nothing(proxy, client, prefix):
    lines = encode([{"index": {}}, {"filler": "x" * 100_000}])
    with socket.create_connection(("127.0.0.1", urlsplit(proxy.url).port)) as caller:
        head = (
            f"POST /{prefix}-cut/_bulk HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\ncontent-length: 999999"
        )
        caller.sendall(f"{head}\r\n\r\n".encode() + lines * 3)
        caller.shutdown(socket.SHUT_WR)
        assert caller.recv(100).startswith(b"HTTP/1.1 400")
    assert not client.indices.exists(index=f"{prefix}-cut")


def test_one_connection_serves_many_requests(proxy, shop):
    with closing(http.client.HTTPConnection(urlsplit(proxy.url).netloc)) as connection:
        sockets = set()
        for method in ("GET", "HEAD", "GET"):
            connection.request(method, f"/{shop}/_doc/cheap")
            sockets.add(connection.sock)
            reply = connection.getresponse()
            assert (reply.status, bool(reply.read())) == (200, method == "GET")
    assert len(sockets) == 1


@pytest.mark.parametrize("path", ["/_nodes/_all/http", "/_nodes/http?pretty", "/_nodes"])
def test_sniffers_are_told_the_proxys_address(proxy, path):
    nodes = proxy("GET", path, headers={"Accept-Encoding": "gzip"}).json["nodes"].values()
    assert {node["http"]["publish_address"] for node in nodes} == {urlsplit(proxy.url).netloc}


def test_product_and_warning_headers_are_relayed(relayed, relay):
    headers = [("X-Elastic-Product", "Elasticsearch"), ("Warning", "299 one"), ("Warning", "299 two")]
    reply = call(relay.cluster, "GET", "/")
    reply.headers += headers
    relay.fault = lambda seen: reply if seen.path == "/?marked" else None
    assert set(headers) <= set(relayed("GET", "/?marked").headers)


def test_own_api(proxy):
    assert eventually(lambda: proxy("GET", "/_purport/ready").json) == {"ready": True, "paused": False}
    assert json.loads(proxy("GET", "/_purport/nothing").body)["status"] == 404


def test_cors_is_the_clusters_to_answer_also_for_a_rewritten_search(relayed, relay, shop):
    allowed = [("Access-Control-Allow-Origin", "https://shop.example"), ("Vary", "Origin")]

    def with_cors(seen):
        if "origin" not in seen.headers:
            return None
        reply = call(relay.cluster, seen.method, seen.path, seen.body or None)
        return Response(reply.status, reply.headers + allowed, reply.body)

    relay.fault = with_cors
    origin = {"Origin": "https://shop.example"}
    preflight = relayed("OPTIONS", f"/{shop}/_search", None, origin | {"Access-Control-Request-Method": "POST"})
    rewritten = relayed("POST", f"/{shop}/_search", search(ext={"purport": {"interpretation": True}}), origin)
    assert (preflight.status, rewritten.header("x-purport")) == (200, "rewritten")
    assert set(allowed) <= set(preflight.headers) & set(rewritten.headers)
