"""Sizes and codes on a real cluster, in an index with the `english` analyzer and in a managed one."""

import json

import pytest

from purport.index.attach import attach
from purport.index.choices import Choices
from purport.index.load import load_index
from purport.index.profiles import load_profile
from purport.rewrite import Rewriter

TITLES = [
    "Copper pipe 1/2 in.",
    "Copper pipe 1-1/2 in.",
    "Copper pipe 2 in.",
    "Copper pipe 2 ft.",
    "Copper pipe 5 in., 2-pack",
    "Vent 24 in. W x 8 in. H",
    "Vent 8 in. W x 24 in. H",
    "Vent 24 in. x 6 in., pack of 8",
    "Panel 2 in. x 4 in.",
    "Panel 2 ft. x 4 ft.",
    "Plywood 3/4 in. x 48 in. x 96 in.",
    "Plywood 1/4 in. x 4 in. x 9 in.",
    "Shelf 60 cm",
    "Shelf 80 cm",
    "Shelf 24-pack",
    "Drive 1000GB",
    "Drive 2 TB with 1 year warranty",
    "Rug 5 ft. W x 8 ft. L",
    "Rug 7 ft. 6 in. x 9 ft. 6 in.",
    "Rug 8 ft. x 10 ft.",
    "Rug 12 ft. L x 9 ft. W",
    "Rug 250x350 cm",
    "Rug cleaner",
    'Screen 32" with 3 ports',
    "Screen 55 inch with 2 in. bezel",
    "Screen 39-1/2 in.",
    "Screen 40 inch",
    "Screen 2 in 1",
    "Tent 1,5 kg",
    "Tent 5 lbs.",
    "Tent 2,800 g",
    "Tent 4 kg",
    "Hammer 16 oz. (CMHT51398)",
    "Hammer (CMHT51399)",
    "Pump K6400",
    "Pump 6000",
]
SKUS = {
    "Latch": "58-204",
    "Stop": "58-209",
    "Gauge": "PRX-QL820",
    "Meter": "PRX-QL825",
    "Tile": "RFT-418",
    "Cap": "RFT-4180",
}
PRODUCTS = [
    *({"title": title, "sku": f"ZZ{9000 + number}"} for number, title in enumerate(TITLES)),
    *({"title": title, "sku": sku} for title, sku in SKUS.items()),
    {"title": "Jar", "sku": "JR-1", "ean": "0012345678905", "description": "A glass jar that holds 750 ml of jam"},
]
FIRST = {
    "0.5in pipe": "Copper pipe 1/2 in.",
    "2 inch pipe": "Copper pipe 2 in.",
    "1.5 inch pipe": "Copper pipe 1-1/2 in.",
    "24 inch pipe": "Copper pipe 2 ft.",
    "24 x 8 vent": "Vent 24 in. W x 8 in. H",
    "8 H by 24 W vent": "Vent 24 in. W x 8 in. H",
    "6x24 vent": "Vent 24 in. x 6 in., pack of 8",
    '2"x4" panel': "Panel 2 in. x 4 in.",
    "24x48 inch panel": "Panel 2 ft. x 4 ft.",
    "4x8 plywood": "Plywood 3/4 in. x 48 in. x 96 in.",
    "24 inch shelf": "Shelf 60 cm",
    "shelf pack of 24": "Shelf 24-pack",
    "1 tb drive": "Drive 1000GB",
    "7x9 rug": "Rug 7 ft. 6 in. x 9 ft. 6 in.",
    "0.75 litres": "Jar",
    "cmht 51398 hammer": "Hammer 16 oz. (CMHT51398)",
    "pump 6400": "Pump K6400",
    "rft418": "Tile",
}
ONLY = {
    "rug at least 8 ft wide": {"Rug 8 ft. x 10 ft.", "Rug 12 ft. L x 9 ft. W", "Rug 250x350 cm"},
    "screen under 40 inches": {'Screen 32" with 3 ports', "Screen 39-1/2 in."},
    "screen 40 inches or more": {"Screen 40 inch", "Screen 55 inch with 2 in. bezel"},
    "tent between 2 and 3 kg": {"Tent 5 lbs.", "Tent 2,800 g"},
    "58 204": {"Latch"},
    "prxql82": {"Gauge", "Meter"},
    "12345678905": {"Jar"},
}


@pytest.fixture(scope="module", params=["attached", "managed"])
def shop(request, client, module_index_name, tmp_path_factory):
    name = f"{module_index_name}-{request.param}"
    if request.param == "managed":
        path = tmp_path_factory.mktemp("shop") / "products.jsonl"
        path.write_text("".join(json.dumps(product) + "\n" for product in PRODUCTS))
        load_index(client, name, path, Choices(vectors=False))
    else:
        text = {"type": "text", "analyzer": "english", "fields": {"keyword": {"type": "keyword"}}}
        client.indices.create(index=name, body={"mappings": {"properties": dict.fromkeys(PRODUCTS[-1], text)}})
        client.bulk(index=name, body=[line for product in PRODUCTS for line in ({"index": {}}, product)], refresh=True)
        attach(client, name)
    rewriter = Rewriter(load_profile(client, name))

    def search(query, fields=("title^3", "sku", "ean", "description")):
        body = rewriter.rewrite({"query": {"multi_match": {"query": query, "fields": list(fields)}}})
        return [
            (hit["_source"]["title"], hit["_score"]) for hit in client.search(index=name, body=body)["hits"]["hits"]
        ]

    return name, search


@pytest.mark.parametrize(("query", "title"), FIRST.items())
def test_the_product_with_the_size_or_code_comes_first(shop, query, title):
    assert shop[1](query)[0][0] == title


@pytest.mark.parametrize(("query", "titles"), ONLY.items())
def test_bounds_and_whole_codes_filter(shop, query, titles):
    assert {title for title, _ in shop[1](query)} == titles


def test_a_code_field_that_the_site_does_not_search_stays_hidden(shop):
    assert shop[1]("58-204", ["title"]) == []


def test_a_product_written_since_the_profile_is_found(shop, client):
    name, search = shop
    client.index(index=name, body={"title": "Vent 13 in. x 17 in.", "sku": "QWE-77/12B"}, refresh=True)
    for query in ("qwe7712b", "QWE 77 12B", "qwe-771", "13x17 vent", '13" by 17" vent'):
        assert search(query)[0][0] == "Vent 13 in. x 17 in.", query
