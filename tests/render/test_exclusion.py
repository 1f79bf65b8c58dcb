"""Exclusions on a real cluster: attached with several analyzers, and managed."""

import pytest

from purport.index.attach import attach
from purport.index.profiles import load_profile
from purport.rewrite import Rewriter
from support.managed import load, plain_index

# Each query, with the products that it must find (+) and keep out (-): a title, then any ingredients.
CASES = {
    "flapjack without nuts": [
        "+ Flapjack | oats, nutmeg, coconut",
        "+ Nut-free flapjack",
        "+ Flapjack that contains no nuts",
        "+ Flapjack free from gluten, dairy and nuts",
        "+ Flapjack with no peanuts",
        "- Flapjack | oats, hazelnuts",
        "- Flapjack, may contain nuts",
        "- Flapjack | Ingredients:almonds, oats",
        "- Nut free flapjack | oats, almonds",
        "- Flapjack, not nut free",
        "- Flapjack with nuts. Free from gluten",
        "- Flapjack with no salt, nuts, honey",
    ],
    "dairy free fudge": [
        "+ Fudge | cocoa butter, coconut milk",
        "+ Dairy free cream fudge",
        "- Dairy free fudge | sugar, milk",
        "- Cream fudge",
        "- Fudge | cocoa, butter",
        "- Fudge | sugar, whey",
    ],
    "sugar free sponge": ["+ Sponge with no sugar", "- Sponge | sugar, free range eggs", "- Sponge | flour, dextrose"],
    "curtain without tassels": ["+ Plain curtain", "- Tasselled curtain", "- Curtain with a tassel"],
    "saw without cord": ["+ Cordless saw", "- Corded saw"],
    "juice not from concentrate": ["+ Juice, not from concentrate", "- Juice from concentrate"],
    "torch without batteries": ["+ Torch (batteries not included)", "- Torch with batteries"],
    "brew no caffeine": ["+ Decaf coffee brew | coffee", "- Coffee brew"],
    "hose reel without hose": ["+ Steel hose reel", "- Hose reel and 20 m of hose"],
    "muesli sin nueces": ["+ Muesli | oats", "- Muesli | oats, walnuts", "- Muesli con almendras"],
}
ROWS = [(query, row[0], *row[2:].split(" | ")) for query, rows in CASES.items() for row in rows]
PRODUCTS = [
    {"id": str(number), "title": title, "price": 5.5, **({"ingredients": rest[0]} if rest else {})}
    for number, (_, _, title, *rest) in enumerate(ROWS)
]
GRAMS = {
    "filter": {"starts": {"type": "edge_ngram", "min_gram": 2, "max_gram": 15}},
    "analyzer": {"starts": {"tokenizer": "standard", "filter": ["lowercase", "starts"]}},
}
TEXTS = {
    "english": {"type": "text", "analyzer": "english"},
    "standard": {"type": "text"},
    "no-positions": {"type": "text", "index_options": "freqs"},
    "grams": {"type": "text", "analyzer": "starts", "search_analyzer": "standard"},
    "keyword": {"type": "keyword"},
}
EXACT = ["english", "standard", "managed"]


class Shop:
    def __init__(self, client, name, kind, folder, products=PRODUCTS, texts=("ingredients",)):
        self.client, self.name = client, name
        if kind == "managed":
            load(client, name, folder, products)
        else:
            title = TEXTS["standard" if kind == "keyword" else kind]
            properties = {"id": {"type": "keyword"}, "title": title} | dict.fromkeys(texts, TEXTS[kind])
            settings = {"analysis": GRAMS, "number_of_shards": 2}
            plain_index(client, name, products, settings=settings, mappings={"properties": properties})
            attach(client, name)
        self.rewriter = Rewriter(load_profile(client, name))

    def search(self, query):
        """The site searches titles alone."""
        body = {"size": 100, "query": {"match": {"title": query}}}
        return [
            hit["_id"]
            for hit in self.client.search(index=self.name, body=self.rewriter.decide(body).body)["hits"]["hits"]
        ]


def ids(query, mark):
    return {str(number) for number, row in enumerate(ROWS) if row[:2] == (query, mark)}


def id_of(title):
    return next(product["id"] for product in PRODUCTS if product["title"] == title)


@pytest.fixture(scope="module")
def shops(client, module_index_name, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shops")
    return {kind: Shop(client, f"{module_index_name}-{kind}", kind, folder) for kind in (*TEXTS, "managed")}


@pytest.mark.parametrize("kind", [*TEXTS, "managed"])
@pytest.mark.parametrize("query", CASES)
def test_what_is_ruled_out_stays_out(shops, kind, query):
    assert not ids(query, "-") & set(shops[kind].search(query))


@pytest.mark.parametrize("kind", EXACT)
@pytest.mark.parametrize("query", CASES)
def test_denials_and_false_friends_are_found(shops, kind, query):
    assert ids(query, "+") <= set(shops[kind].search(query))


@pytest.mark.parametrize("kind", EXACT)
def test_a_product_that_says_so_comes_first(shops, kind):
    hits = shops[kind].search("nut free flapjack")
    assert hits.index(id_of("Nut-free flapjack")) < hits.index(id_of("Flapjack"))


def test_keywords_are_read_word_by_word(shops):
    assert id_of("Flapjack") in shops["keyword"].search("flapjack without nuts")
    assert id_of("Flapjack") not in shops["keyword"].search("flapjack without oats")
    assert id_of("Flapjack") not in shops["keyword"].search("flapjack -coconut")


@pytest.mark.parametrize("kind", ["english", "managed"])
def test_writes_that_purport_never_saw(client, index_name, tmp_path, kind):
    shop = Shop(client, index_name, kind, tmp_path)
    changes = {
        id_of("Flapjack that contains no nuts"): {"title": "Flapjack with nuts"},
        id_of("Flapjack free from gluten, dairy and nuts"): {"ingredients": "oats, nuts"},
        id_of("Flapjack with no peanuts"): {"title": "Flapjack, no salt. Contains peanuts"},
        id_of("Flapjack"): {"ingredients": "oats, pecans"},
    }
    for id, change in changes.items():
        client.update(index=index_name, id=id, body={"doc": change})
    client.index(index=index_name, id="new", body={"title": "Nut free cherry flapjack"})
    client.index(index=index_name, id="nutty", body={"title": "Macadamia flapjack"}, refresh=True)
    client.indices.refresh(index=index_name)
    assert set(shop.search("flapjack without nuts")) == {"new", id_of("Nut-free flapjack")}


@pytest.mark.parametrize("kind", ["standard", "keyword", "managed"])
def test_many_things_and_many_fields_stay_within_the_clause_limit(client, index_name, tmp_path, kind):
    texts = ["ingredients", "description", *(f"feature_{letter}" for letter in "abcdefghijkl")]
    plain = {name: f"plain oats and {name}" for name in texts}
    products = [
        {"id": "plain", "title": "Oat bar", "price": 2.5} | plain,
        {"id": "fishy", "title": "Sea bar", "price": 3.5} | plain | {"feature_l": "some anchovies"},
    ]
    shop = Shop(client, index_name, kind, tmp_path, products, texts)
    assert shop.search("bar no nuts, dairy, gluten, soy, sugar, seafood, meat, eggs or preservatives") == ["plain"]
