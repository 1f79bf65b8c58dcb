"""The requests of real integrations, from `attach` to the cluster's reply."""

import json
from functools import partial

import pytest

from purport.engine.capabilities import parses
from purport.index.attach import attach
from purport.model.roles import Overrides
from purport.request.dsl import without
from purport.rewrite import Rewriter
from support.platforms import PLATFORMS
from support.site_requests import MAPPING, group, multi, nested, term
from support.site_shapes import TYPED

SITES = """django-dsl-drf elasticpress elasticsuite haystack-oscar laravel-scout magento search-ui searchkick searchkit
shopware spree spring-data""".split()  # noqa: SIM905


def ids(reply):
    return [hit.get("_id") or hit["fields"]["_id"][0] for hit in reply["hits"]["hits"]]


def marked(reply):
    fragments = reply["hits"]["hits"][0].get("highlight", {}).values()
    return [fragment.replace("</em> <em>", " ") for each in fragments for fragment in each]


def facets(body, reply):
    """What the aggregations count, less what is meant to count the whole index."""
    asked = body.get("aggs", body.get("aggregations", {}))
    return {
        name: without(counts, "doc_count") if "global" in asked[name] else counts
        for name, counts in reply.get("aggregations", {}).items()
        if "global" not in asked[name] or "oak" in json.dumps(asked[name])
    }


def skip_if_too_new(client, query):
    if "combined_fields" in json.dumps(query) and not parses(client, query):
        pytest.skip("this engine has no combined_fields, so it refuses the site's own request")


def attached(client, index, site):
    client.indices.create(index=index, body=site["mapping"])
    lines = [line for key, doc in site["docs"].items() for line in ({"index": {"_id": key}}, doc)]
    client.bulk(index=index, body=lines, refresh=True)
    in_cents = site["price_field"]["unit"] == "cents"
    return Rewriter(attach(client, index, Overrides(price_scale=100) if in_cents else Overrides()))


@pytest.mark.parametrize("name", SITES)
def test_hits_facets_and_highlights(client, index_name, shared, name):
    site = json.loads((shared / "sites" / f"{name}.json").read_text(encoding="utf-8"))
    rewriter = attached(client, index_name, site)

    def search(body):
        return client.search(index=index_name, body=body)

    bodies = site["body"][1::2] if isinstance(site["body"], list) else [site["body"]]
    rewritten = [outcome.body for outcome in rewriter.decide_all(bodies, search)]
    replies = [search(body) for body in rewritten]
    assert ids(replies[0]) == ["cheap"]
    if "highlight" in bodies[0]:
        assert marked(replies[0]) == ["<em>Oak desk</em>"]

    # Whatever counts `dear` changes when it is deleted.
    client.delete(index=index_name, id="dear", refresh=True)
    for body, reply in zip(rewritten, replies, strict=True):
        after = search(body)
        assert after["hits"]["total"] == reply["hits"]["total"]
        assert facets(body, after) == facets(body, reply)


@pytest.mark.parametrize("name", PLATFORMS)
def test_other_platforms_and_layouts_of_prices(client, index_name, name):
    site = PLATFORMS[name]
    skip_if_too_new(client, site["body"]["query"])
    search = partial(client.search, index=index_name)
    outcome = attached(client, index_name, site).decide(site["body"], lambda probe: search(body=probe))
    assert "dear" in ids(search(body=site["body"]))
    assert (outcome.cause, ids(search(body=outcome.body))) == (None, ["cheap"])


@pytest.fixture(scope="module")
def shop(client, module_index_name):
    client.indices.create(index=module_index_name, body={"settings": {"number_of_replicas": 0}, "mappings": MAPPING})
    for key, title, price in [
        ("cheap", "Oak desk", 150),
        ("dear", "Oak desk 200 under shelf", 480),
        ("other", "Steel lamp", 30),
    ]:
        rules = {"shop": "north", "status": "new, published and on sale", "public": True, "category": "Furniture"}
        variants = [{"name": title, "size": "M"}]
        product = {"title": title, "description": "Made to last.", "price": price, "variants": variants, **rules}
        client.index(index=module_index_name, id=key, body=product, refresh=True)
    return Rewriter(attach(client, module_index_name))


# Their rules leave out every product of this shop, or their text is optional.
OTHER_HITS = {
    "beside a filter on the title": [],
    "a rule on an unknown field": [],
    "odd rules": [],
    "optional": ["cheap", "other"],
}


@pytest.mark.parametrize("shape", TYPED)
def test_other_shapes_of_request(client, module_index_name, shop, shape):
    skip_if_too_new(client, TYPED[shape])
    body = shop.rewrite({"query": TYPED[shape], "highlight": {"fields": {"title": {}}}})
    reply = client.search(index=module_index_name, body=body)
    assert ids(reply) == OTHER_HITS.get(shape, ["cheap"])
    # As for the site's own request, only a field that it searches by name is marked.
    if ids(reply) and shape not in ("nested", "a catch-all", "one field group and a rule"):
        assert marked(reply) == ["<em>Oak desk</em>"]


def test_one_variant_meets_every_condition_and_is_the_one_shown(client, index_name):
    client.indices.create(index=index_name, body={"settings": {"number_of_replicas": 0}, "mappings": MAPPING})
    for key, prices in {"one": [("M", 300), ("M", 150), ("S", 90)], "apart": [("M", 300), ("S", 90)]}.items():
        variants = [{"size": size, "price": price} for size, price in prices]
        client.index(index=index_name, id=key, body={"title": "Oak desk", "variants": variants}, refresh=True)
    body = {"query": group(must=multi(), filter=nested(term("variants.size", "M"), inner_hits={}))}
    reply = client.search(index=index_name, body=Rewriter(attach(client, index_name)).rewrite(body))
    assert ids(reply) == ["one"]
    (shown,) = reply["hits"]["hits"][0]["inner_hits"]["variants"]["hits"]["hits"]
    assert shown["_source"] == {"size": "M", "price": 150}
