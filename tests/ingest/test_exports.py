"""Real shops' exports, loaded with nothing said about them, and searched."""

import pytest

from purport.index.load import Choices, load_index
from purport.index.profiles import load_profile
from purport.rewrite import Rewriter

# Each text's first hits, in any order.
SEARCHES = {
    "woocommerce-sample_products": {"hoodie under $43": {"64", "79"}, "woo-hoodie-green": {"80"}, "red v-neck": {"76"}},
    "shopify-jewelery": {
        "anchor bracelet under $60": {"leather-anchor/Silver"},
        "blue chakra bracelet": {"chain-bracelet/Blue"},
    },
    "magento-products": {"mh01 xs gray": {"MH01-XS-Gray"}, "chaz hoodie orange xl under $60": {"MH01-XL-Orange"}},
    "retrotech-products": {"096009010836": {"096009010836"}, '3.125" fan': {"761345750011"}},
}


@pytest.mark.parametrize(("name", "searches"), SEARCHES.items(), ids=SEARCHES)
def test_an_export_is_searchable(client, index_name, shared, name, searches):
    load_index(client, index_name, shared / "data" / "messy" / f"{name}.csv", Choices(vectors=False))
    rewriter = Rewriter(load_profile(client, index_name))
    for text, expected in searches.items():
        body = rewriter.rewrite({"query": {"multi_match": {"query": text}}, "size": len(expected)})
        assert {hit["_id"] for hit in client.search(index=index_name, body=body)["hits"]["hits"]} == expected, text
