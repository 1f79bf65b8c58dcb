"""Learned products on a real cluster, with a model that pushes the wrong products as hard as it can."""

import pytest

from purport.index.attach import attach
from purport.model.learned import Learned, Level, Mix
from purport.model.settings import Settings
from purport.plan.predict import ENTRY
from purport.rewrite import Rewriter
from support.managed import plain_index

PRODUCTS = {
    "plain": ("Oak desk", 150, "north", "DK-1001"),
    "dear": ("Walnut writing bureau", 900, "north", "BU-2002"),
    "drawers": ("Pine desk with drawers", 100, "north", "DK-3003"),
    "hidden": ("Steel desk", 90, "south", "DK-4004"),
    "lamp": ("Brass lamp", 20, "north", "LA-5005"),
    "new": ("Bamboo desk", 120, "north", "DK-6006"),
}
MAPPING = {
    "properties": {
        "title": {"type": "text"},
        "price": {"type": "float"},
        **{name: {"type": "keyword"} for name in ("id", "shop", "sku")},
    }
}
DESKS = {"plain", "drawers", "hidden", "new"}


def remembering(**shares):
    return b"".join(ENTRY.pack(list(PRODUCTS).index(id), share) for id, share in shares.items())


MODEL = Learned(
    products=tuple(PRODUCTS),
    memory={
        "desk": remembering(dear=0.65, hidden=0.2, drawers=0.1, lamp=0.02),
        "dk1001": remembering(dear=0.9),
    },
    popular=(Level(8, ("dear", "hidden", "drawers")),),
    mix=Mix(memory=3, popularity=3),
)


@pytest.fixture(scope="module")
def profile(client, module_index_name):
    rows = [dict(zip(("id", "title", "price", "shop", "sku"), (id, *row), strict=True)) for id, row in PRODUCTS.items()]
    plain_index(client, module_index_name, rows, mappings=MAPPING)
    return attach(client, module_index_name)


@pytest.fixture
def search(client, profile):
    def send(body):
        return client.search(index=profile.name, body=body)

    def search(body, learned=MODEL, **settings):
        return send(Rewriter(profile, Settings(**settings), learned=learned).decide(body, send).body)

    return search


def clause(text, **options):
    return {"multi_match": {"query": text, "fields": ["title", "sku"], **options}}


def asking(text, **rest):
    return {"query": clause(text), **rest}


def ids(reply):
    return [hit["_id"] for hit in reply["hits"]["hits"]]


def test_a_chosen_product_comes_first_without_the_words(search):
    assert ids(search(asking("Desk")))[:3] == ["dear", "hidden", "drawers"]


def test_learning_can_be_turned_off(search):
    assert set(ids(search(asking("desk"), off=frozenset({"learning"})))) == DESKS


@pytest.mark.parametrize(
    ("text", "ruled_out", "first"), [("desk under $200", "dear", "hidden"), ("desk without drawers", "drawers", "dear")]
)
def test_what_the_shopper_ruled_out_stays_out(search, text, ruled_out, first):
    found = ids(search(asking(text)))
    assert ruled_out not in found
    assert found[0] == first


def test_the_sites_filter_holds_for_hits_and_facets(search):
    query = {"bool": {"must": clause("desk"), "filter": {"term": {"shop": "north"}}}}
    reply = search({"query": query, "aggs": {"shops": {"terms": {"field": "shop"}}}})
    assert ids(reply)[0] == "dear"
    assert [bucket["key"] for bucket in reply["aggregations"]["shops"]["buckets"]] == ["north"]


def test_a_copy_of_the_text_in_a_facet_matches_the_same_products(search):
    copy = {"filter": clause("desk"), "aggs": {"ids": {"terms": {"field": "id"}}}}
    reply = search(asking("desk", aggs={"all": {"global": {}, "aggs": {"copy": copy}}}))
    counted = {bucket["key"] for bucket in reply["aggregations"]["all"]["copy"]["ids"]["buckets"]}
    assert counted == set(ids(reply)) == set(PRODUCTS)


def test_pages_and_collapsing_follow_the_learned_order(search):
    pages = [id for start in range(0, 6, 2) for id in ids(search(asking("desk", size=2, **{"from": start})))]
    assert pages == ids(search(asking("desk")))
    assert ids(search(asking("desk", collapse={"field": "shop"}))) == ["dear", "hidden"]


@pytest.mark.parametrize("options", [{}, {"operator": "and"}])
@pytest.mark.parametrize("sort", [["price"], [{"price": "desc"}], ["_doc"], [{"_score": "asc"}]])
def test_which_products_match_does_not_depend_on_the_sort(search, options, sort):
    body = {"query": clause("desk", **options)}
    assert set(ids(search(body | {"sort": sort}))) == set(ids(search(body)))


def test_a_weak_prediction_stays_out_where_every_hit_has_to_be_good(search):
    assert "lamp" not in ids(search(asking("cheapest desk")))
    assert "lamp" not in ids(search({"query": clause("desk", operator="and")}))


def test_facets_sent_beside_a_sorted_page_count_its_hits(client, profile):
    outcomes = Rewriter(profile, learned=MODEL).decide_all([asking("desk", size=0), asking("desk", sort=["price"])])
    totals = [client.search(index=profile.name, body=one.body)["hits"]["total"]["value"] for one in outcomes]
    assert totals == [6, 6]


def test_scores_keep_their_size_where_the_site_depends_on_it(search):
    def scores(learned):
        return {hit["_id"]: hit["_score"] for hit in search(asking("desk", min_score=0.01), learned)["hits"]["hits"]}

    before, after = scores(None), scores(MODEL)
    assert all(before[id] <= after[id] <= 1.5 * before[id] for id in DESKS)
    assert after["hidden"] > after["plain"]
    assert after["dear"] < 2


def test_a_known_code_finds_its_product_first(search):
    found = ids(search(asking("DK-1001")))
    assert found[0] == "plain"
    assert "dear" not in found


def test_popularity_admits_nothing(search):
    assert ids(search(asking("qzxwvk"))) == []
    assert ids(search(asking("lamp"))) == ["lamp"]


def test_a_new_product_with_every_word_beats_popular_ones(search):
    assert ids(search(asking("bamboo desk")))[0] == "new"
