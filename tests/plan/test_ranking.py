"""Order and recall on a real cluster, in an index with the `english` analyzer and in a managed one."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.embed.encoder import load_encoder
from purport.index.attach import attach
from purport.index.choices import Choices
from purport.index.load import load_index
from purport.index.profiles import load_profile
from purport.model.options import Options
from purport.model.settings import Settings
from purport.rewrite import Rewriter

# A query, the product that has to come first, and the others of its shop. A product is `title | field=value`.
CASES = [
    ("tablet", "Lightweight 11 inch student tablet", "Tablet cover for tablet", "Stylus for tablet"),
    ("case for pixel", "Rugged case for Pixel", "Pixel phone with case"),
    ("strap for garmin", "Woven nylon Garmin strap", "Garmin with strap"),
    ("jalapeno", "Sliced jalapeños", "Sliced olives"),
    ("32 inch tv", 'Slim 32" LED HDTV', "43 inch TV"),
    ("stroler", "Folding pushchair", "Folding chair"),
    ("lamp table", "Small round walnut lamp table", "Table lamp"),
    ("table lamp", "Small round brass table lamp", "Lamp table"),
    ("grey coat with red lining", "Long grey wool coat with a red lining", "Red coat with grey lining"),
    ("jacket with brown sleeves", "Brown-sleeved varsity jacket", "Brown jacket with sleeves"),
    ("yellow raincoat", "Hooded walking raincoat | color=yellow", "Raincoat with yellow buttons | color=blue"),
    ("burgundy scarf", "Long scarf | color=dark red", "Scarf | color=green"),
    ("teal couch", "Deep corner sofa with storage | color=grey", "Teal dress | color=teal"),
    ("rose walker", "Notes on grammar | author=Rose Walker", "The walker and the rose | author=Tom Rose"),
    ("orange router", "Fibre router | brand=Orange", "Router with orange stripe | brand=Linko"),
    ("settee", "Two seat sofa", "Seat pad"),
    ("wht shelves", "White shelf", "Oak shelf"),
    ("kitchen fawcet", "Pull-down kitchen faucet", "Kitchen towel"),
    ("tooth brush", "Bamboo toothbrush", "Brush, fine tooth"),
    ("creme brulee torch", "Crème brûlée torch kit", "Torch"),
    ("generator", "Portable petrol generator set", "General kit"),
    ("hand mixer", "Five speed electric hand mixer", "Hand mixer | stock=0"),
    ("cheapest kettle", "Small travel kettle | price=15", "Kettle | price=40", "Kettle filter | price=2"),
    ("lactose free", "Lactose free yoghurt", "Garden spade"),
]
OTHERS = {
    "desks": [
        "Oak writing desk | price=300",
        "Pine desk | price=90",
        "Oak shelf | price=60",
        "Pine sideboard | price=500",
    ],
    "drills": ["Cordless hammer drill 18V | sku=HD-4410 | stock=0", "Cordless hammer drill 20V | sku=HD-5520", "Rake"],
    "pipes": ["Copper pipe 1/2 in.", "Pipe 3 inch"],
    "secret": ["Zanzibar lantern | brand=Quillon Labs | sku=ZX-9901-PRO"],
    "clothes": ["Waterproof rain jacket", "Cotton socks", "Stroller hook"],
}
SHOPS = {str(number): products for number, (_, *products) in enumerate(CASES)} | OTHERS
FIELDS = ["title^3", "brand", "author", "color", "sku"]


def product(shop, line):
    title, *pairs = line.split(" | ")
    said = dict(pair.split("=") for pair in pairs)
    return {
        "shop": shop,
        "title": title,
        **said,
        "price": float(said.get("price", 10)),
        "stock": int(said.get("stock", 3)),
    }


PRODUCTS = [product(shop, line) for shop, lines in SHOPS.items() for line in reversed(lines)]


class Shop:
    def __init__(self, client, name):
        self.client, self.name, self.profile = client, name, load_profile(client, name)
        self.encode = self.profile.encoder and load_encoder(self.profile.encoder).meaning
        self.rewriter = Rewriter(self.profile, encode=self.encode)
        self.probes = 0

    def send(self, body):
        return self.client.search(index=self.name, body=body)

    def probe(self, body):
        self.probes += 1
        return self.send(body)

    def search(self, text, shop, rewriter=None, operator="or", fields=FIELDS, **rest):
        words = {"multi_match": {"query": text, "fields": fields, "operator": operator}}
        body = {"query": {"bool": {"must": words, "filter": {"term": {"shop.keyword": shop}}}}, **rest}
        self.outcome = (rewriter or self.rewriter).decide(body, self.probe, Options(interpretation=True))
        self.reply = self.send(self.outcome.body or body)
        return [hit["_source"]["title"] for hit in self.reply["hits"]["hits"]]

    def relaxed(self):
        return [(one["kind"], one["label"]) for one in self.outcome.interpretation["relaxed"]]


@pytest.fixture(scope="module")
def attached(client, module_index_name):
    name = f"{module_index_name}-attached"
    text = {"type": "text", "analyzer": "english", "fields": {"keyword": {"type": "keyword"}}}
    templates = [{"text": {"match_mapping_type": "string", "mapping": text}}]
    client.indices.create(index=name, body={"mappings": {"dynamic_templates": templates}})
    client.bulk(index=name, body=[line for one in PRODUCTS for line in ({"index": {}}, one)], refresh=True)
    attach(client, name)
    return Shop(client, name)


@pytest.fixture(scope="module")
def managed(client, module_index_name, tmp_path_factory):
    path = tmp_path_factory.mktemp("ranking") / "products.jsonl"
    path.write_text("".join(json.dumps({"id": f"p{at}", **one}) + "\n" for at, one in enumerate(PRODUCTS)))
    load_index(client, f"{module_index_name}-managed", path, Choices())
    return Shop(client, f"{module_index_name}-managed")


@pytest.fixture(params=["attached", "managed"], scope="module")
def shop(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def with_vectors(managed):
    if not managed.encode:
        pytest.skip("needs a cluster with k-NN, and the encoder")
    return managed


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0] for case in CASES])
def test_the_right_product_comes_first(shop, number):
    query, first, *_ = CASES[number]
    assert shop.search(query, str(number))[0] == first.split(" | ")[0]


def test_the_sites_field_boosts_decide_between_fields(shop):
    number = str([case[0] for case in CASES].index("yellow raincoat"))
    assert shop.search("yellow", number, fields=["title"]) == ["Raincoat with yellow buttons"]
    assert shop.search("yellow", number, fields=["title", "color^10"])[0] == "Hooded walking raincoat"


def test_a_setting_makes_a_colour_a_filter(shop):
    number = str([case[0] for case in CASES].index("burgundy scarf"))
    assert len(shop.search("burgundy scarf", number)) == 2
    assert shop.search("burgundy scarf", number, Rewriter(shop.profile, Settings(filter_colours=True))) == [
        "Long scarf"
    ]


def test_a_guess_is_dropped_only_when_nothing_meets_it(shop):
    assert shop.search("desk under 100", "desks") == ["Pine desk"] and not shop.relaxed()
    assert len(shop.search("desk under 50", "desks")) == 2 and shop.relaxed() == [("guess", "under 50")]


def test_an_explicit_limit_is_never_dropped(shop):
    assert shop.search("walnut desk under $50", "desks", operator="and") == []


def test_the_least_important_word_is_dropped_and_the_limit_kept(shop):
    assert shop.search("mahogany desk under $100", "desks", operator="and") == ["Pine desk"]
    assert shop.relaxed() == [("word", "mahogany")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("xqzzy vintage mahogany desk under $100", "Pine desk"),
        ("writing desk cotton socks lantern", "Oak writing desk"),
    ],
)
def test_many_words_are_dropped_where_two_are_not_enough(shop, text, found):
    assert shop.search(text, "desks", operator="and") == [found]


def test_a_size_comes_first_where_the_site_has_a_min_score(shop):
    assert shop.search("0.5 inch pipe", "pipes", min_score=0.1)[0] == "Copper pipe 1/2 in."


def test_a_size_is_highlighted_as_the_catalogue_spells_it(shop):
    shop.search("0.5in pipe", "pipes", highlight={"fields": {"title": {}}})
    assert "<em>1</em>/<em>2</em>" in shop.reply["hits"]["hits"][0]["highlight"]["title"][0]


def test_every_page_has_the_same_plan(shop):
    whole = shop.search("mahogany desk", "desks", operator="and")
    pages = [shop.search("mahogany desk", "desks", operator="and", size=1, **{"from": at}) for at in range(3)]
    assert [title for page in pages for title in page] == whole and shop.reply["hits"]["total"]["value"] == len(
        whole
    ) == 2


def test_substitutes_follow_a_sold_out_match(shop):
    assert shop.search("hd4410", "drills") == ["Cordless hammer drill 18V", "Cordless hammer drill 20V"]
    assert shop.relaxed() == [("stock", "sold out")]
    assert shop.search("hd5520", "drills") == ["Cordless hammer drill 20V"]


@pytest.mark.parametrize("nonsense", ["asdfgh qwerty", "xzqvw", "lkjlkjlkj", "zzzz", "blorptastic", "!!!", "9x8q7z6"])
def test_nonsense_finds_nothing(shop, nonsense):
    assert not any(shop.search(nonsense, name) for name in OTHERS)


def test_a_correction_is_shown_only_to_callers_who_can_see_the_word(shop):
    shop.search("zanzibr", "secret")
    assert [one["label"] for one in shop.outcome.interpretation["corrections"]] == ["zanzibar"]
    shop.search("zanzibr", "desks")
    assert "zanzibar" not in json.dumps(shop.outcome.interpretation)


@pytest.mark.parametrize(("text", "kind"), [("quillon labs", "name"), ("zx9901pro", "code")])
def test_a_name_or_a_code_is_shown_only_to_callers_who_can_see_it(shop, text, kind):
    for name, kinds in (("secret", [kind]), ("desks", [])):
        shop.search(text, name)
        assert [reading["kind"] for reading in shop.outcome.interpretation["readings"]] == kinds


def test_a_word_that_only_hidden_products_have_is_dropped_like_an_unknown_one(shop):
    assert (
        shop.search("oak lantern", "desks", operator="and") == shop.search("oak xqzzy", "desks", operator="and") != []
    )


def test_a_failed_probe_leaves_the_first_plan(attached):
    def refuse(body):
        raise ConnectionError

    body = {"query": {"match": {"title": "desk under 50"}}}
    assert attached.rewriter.decide(body, refuse) == attached.rewriter.decide(body)


def test_a_facet_request_with_the_text_in_a_filter_gets_the_same_limit(attached):
    words = {"match": {"title": "desk under $100"}}
    outcomes = attached.rewriter.decide_all([{"query": {"bool": {"filter": words}}}, {"query": words}])
    assert [attached.send(outcome.body)["hits"]["total"]["value"] for outcome in outcomes] == [1, 1]


def test_a_new_word_outranks_its_correction(attached):
    attached.client.index(index=attached.name, body=product("desks", "Pine deck"), id="new", refresh=True)
    try:
        assert attached.search("pine deck", "desks")[0] == "Pine deck"
    finally:
        attached.client.delete(index=attached.name, id="new", refresh=True)


def test_credenza_finds_a_sideboard_through_knn(with_vectors):
    assert with_vectors.search("credenza", "desks") == ["Pine sideboard"]
    nearest = next(clause for clause in clauses(with_vectors.outcome.body) if "knn" in clause)
    (knn,) = nearest["knn"].values()
    knn.pop("filter")
    assert with_vectors.send({"query": nearest})["hits"]["hits"][0]["_source"]["title"] == "Pine sideboard"


def test_meaning_fills_in_where_no_word_matches_and_keeps_the_limit(with_vectors):
    assert with_vectors.search("something to keep me dry", "clothes") == ["Waterproof rain jacket"]
    assert [kind for kind, _ in with_vectors.relaxed()] == ["meaning"]
    assert with_vectors.search("something to keep me dry over $500", "clothes") == []


WORDS = [
    "desk",
    "oak",
    "under",
    "over",
    "$50",
    "100",
    "no",
    "without",
    "red",
    "navy",
    "2x4",
    "inch",
    "cheapest",
    "hd-4410",
    "for",
    "with",
    "-",
    "free",
    '"',
    "(",
    "é",
    "settee",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), min_size=1, max_size=25), st.sampled_from(["or", "and"]))
def test_the_cluster_accepts_every_rewrite_and_the_shop_filter_holds(shop, words, operator):
    shop.search("desk " + " ".join(words), "desks", operator=operator)
    assert shop.outcome.cause is None
    assert {hit["_source"]["shop"] for hit in shop.reply["hits"]["hits"]} <= {"desks"}


def clauses(node):
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from clauses(child)
