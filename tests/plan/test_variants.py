"""Conditions are met by one and the same variant."""

import pytest

from purport.index.attach import attach
from purport.rewrite import Rewriter

VARIANTS = {
    "apart": [{"color": "red", "size": "small", "price": 30.5}, {"color": "blue", "size": "large", "price": 15.5}],
    "together": [{"color": "blue", "size": "small", "price": 30.5}, {"color": "red", "size": "large", "price": 15.5}],
}
PROPERTIES = {"color": {"type": "text"}, "size": {"type": "text"}, "price": {"type": "float"}}


def create(client, name, properties, documents):
    client.indices.create(index=name, body={"mappings": {"properties": {"title": {"type": "text"}, **properties}}})
    client.bulk(
        index=name, body=[line for id, one in documents for line in ({"index": {"_id": id}}, one)], refresh=True
    )
    rewriter = Rewriter(attach(client, name))
    return lambda body: client.search(index=name, body=rewriter.rewrite(body))["hits"]["hits"]


@pytest.fixture(scope="module")
def nested(client, module_index_name):
    documents = [(id, {"title": "Linen shirt", "variants": variants}) for id, variants in VARIANTS.items()]
    search = create(client, module_index_name, {"variants": {"type": "nested", "properties": PROPERTIES}}, documents)

    def by_text(text):
        inside = {"multi_match": {"query": text, "fields": ["variants.color", "variants.size"]}}
        ways = [{"match": {"title": text}}, {"nested": {"path": "variants", "query": inside}}]
        return search({"query": {"bool": {"should": ways}}})

    return by_text


@pytest.mark.parametrize("text", ["red large shirt", "red shirt under $20"])
def test_nested_variants(nested, text):
    first, second = nested(text)
    assert first["_id"] == "together" and first["_score"] > second["_score"]


def test_the_sibling_that_meets_every_condition_is_shown(client, index_name):
    documents = [
        (f"{group}-{variant['color']}", {"title": "Linen shirt", "parent": group, **variant})
        for group, variants in VARIANTS.items()
        for variant in variants
    ]
    search = create(client, index_name, PROPERTIES | {"parent": {"type": "keyword"}}, documents)
    words = {"multi_match": {"query": "red shirt under $20", "fields": ["title", "color"]}}
    assert [hit["_id"] for hit in search({"query": words, "collapse": {"field": "parent"}})] == [
        "together-red",
        "apart-blue",
    ]
