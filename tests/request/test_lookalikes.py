"""A site's own full-text rules that look like typed text still hold."""

import pytest

from purport.index.attach import attach
from purport.rewrite import Rewriter
from support.site_requests import MAPPING, group, lucene, match, multi

PRODUCTS = {
    "sofa": ("Refurbished sofa", "Three seats"),
    "couch": ("Couch", "A sofa for two"),
    "cushion": ("Cushion", "For a sofa"),
    "lamp": ("Lamp", "Refurbished"),
    "oak": ("Oak shelf", "Fits over a desk"),
    "desk": ("Oak desk", "Solid"),
    "plain": ("Dark chocolate", "Cocoa and sugar"),
    "free": ("Nut free chocolate", "Made without nuts"),
    "nutty": ("Chocolate bar", "With nuts"),
    "almond": ("Almond chocolate", "Crunchy"),
}
CASES = {
    "a word on the title": (group(must=[match("title", "lamp"), match("title", "refurbished")]), set()),
    "a word that has a synonym": (group(must=[match("title", "couch"), match("title", "refurbished")]), set()),
    "the typed word, on the title": (group(must=[multi("sofa"), match("title", "sofa")]), {"sofa"}),
    "the typed word, in both fields": (group(must=[match("description", "sofa"), match("title", "sofa")]), set()),
    "one of the typed words": (group(must=[match("title", "oak desk"), match("title", "desk")]), {"desk"}),
    "required, with the text optional": (group(must=match("title", "couch"), should=multi("three seats")), {"couch"}),
    "a phrase": (lucene('"oak desk" without glass', default_operator="and"), {"desk"}),
    "a phrase, simply": (lucene('"a sofa" -two', "simple_query_string", fields=["description"]), {"cushion"}),
    "a phrase and a word": (lucene('"oak desk" shelf', default_operator="and"), set()),
    "NOT among the typed words": (lucene("shop:north AND (chocolate NOT nuts)"), {"plain", "free"}),
    "a minus among the typed words": (lucene("chocolate -nuts"), {"plain", "free"}),
    "NOT outside the typed words": (lucene("(chocolate) AND NOT nuts"), {"plain", "almond"}),
}


@pytest.fixture(scope="module")
def rewriter(client, module_index_name):
    client.indices.create(index=module_index_name, body={"settings": {"number_of_replicas": 0}, "mappings": MAPPING})
    lines = [
        line
        for key, (title, description) in PRODUCTS.items()
        for line in ({"index": {"_id": key}}, {"title": title, "description": description, "shop": "north"})
    ]
    client.bulk(index=module_index_name, body=lines, refresh=True)
    return Rewriter(attach(client, module_index_name))


@pytest.mark.parametrize(("query", "expected"), CASES.values(), ids=CASES)
def test_hits(client, module_index_name, rewriter, query, expected):
    def search(body):
        return client.search(index=module_index_name, body=body)

    assert {hit["_id"] for hit in search(rewriter.rewrite({"query": query}, search))["hits"]["hits"]} == expected
