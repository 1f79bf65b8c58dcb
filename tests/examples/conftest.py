"""A shop with two tenants in one index, which has vectors of its own."""

import pytest

from purport.index.attach import attach
from purport.library.live import LiveRewriter
from support.managed import plain_index

VECTOR = {"type": "knn_vector", "dimension": 3, "method": {"name": "hnsw", "engine": "lucene", "space_type": "l2"}}
KEYWORD = {"type": "keyword"}
MAPPINGS = {
    "_source": {"excludes": ["unstored"]},
    "properties": {
        **dict.fromkeys(["tenant", "availability", "category", "item_group_id"], KEYWORD),
        "title": {"type": "text", "analyzer": "english"},
        "price": {"type": "float"},
        "sound": VECTOR,
        "unstored": VECTOR,
        "frames": {"type": "nested", "properties": {"vector": VECTOR}},
    },
}
PRODUCTS = {
    "linen": ("Men blue linen shirt", "Shirts", 39.99, [1, 0, 0], {"item_group_id": "linen"}),
    "linen-xl": ("Men blue linen shirt XL", "Shirts", 39.99, None, {"item_group_id": "linen"}),
    "striped": ("Men blue striped linen shirt", "Shirts", 30, [1, 0.1, 0], {}),
    "dear": ("Men blue linen shirt deluxe", "Shirts", 90, [1, 0.2, 0], {}),
    "red": ("Men red cotton shirt", "Shirts", 20, [1, 0.5, 0], {}),
    "hers": ("Women blue linen shirt", "Shirts", 39.99, [1, 0, 2], {}),
    "boots": ("Men leather boots", "Boots", 80, [0, 3, 0], {}),
    "her-boots": ("Women leather boots", "Boots", 85, [0, 3, 2], {}),
    "work-boots": ("Men leather work boots", "Boots", 70, [0, 3.5, 0], {}),
    "gone": ("Men suede boots", "Boots", 75, [0, 3.1, 0], {"availability": "out of stock"}),
    "also-gone": ("Men suede desert boots", "Boots", 75, [0, 3.2, 0], {"availability": "out of stock"}),
    "draft": ("Men suede riding boots", "Boots", 75, [0, 3.3, 0], {"availability": "draft"}),
    "theirs": ("Men blue linen zanzibar shirt", "Shirts", 10, [1, 0, 0], {"tenant": "b"}),
    "theirs-gone": ("Zanzibar boots", "Boots", 10, [0, 3, 0], {"tenant": "b", "availability": "out of stock"}),
}


def _row(id, title, category, price, vector, rest):
    row = {"id": id, "title": title, "category": category, "price": price, "item_group_id": id}
    vectors = {"sound": vector, "unstored": vector, "frames": [{"vector": vector}] * 2} if vector else {}
    return row | vectors | {"tenant": "a", "availability": "in stock"} | rest


@pytest.fixture(scope="module")
def shop(client, module_index_name):
    rows = [_row(id, *product) for id, product in PRODUCTS.items()]
    settings = {"index.knn": True, "index.knn.derived_source.enabled": False, "number_of_shards": 2}
    plain_index(client, module_index_name, rows, mappings=MAPPINGS, settings=settings)
    attach(client, module_index_name)
    return module_index_name


@pytest.fixture(scope="module")
def live(client, shop):
    rewriter = LiveRewriter(client, shop)
    yield rewriter
    rewriter.close()
