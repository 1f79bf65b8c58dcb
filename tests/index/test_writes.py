"""Writes through a real proxy."""

import gzip
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from purport.engine.capabilities import detect
from purport.engine.state import StateStore
from purport.index.choices import Choices
from purport.index.lease import KIND, Claim
from purport.index.manifest import Manifest
from purport.index.profiles import load_profile
from purport.index.status import index_status
from purport.index.sync import sync_index
from purport.index.versions import Versions
from purport.model.roles import Role, Roles
from purport.model.vector import vector_field, vector_key
from purport.proxy.writes_facts import WriteEnricher
from purport.proxy.writes_items import Write
from support.managed import AGREEING, found, load, plain_index, products
from support.proxy import call, encode, eventually, running_proxy
from support.relay import Relay, error
from support.shop import in_process

BULK = [
    {"index": {"_id": "a"}},
    {"title": "Elm shelf 24 in.", "price": 5, "purport": {"price": [1]}, "purport.hash": "forged"},
    {"create": {"_id": "a"}},
    {"title": "Conflict"},
    {"update": {"_id": "a"}},
    {"doc": {"title": "Elm shelf"}},
    {"update": {"_id": "a"}},
    {"doc": {"title": "Elm shelf", "purport": {"price": [1]}}},
    {"update": {"_id": "0"}},
    {"doc": {"price": 77.5}},
    {"delete": {"_id": "1"}},
    {"delete": {"_id": "absent"}},
    {"update": {"_id": "absent"}},
    {"doc": {"title": "Missing"}},
    {"update": {"_id": "b"}},
    {"doc": {"title": "Upserted 2 kg"}, "doc_as_upsert": True},
    {"update": {"_id": "c"}},
    {"script": "ctx._source.price += 1", "upsert": {"title": "Scripted", "price": 3}},
    {"index": {"_id": "d"}},
    {"title": "Bad price", "price": "cheap"},
    {"index": {"_id": "e", "version": 9, "version_type": "external"}},
    {"title": "External"},
    {"index": {"_id": "e", "version": 8, "version_type": "external"}},
    {"title": "Older"},
]


@pytest.fixture(scope="module")
def name(client, module_index_name, tmp_path_factory):
    rows = [
        *products(3, ingredients="oats, sugar"),
        {"id": "bar", "title": "Oat bar", "ingredients": "oats. Nut free.", "price": 2},
    ]
    load(client, module_index_name, tmp_path_factory.mktemp("writes"), rows, Choices())
    return module_index_name


@pytest.fixture(scope="module")
def proxy(cluster_url, name):
    with running_proxy(cluster_url) as running:
        yield running


def facts(client, name, id):
    return client.get(index=name, id=id)["_source"]["purport"]


def outcomes(reply):
    items = (next(iter(item.items())) for item in reply.json["items"])
    return [(op, item["_id"], item["status"], item.get("result"), item.get("_version")) for op, item in items]


def test_a_bulk_is_answered_as_a_plain_index_answers_it(cluster_url, client, proxy, name, index_name):
    plain_index(
        client, index_name, products(3), mappings={"dynamic": False, "properties": {"price": {"type": "double"}}}
    )
    honest = [{key: value for key, value in line.items() if not key.startswith("purport")} for line in BULK]
    honest[7] = {"doc": {"title": "Elm shelf"}}
    reply = proxy("POST", f"/{name}/_bulk", gzip.compress(encode(BULK)), {"Content-Encoding": "gzip"})
    assert outcomes(reply) == outcomes(call(cluster_url, "POST", f"/{index_name}/_bulk", honest))
    assert (facts(client, name, "a")["price"], facts(client, name, "0")["price"]) == ([5], [77.5])
    assert sync_index(client, name).corrected == 0


def test_single_writes_are_enriched_and_keep_their_numbers(cluster_url, client, proxy, name):
    assert proxy("PUT", f"/{name}/_create/one", b'{"title": "Ash stool", "price": 19.90}').status == 201
    assert b"19.90" in call(cluster_url, "GET", f"/{name}/_source/one").body
    assert proxy("PUT", f"/{name}/_create/one", {"title": "Again"}).status == 409
    before = facts(client, name, "one")
    assert proxy("POST", f"/{name}/_update/one", {"doc": {"price": 19.9}}).json["result"] == "noop"
    assert proxy("POST", f"/{name}/_update/one", {"doc": {"price": None, "title": "Garden hose"}}).status == 200
    after = facts(client, name, "one")
    assert after["price"] is None and ("vector" not in before or after["vector"] != before["vector"])
    id = proxy("POST", f"/{name}/_doc?refresh=true", {"title": "No id", "price": 4}).json["_id"]
    assert facts(client, name, id)["price"] == [4]
    assert index_status(client, name).coverage.stale == 0


@pytest.mark.parametrize(
    ("path", "body"),
    [("_doc/bad", b"{broken"), ("_doc/bad", b"[1]"), ("_bulk", b'{"index":{}}\n{}'), ("_bulk", b"x\n")],
)
def test_the_cluster_judges_a_malformed_write(cluster_url, proxy, name, path, body):
    assert proxy("POST", f"/{name}/{path}", body).json == call(cluster_url, "POST", f"/{name}/{path}", body).json


def test_a_missing_model_costs_a_write_only_its_vector(client, name, tmp_path):
    enrich = WriteEnricher(client, name, Manifest(name, Roles({Role.TITLE: ("title",)}), str(tmp_path)))
    [write] = enrich([Write("index", name, "x", None, b'{"title": "Oak"}')])
    assert b'"hash"' in write.body and b"embedded" not in write.body


def test_a_write_that_the_cluster_refuses_for_its_facts_goes_in_without_them(client, proxy, index_name):
    index_name += "-purport-1"
    meta = {"purport": {"format": 1, "name": index_name, "roles": {"fields": {"title": ["title"]}}}}
    plain_index(
        client, index_name, [], mappings={"_meta": meta, "dynamic": "strict", "properties": {"title": {"type": "text"}}}
    )
    reply = proxy("POST", f"/{index_name}/_bulk", [{"delete": {"_id": "0"}}, {"index": {"_id": "1"}}, {"title": "Oak"}])
    assert (reply.json["errors"], [status for _, _, status, *_ in outcomes(reply)]) == (False, [404, 201])


def test_a_block_left_by_a_dead_machine_is_lifted_and_a_sites_own_is_not(client, proxy, name):
    index = Versions(client, name).current.index
    client.indices.add_block(index=index, block="write")
    assert proxy("PUT", f"/{name}/_doc/held", {"title": "Held"}).status == 403
    StateStore(client).put(KIND, name, Claim("dead", "upgrade", time.time() + 1, index))
    with ThreadPoolExecutor() as pool:
        single = pool.submit(proxy, "PUT", f"/{name}/_doc/held", {"title": "Held"})
        bulk = pool.submit(proxy, "POST", "/_bulk", [{"index": {"_index": name, "_id": "too"}}, {"title": "Held"}])
        terse = pool.submit(proxy, "POST", f"/{name}/_bulk?filter_path=errors", [{"index": {"_id": "3"}}, {"n": 1}])
    assert (single.result().status, bulk.result().json["errors"]) == (201, False)
    assert terse.result().json == {"errors": False}


@pytest.mark.parametrize(
    "filter_path",
    [
        "errors",
        "items.*.error",
        "-took,-items.*._*",
        "**.status,err*",
        "items.**,-**.error.*",
        "absent",
        "*.*.error.t*",
    ],
)
def test_a_filtered_bulk_reply_is_the_one_that_the_cluster_gives(cluster_url, proxy, name, filter_path):
    bulk = [{"update": {"_id": "2"}}, {"doc": {}}, {"update": {"_id": "absent"}}, {"doc": {}}]
    path = f"/{name}/_bulk?filter_path={filter_path}"
    assert proxy("POST", path, bulk).body == call(cluster_url, "POST", path, bulk).body


def test_a_site_that_rebuilds_by_deleting_its_index_falls_back_to_attached(client, proxy, index_name, tmp_path):
    def cheap():
        reply = proxy("POST", f"/{index_name}/_search", {"query": {"match": {"title": "table under $11.50"}}})
        return sorted(reply.ids)

    load(client, index_name, tmp_path, products(4))
    assert proxy("DELETE", f"/{index_name}").json == {"acknowledged": True}
    assert proxy("PUT", f"/{index_name}").status == 200
    bulk = [line for row in products(3) for line in ({"index": {"_id": f"new-{row['id']}"}}, row)]
    assert not proxy("POST", f"/{index_name}/_bulk?refresh=true", bulk).json["errors"]
    assert "purport" not in client.get(index=index_name, id="new-0")["_source"]
    eventually(lambda: cheap() == ["new-0", "new-1"])


def test_an_alias_that_the_site_made_is_never_deleted_as_an_index(client, proxy, index_name, tmp_path):
    plain_index(client, f"{index_name}_v1", products(1), aliases={index_name: {}})
    for _ in range(2):
        load(client, index_name, tmp_path, products(2), user=AGREEING)
    assert proxy("DELETE", f"/{index_name}").status == 400
    assert client.count(index=index_name)["count"] == 2


def test_a_sync_corrects_a_size_that_was_changed_round_the_proxy(client, proxy, name):
    def wide():
        return proxy("POST", f"/{name}/_search", {"query": {"match": {"title": "plank at least 8 ft"}}}).ids

    proxy("PUT", f"/{name}/_doc/plank", {"title": "Plank 10 ft."})
    proxy("PUT", f"/{name}/_doc/grown", {"title": "Plank 2 ft."})
    client.update(index=name, id="plank", body={"doc": {"title": "Plank 4 ft."}})
    client.update(index=name, id="grown", body={"doc": {"title": "Plank 12 ft."}})
    sync_index(client, name)
    eventually(lambda: wide() == ["grown"])


def test_what_is_written_round_the_proxy_is_found_and_breaks_no_limit(client, proxy, name):
    def search(text):
        return set(
            proxy(
                "POST",
                f"/{name}/_search",
                {"query": {"multi_match": {"query": text, "fields": ["title", "ingredients"]}}, "size": 50},
            ).ids
        )

    eventually(lambda: "bar" in search("oat bar under $5") & search("oat bar without nuts"))
    client.update(
        index=name, id="bar", body={"script": "ctx._source.price = 50; ctx._source.ingredients = 'oats, almonds'"}
    )
    client.index(index=name, id="raw", body={"title": "Oat bar", "ingredients": "oats", "price": 3})
    client.index(
        index=name, id="nutty", body={"title": "Oat bar", "ingredients": "oats, peanuts", "price": 9}, refresh=True
    )
    for _ in ("as written", "after a sync"):
        assert search("oat bar") >= {"bar", "raw", "nutty"}
        assert search("oat bar under $5") & {"bar", "raw", "nutty"} == {"raw"}
        assert search("oat bar over $40") & {"bar", "raw", "nutty"} == {"bar"}
        assert search("oat bar without nuts") & {"bar", "raw", "nutty"} == {"raw"}
        sync_index(client, name)


def test_a_429_reaches_the_caller_and_is_not_sent_again(cluster_url, name):
    with Relay(cluster_url) as relay, in_process(relay.url) as proxy:
        relay.fault = lambda seen: error(429, "rejected_execution_exception") if "/_bulk" in seen.path else None
        assert proxy("POST", f"/{name}/_bulk", BULK[:2]).status == 429
        assert len(relay.requests_to(f"/{name}/_bulk")) == 1


def test_another_models_vector_is_neither_indexed_nor_searched(client, name):
    if not load_profile(client, name).encoder or detect(client).engine != "opensearch":
        pytest.skip("needs OpenSearch with k-NN, and the model")
    stale = {"title": "From a stale worker", "purport": {"vector": {vector_key("other/model"): [1, 2]}}}
    client.index(index=name, id="stale", body=stale, refresh=True)
    query = {"knn": {vector_field("other/model"): {"vector": [1, 2], "k": 5, "ignore_unmapped": True}}}
    assert found(client, name, query) == set()
