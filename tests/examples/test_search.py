"""Search by example through the library, on a real cluster."""

from dataclasses import replace

import pytest

from purport.examples.likeness import NEAREST
from purport.index.choices import Choices
from purport.library import Catalogues
from purport.library.live import LiveRewriter
from purport.model.errors import PurportError
from purport.model.profile import Dialect
from purport.rewrite import Rewriter
from support.managed import load
from support.proxy import ids

TENANT = {"term": {"tenant": "a"}}
IN_STOCK = {"term": {"availability": "in stock"}}
MEASURES = ["text", "sound", "unstored", "frames.vector"]


def request(like, text=None, filters=(TENANT,), **rest):
    must = [{"multi_match": {"query": text, "fields": ["title"]}}] if text else []
    query = {"bool": {"must": must, "filter": list(filters)}}
    return {"query": query, "size": 20, "ext": {"purport": {"like": like}}, **rest}


@pytest.fixture
def search(client, shop, live):
    return lambda *given, **rest: client.search(index=shop, body=live.rewrite(request(*given, **rest)))


@pytest.fixture(scope="module")
def profile(client, shop):
    catalogues = Catalogues(client)
    catalogues.refresh()
    return catalogues.profile(shop)


@pytest.mark.parametrize("by", MEASURES)
def test_the_most_alike_come_first_without_the_example_its_variants_or_what_is_hidden(search, by):
    found = ids(search({"ids": ["linen"], "by": by}))
    assert set(found[:2]) == {"striped", "dear"}
    assert not {"linen", "linen-xl", "theirs", "theirs-gone"} & set(found)


@pytest.mark.parametrize("by", MEASURES)
@pytest.mark.parametrize(
    ("text", "first", "never"),
    [
        ("like this, under $50, without stripes", {"hers", "red"}, {"striped", "dear", "boots"}),
        ("more like this one", {"striped", "dear"}, {"theirs"}),
        ("something like this but cheaper", {"striped"}, {"hers", "dear"}),
        ("like this but in red", {"red"}, {"boots", "striped"}),
        ("boots not suede", {"boots", "her-boots", "work-boots"}, {"gone", "striped"}),
    ],
)
def test_words_beside_an_example_bind(search, by, text, first, never):
    found = ids(search({"ids": ["linen"], "by": by}, text))
    assert found[0] in first
    assert not never & set(found)


def test_words_that_no_product_has_give_way_to_the_example_and_the_limits(client, shop, live):
    outcome = live.decide(request({"ids": ["linen"], "by": "sound"}, "like this but snazzier, under $35, no stripes"))
    assert ids(client.search(index=shop, body=outcome.body)) == ["red"]
    assert outcome.interpretation["relaxed"] == [{"kind": "word", "label": "snazzier"}]


def test_a_named_text_needs_no_place_in_the_query(client, shop, live):
    body = {"query": TENANT, "ext": {"purport": {"like": {"ids": ["linen"]}, "text": "like this under $25"}}}
    outcome = live.decide(body)
    assert ids(client.search(index=shop, body=outcome.body)) == ["red"]
    [reading] = outcome.interpretation["readings"]
    assert outcome.interpretation["text"][reading["start"] : reading["end"]] == "under $25"


@pytest.mark.parametrize("by", MEASURES)
def test_an_analogy(search, by):
    assert ids(search({"analogy": ["linen", "hers", "boots"], "by": by}))[0] == "her-boots"


def test_a_vector_of_the_sites_own(search):
    assert ids(search({"vector": [0, 3.6, 0], "by": "sound"}))[0] == "work-boots"


@pytest.mark.parametrize("by", ["text", "sound"])
@pytest.mark.parametrize(("disliked", "kind"), [("striped", "Boots"), ("work-boots", "Shirts")])
def test_less_like_those_lowers_their_kind(search, by, disliked, kind):
    found = search({"ids": ["linen", "boots"], "unlike": [disliked], "by": by})
    assert found["hits"]["hits"][0]["_source"]["category"] == kind and disliked not in ids(found)


def test_feedback_keeps_the_liked_among_the_hits_and_like_this_does_not(search):
    like = {"ids": ["red"], "unlike": ["dear"], "by": "sound"}
    assert set(ids(search(like, "shirt"))) == {"red", "linen", "linen-xl", "striped", "hers"}
    assert set(ids(search(like, "shirt like this"))) == {"linen", "striped", "hers"}


def test_reordering_keeps_the_hits_the_facets_and_the_pages(client, shop, live, search):
    facets = {"aggs": {"kinds": {"terms": {"field": "category"}}}, "sort": ["_score", "item_group_id", "_doc"]}
    plain = client.search(index=shop, body=live.rewrite(request(None, "men", **facets)))
    like = {"top": 1, "by": "sound"}
    whole = search(like, "men", **facets)
    assert (set(ids(whole)), whole["aggregations"]) == (set(ids(plain)), plain["aggregations"])
    kinds = [hit["_source"]["category"] for hit in whole["hits"]["hits"] if "sound" in hit["_source"]]
    assert kinds == sorted(kinds, key=lambda kind: kind != kinds[0]) and ids(whole) != ids(plain)
    pages = [search(like, "men", size=3, **facets, **{"from": at}) for at in range(0, 12, 3)]
    assert [id for page in pages for id in ids(page)] == ids(whole)


def test_a_ticked_facet_narrows_the_hits_and_keeps_the_example(search):
    boots = {"term": {"category": "Boots"}}
    like = {"ids": ["linen"], "by": "sound"}
    named = {"bool": {"filter": boots, "_name": "purport.choices"}}
    assert ids(search(like, post_filter=boots)) == ids(search(like, filters=[TENANT, named])) != []


def test_a_post_filter_that_is_no_facet_hides_examples(search):
    hidden = {"filters": (), "post_filter": {"bool": {"must": [TENANT, {"term": {"category": "Boots"}}]}}}
    assert "can see no product" in refusal(search, {"ids": ["theirs"]}, **hidden)
    assert ids(search({"ids": ["linen"], "by": "sound"}, **hidden))


def test_a_post_filter_that_keeps_a_category_out_is_no_facet(search):
    hidden = {"bool": {"must_not": {"term": {"category": "Boots"}}}}
    assert "can see no product" in refusal(search, {"ids": ["boots"]}, post_filter=hidden)


def test_a_best_result_that_a_post_filter_hides_is_no_example(live):
    def aims_at_theirs(**rest):
        body = live.rewrite(request({"top": 1, "by": "sound"}, "zanzibar shirt", (), **rest))
        return "'vector': [1.0, 0.0, 0.0]" in str(body)

    only_red = {"bool": {"filter": [TENANT, {"ids": {"values": ["red"]}}]}}
    assert (aims_at_theirs(), aims_at_theirs(post_filter=only_red)) == (True, False)


@pytest.mark.parametrize("text", ["shirt", "shirt like this"])
def test_the_scale_of_the_sites_scores_changes_nothing(client, shop, live, text):
    def found(weight):
        body = request({"ids": ["red"]}, text)
        body["query"] = {"function_score": {"query": body["query"], "weight": weight}}
        return ids(client.search(index=shop, body=live.rewrite(body)))

    assert found(2**-10) == found(2**10) != []


def test_min_score_stays_a_limit_on_the_words(client, shop, live, search):
    plain = client.search(index=shop, body=live.rewrite(request(None, "leather work", min_score=1)))
    assert set(ids(search({"ids": ["hers"], "by": "sound"}, "leather work", min_score=1))) == set(ids(plain)) != set()


def refusal(search, *given, **rest):
    with pytest.raises(PurportError) as raised:
        search(*given, **rest)
    return str(raised.value)


@pytest.mark.parametrize("text", [None, "shirt"])
@pytest.mark.parametrize(
    "like", [lambda id: {"ids": [id]}, lambda id: {"unlike": [id]}, lambda id: {"analogy": ["linen", id, "boots"]}]
)
def test_a_hidden_example_is_answered_like_one_that_does_not_exist(search, like, text):
    assert refusal(search, like("theirs"), text) == refusal(search, like("nothing"), text).replace("nothing", "theirs")


@pytest.mark.parametrize(
    "stock", [IN_STOCK, {"bool": {"must_not": {"terms": {"availability": ["out of stock", "draft"]}}}}]
)
def test_substitutes_lift_only_the_stock_filter_and_only_for_what_is_sold_out(search, stock):
    filters = [TENANT, stock]
    found = ids(search({"ids": ["gone"], "substitutes": True}, filters=filters))
    assert found[0] in ("boots", "work-boots") and not {"also-gone", "draft"} & set(found)
    assert "can see no product" in refusal(search, {"ids": ["gone"]}, filters=filters)
    for id in ("draft", "theirs-gone"):
        assert "can see no product" in refusal(search, {"ids": [id], "substitutes": True}, filters=filters)


def test_substitutes_of_the_same_category_come_first(search):
    like = {"ids": ["boots"], "vector": [2, -0.4, 0], "by": "sound"}
    assert search(like)["hits"]["hits"][0]["_source"]["category"] == "Shirts"
    assert search(like | {"substitutes": True})["hits"]["hits"][0]["_source"]["category"] == "Boots"


def test_substitutes_are_in_stock_where_the_site_shows_everything(search):
    assert "also-gone" in ids(search({"ids": ["gone"]}))
    assert "also-gone" not in ids(search({"ids": ["gone"], "substitutes": True}))


@pytest.mark.parametrize(
    ("like", "told"),
    [
        ({}, "needs one of"),
        ({"id": "linen"}, "unknown field `id`"),
        ({"ids": ["linen"] * 51}, "<= 50"),
        ({"top": 11}, "<= 10"),
        ({"ids": ["linen"], "unlike": ["linen"]}, "both"),
        ({"analogy": ["linen", "hers"]}, "length 3"),
        ({"ids": ["linen"], "by": "smell"}, "takes 'text', "),
        ({"ids": ["linen"], "by": "look"}, "`images` extra"),
        ({"ids": ["linen-xl"], "by": "sound"}, "nothing to compare"),
        ({"picture": "http://shop.example/a.jpg"}, "base64"),
        ({"picture": bytes(10_000_001)}, "10 MB"),
        ({"vector": [1, 2, 3]}, "needs `by`"),
        ({"vector": [1, 2], "ids": ["linen"], "by": "sound"}, "as many numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes_are_named(search, like, told):
    assert told in refusal(search, like)


def test_a_field_with_no_index_of_neighbours_is_scored_exactly(client, shop, profile):
    flat = replace(profile, schema=profile.schema | {"sound": replace(profile.schema["sound"], searchable=False)})
    body = Rewriter(flat).rewrite(
        request({"ids": ["linen"], "by": "sound"}), lambda probe: client.search(index=shop, body=probe)
    )
    assert "knn" not in str(body)
    assert ids(client.search(index=shop, body=body))[:3] == ["striped", "dear", "red"]


@pytest.mark.parametrize(("version", "reach"), [((8, 12), {}), ((9, 0), {"k": NEAREST})])
def test_elasticsearch_gets_its_own_clause(client, shop, profile, version, reach):
    rewriter = Rewriter(replace(profile, dialect=Dialect("elasticsearch", version, has_knn=True)))
    body = rewriter.rewrite(
        request({"ids": ["linen"], "by": "sound"}), lambda probe: client.search(index=shop, body=probe)
    )
    among = body["query"]["bool"]["filter"]
    knn = {"field": "sound", "query_vector": [1, 0, 0], "num_candidates": NEAREST, "filter": among, **reach}
    assert body["query"]["bool"]["must"] == {"knn": knn}


def test_a_managed_index_compares_meanings_and_copes_with_a_product_that_has_no_vector(client, index_name, tmp_path):
    titles = ["Leather sofa", "Velvet couch", "Steel frying pan", "Cast iron skillet", "Oak table"]
    rows = [{"id": str(at), "title": title, "price": 10 + at} for at, title in enumerate(titles)]
    load(client, index_name, tmp_path, rows, Choices())
    client.index(index=index_name, id="new", body={"title": "Pine table"}, refresh=True)
    live = LiveRewriter(client, index_name)

    def first(id, text=None):
        return ids(client.search(index=index_name, body=live.rewrite(request({"ids": [id]}, text, ()))))[0]

    assert (first(0), first(2), first("new"), first(0, "like this, not velvet") != "1") == ("1", "3", "4", True)
    points = live.map({})["points"]
    assert len(points) == 6 and all("purport" not in point["source"] for point in points)
    live.close()
