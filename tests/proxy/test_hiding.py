"""The `purport` object of a managed index never reaches a site."""

import json
import re
import sys
from pathlib import Path

import pytest

from purport.index.choices import Choices
from purport.index.load import load_index
from support.proxy import Response, call, encode, eventually, running_proxy
from support.shop import PRODUCTS, UNREWRITTEN, WITHIN_LIMIT, in_process, search

FACTS = re.compile(rb'"purport"|"purport\.|\.purport"|purport:')
EVERYTHING = {"query": {"match_all": {}}}
TOP_HITS = {"aggs": {"shops": {"terms": {"field": "price"}, "aggs": {"top": {"top_hits": {}}}}}}
TEMPLATE = {"source": {"query": {"match": {"title": "{{text}}"}}}, "params": {"text": "oak"}}
READS = [
    ("POST", "/{index}/_search", search()),
    ("GET", "/{index}/_search", None),
    ("GET", "/{index}/_search?pretty", None),
    ("GET", "/{index}/_search?format=yaml", None),
    ("GET", "/{index}/_search?_source_includes=*", None),
    ("GET", "/{index}/_search?_source=title,purport", None),
    ("GET", "/{index}*/_search?filter_path=hits.hits._source", None),
    ("GET", "/{index},{foreign}/_search?size=20", None),
    ("GET", "/{index}-purport-*/_search?expand_wildcards=all", None),
    ("POST", "/{index}/_search", search(ext={"purport": {"rewrite": False}}) | {"_source": {"include": "*"}}),
    ("POST", "/{index}/_search", {"_source": False, "fields": ["*"]}),
    ("POST", "/{index}/_search", {"docvalue_fields": ["purport.p*"]}),
    ("POST", "/{index}/_search", {"query": {"match": {"title.purport": "oak"}}, "highlight": {"fields": {"*": {}}}}),
    ("POST", "/{index}/_search", {"collapse": {"field": "price", "inner_hits": {"name": "all"}}}),
    ("POST", "/{index}/_search", TOP_HITS),
    ("POST", "/{index}/_search/template", TEMPLATE),
    ("POST", "/_msearch", [{"index": "{index}"}, EVERYTHING, {"index": "{index}*"}, EVERYTHING]),
    ("POST", "/{index}/_msearch/template", [{}, TEMPLATE]),
    ("GET", "/{index}/_doc/cheap", None),
    ("GET", "/{index}/_source/cheap", None),
    ("GET", "/{index}/_source/cheap?format=yaml", None),
    ("POST", "/{index}/_mget", {"ids": ["cheap"]}),
    ("POST", "/_mget", {"docs": [{"_index": "{index}", "_id": "cheap"}]}),
    ("POST", "/{index}/_explain/cheap?_source=true", EVERYTHING),
    ("POST", "/{index}/_update/lamp?_source=true", {"doc": {"title": "Steel lamp"}}),
    ("POST", "/_bulk", [{"update": {"_index": "{index}", "_id": "lamp", "_source": True}}, {"doc": {"price": 30.0}}]),
    ("GET", "/{index}/_termvectors/cheap?fields=title*", None),
]


@pytest.fixture(scope="module")
def managed(client, proxy, prefix, tmp_path_factory):
    path = tmp_path_factory.mktemp("managed") / "products.jsonl"
    path.write_text("".join(json.dumps({"id": key, **product}) + "\n" for key, product in PRODUCTS.items()))
    load_index(client, name := f"{prefix}-managed", path, Choices())
    eventually(lambda: all(proxy("POST", f"/{name}/_search", search()).header("x-purport") for _ in range(10)))
    return name


@pytest.mark.parametrize("encoding", ["identity", "gzip", "zstd, snappy"])
@pytest.mark.parametrize(("method", "path", "body"), READS, ids=lambda value: str(value)[:40])
def test_facts_are_hidden(proxy, cluster_url, managed, foreign, method, path, body, encoding):
    path, body = path.format(index=managed, foreign=foreign), json.loads(json.dumps(body).replace("{index}", managed))
    reply = proxy(method, path, body, {"Accept-Encoding": encoding})
    assert (reply.status, b"title" in reply.content, FACTS.search(reply.content)) == (200, True, None)
    if "ext" not in (body or ()):
        assert FACTS.search(call(cluster_url, method, path, body).content), "the cluster itself shows none here"


def test_later_pages_hide_them_too(proxy, client, managed):
    first = proxy("POST", f"/{managed}*/_search?scroll=10s", {"size": 1})
    second = proxy("POST", "/_search/scroll", {"scroll_id": first.json["_scroll_id"]})
    pit = proxy("POST", "/_search", search(pit={"id": client.create_pit(index=managed, keep_alive="10s")["pit_id"]}))
    assert (len(second.ids), set(pit.ids)) == (1, WITHIN_LIMIT)
    assert not FACTS.search(second.content + pit.content)


def test_facts_are_hidden_in_the_shadow_and_while_paused(cluster_url, managed):
    with in_process(cluster_url, shadow=True) as proxy:
        proxy.gateway.catalogues.stop()
        for paused in (False, True):
            proxy.gateway.catalogues.paused = paused
            reply = proxy("POST", f"/{managed}/_search", search(fields=["*"]))
            assert (set(reply.ids), FACTS.search(reply.content)) == (UNREWRITTEN, None)


def test_facts_do_not_cross_the_wire(relayed, relay, managed):
    eventually(lambda: relayed("POST", f"/{managed}/_search", search()).header("x-purport"))
    for method, path, body in [
        ("POST", "_search", search(**TOP_HITS)),
        ("GET", "_doc/cheap", None),
        ("POST", "_msearch", [{}, {}]),
    ]:
        relayed(method, f"/{managed}/{path}", body)
        sent = relay.requests_to(f"/{managed}/{path}")[-1]
        assert not FACTS.search(call(relay.cluster, method, sent.path, sent.body or None).content)


@pytest.mark.parametrize(
    "body",
    [
        {"stored_fields": ["title"]},
        {"script_fields": {"one": {"script": "1"}}},
        {"_source": False},
        {"_source": []},
        {"_source": "title"},
    ],
)
def test_the_sites_choice_of_source_stands(proxy, cluster_url, managed, body):
    hits = call(cluster_url, "POST", f"/{managed}/_search", body).json["hits"]["hits"]
    for hit in hits:
        hit.get("_source", {}).pop("purport", None)
    assert proxy("POST", f"/{managed}/_search", body).json["hits"]["hits"] == hits


def test_another_indexs_field_of_that_name_is_left_alone(proxy, client, managed):
    client.index(index=f"{managed}-theirs", id="1", body='{"purport": "theirs", "price": 1.10}', refresh=True)
    content = proxy("GET", f"/{managed}*/_search").content
    assert (content.count(b'"purport"'), b"1.10" in content) == (1, True)


def test_format_in_which_they_cannot_be_hidden_is_refused(proxy, managed):
    assert proxy("POST", f"/{managed}/_search?format=yaml", {"fields": ["*"]}).status == 406


def table(**rest):
    columns = [{"name": "title", "type": "text"}, {"name": "purport", "type": "object"}]
    body = encode({"schema": columns, "datarows": [["Oak desk", {"hash": "0a"}]], **rest})
    return Response(200, [("content-type", "application/json")], body)


def test_sql_rows_lose_the_column(relayed, relay, managed):
    eventually(lambda: relayed.gateway.catalogues.touches_managed(managed))
    query = {"query": f"SELECT * FROM {managed}"}
    # The embedded engine has no SQL plugin, so the relay answers for it.
    relay.fault = lambda seen: table() if seen.path == "/_plugins/_sql" else None
    expected = {"schema": [{"name": "title", "type": "text"}], "datarows": [["Oak desk"]]}
    assert relayed("POST", "/_plugins/_sql", query).json == expected
    relay.fault = lambda seen: table(cursor="next") if seen.path == "/_plugins/_sql" else None
    assert relayed("POST", "/_plugins/_sql", query).status == 406


def peak_memory(proxy):
    """The sum of the workers' highest resident sizes so far, in MB."""
    pid = proxy.process.pid
    workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{one}/status").read_text())[1]) for one in workers) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_other_indexes_still_stream_in_constant_memory(cluster_url, client, managed, prefix):
    client.indices.create(index=(index := f"{prefix}-beside"), body={"mappings": {"enabled": False}})
    pair = encode([{"index": {"_index": index}}, {"filler": "x" * 200_000}])
    with running_proxy(cluster_url, "--log-days", "0") as proxy:
        proxy("POST", "/_bulk?refresh", pair)
        before = peak_memory(proxy)
        assert not proxy("POST", "/_bulk?refresh", (pair for _ in range(120))).json["errors"]
        for path, body in [(f"/{index}*/_search", {"size": 120}), ("/_msearch", [{"index": index}, {"size": 120}])]:
            assert len(proxy("POST", path, body).body) > 24_000_000
        assert peak_memory(proxy) - before < 15


def test_a_large_bulk_that_names_a_managed_index_late_is_enriched(proxy, client, managed, prefix):
    filler = [{"index": {"_index": f"{prefix}-filler"}}, {"filler": "x " * 600_000}]
    client.indices.create(index=f"{prefix}-filler", body={"mappings": {"enabled": False}})
    late = [{"index": {"_index": managed, "_id": "late"}}, {"title": "Pine stool", "price": 900}]
    assert not proxy("POST", "/_bulk", filler + late).json["errors"]
    assert client.get(index=managed, id="late")["_source"]["purport"]["price"] == [900]
