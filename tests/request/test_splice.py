import json
from dataclasses import replace

import pytest

from purport.catalogue.schema import flatten
from purport.model.scope import Edit
from support.site_requests import (
    LIMIT,
    MAPPING,
    PROFILE,
    TEXT,
    found_in,
    group,
    lucene,
    marking,
    match,
    multi,
    nested,
    spliced,
    term,
)

NEW = "oak table"
SHOP = term("shop", "north")
SIZE = term("variants.size", "M")
OURS = {"SCORING": multi(NEW)}
CHEAPEST = {"price": {"order": "asc"}}

QUERIES = {
    "copies among a bool's should become one region": (
        group(must=[SHOP], should=[match("title"), match("category")], minimum_should_match=1),
        group(
            must=[
                SHOP,
                {"SCORING": group(minimum_should_match=1, should=[match("title", NEW), match("category", NEW)])},
            ]
        ),
    ),
    "a filter and a scoring copy become one region": (
        group(must=multi(), filter=match("everything"), _name="exact"),
        group(_name="exact", must=[{"SCORING": group(must=[multi(NEW)], filter=[match("everything", NEW)])}]),
    ),
    "an alternative of the site's stays one": (
        group(should=[multi(), SHOP]),
        group(should=[OURS, SHOP]),
    ),
    "functions score purport's clause too": (
        group(must={"function_score": {"query": multi(), "weight": 2}}, should=match("title")),
        group(must=[{"function_score": {"query": OURS, "weight": 2}}], should=[match("title", NEW)]),
    ),
    "a category with the same name as the text": (
        group(must=[multi(), match("category")], filter=[match("status")]),
        group(must=[OURS, match("category")], filter=[match("status")]),
    ),
    "rules that hold single words of the text": (
        group(must=[multi(), match("category", "desk")], filter=[match("title", "oak")]),
        group(must=[OURS, match("category", "desk")], filter=[match("title", "oak")]),
    ),
    "a rule on the searched field that holds one word of the text": (
        group(must=match("title"), filter=match("title", "desk")),
        group(must=[{"SCORING": match("title", NEW)}], filter=[match("title", "desk")]),
    ),
    "a rule in another branch that holds one word of the text": (
        group(should=[multi(), group(must=[match("status", "desk"), SHOP])]),
        group(should=[OURS, group(must=[match("status", "desk"), SHOP])]),
    ),
    "a filter on fewer fields goes on narrowing": (
        group(must=multi(), filter=match("title")),
        group(must=[OURS], filter=[match("title", NEW)]),
    ),
    "a field group beside the same text is a rule": (
        lucene("title:desk AND (desk)"),
        group(must=[lucene("+*:* +title:desk"), {"SCORING": lucene(NEW)}]),
    ),
    "a rule among clauses that must all match": (
        group(should=[multi(), match("category")], minimum_should_match=2),
        group(should=[OURS, match("category")], minimum_should_match=2),
    ),
    "a look-up by exact wording": (
        group(must=multi(), should=[match("title.raw"), term("sku", TEXT)]),
        group(must=[OURS], should=[match("title.raw"), term("sku", TEXT)]),
    ),
    "an exclusion that holds the text": (
        group(must=multi(), must_not=match("title")),
        group(must=[OURS], must_not=match("title")),
    ),
    "a restricted nested is reworded in place": (
        group(should=[multi(), nested(group(must=match("variants.name"), filter=SIZE))]),
        group(should=[OURS, nested(group(must=[match("variants.name", NEW)], filter=[SIZE]))]),
    ),
    "inner_hits are never repeated": (
        nested(match("variants.name"), inner_hits={}),
        nested(match("variants.name", NEW), inner_hits={}),
    ),
    "a field searched only under a condition is not searched elsewhere": (
        group(should=[match("title"), group(must=multi(), filter=SHOP)]),
        group(should=[match("title", NEW), group(must=[OURS], filter=[SHOP])]),
    ),
    "word groups are kept, dropped and repeated": (
        group(must=[multi("oak", fuzziness=1), multi("desk"), multi("200", fuzziness=0), multi()]),
        group(must=[{"SCORING": group(must=[multi("oak", fuzziness=1), multi(NEW), multi("table", fuzziness=1)])}]),
    ),
    "a count of words shrinks with them": (
        group(should=[multi(word) for word in TEXT.split()], minimum_should_match=4),
        group(must=[{"SCORING": group(minimum_should_match=2, should=[multi("oak"), multi("table")])}]),
    ),
    "rules in a query_string": (
        lucene(f"shop:north AND ({TEXT}) AND NOT status:draft"),
        group(must_not=[lucene("status:draft")], must=[lucene("+*:* +shop:north"), {"SCORING": lucene(NEW)}]),
    ),
    "a word ruled out in a query_string stays out": (
        lucene("oak desk -sample"),
        group(must_not=[lucene("sample")], must=[{"SCORING": lucene(NEW)}]),
    ),
}


@pytest.mark.parametrize(("query", "expected"), QUERIES.values(), ids=QUERIES)
def test_regions(query, expected):
    assert spliced({"query": query}, marking(NEW))["query"] == expected


@pytest.mark.parametrize("query", [query for query, _ in QUERIES.values()], ids=QUERIES)
def test_limits_wrap_the_query(query):
    once = spliced({"query": query}, Edit())["query"]
    edit = Edit(filters=(LIMIT,), exclusions=(SHOP,))
    assert spliced({"query": query}, edit)["query"] == group(must=[once], filter=[LIMIT], must_not=[SHOP])


@pytest.mark.parametrize(
    ("kind", "source", "words", "expected"),
    [
        ("query_string", "oak desk", 'a OR shop:* "b" (c) >1', r"a or shop\:\* \"b\" \(c\) 1"),
        ("query_string", "*oak* AND *desk*", "pine 1/2", r"*pine* AND *1\/2*"),
        ("query_string", "oak de*", "pine wood de", "pine wood de*"),
        ("query_string", "oak~1 desk~1", "pine", "pine~1"),
        ("query_string", '"oak desk"~2', 'pine 2"', r'"pine 2\""~2'),
        ("query_string", "title:(oak desk)", "pine) OR (x", r"title:(pine\) or \(x)"),
        ("simple_query_string", "oak desk", "-pine | a*", r"\-pine \| a\*"),
        ("simple_query_string", "+oak +desk", "pine table", "+pine +table"),
    ],
)
def test_new_words_are_dressed_like_the_old_and_stay_text(kind, source, words, expected):
    assert json.dumps({"SCORING": lucene(expected, kind)}) in json.dumps(
        spliced({"query": lucene(source, kind)}, marking(words))
    )


def test_blank_words_match_everything_that_the_site_allows():
    result = spliced({"query": group(must=multi(), filter=SHOP)}, marking(" "))
    assert result["query"] == group(must=[{"SCORING": {"match_all": {}}}], filter=[SHOP])


def test_copies_in_aggregations():
    def body(main, plain, under_global):
        facets = {
            "own": {"filter": under_global},
            "shop": {"filter": SHOP},
            "by": {"filters": {"filters": [under_global]}},
        }
        aggs = {"plain": {"filter": plain}, "all": {"global": {}, "aggs": facets}}
        return {"query": main, "aggs": aggs, "post_filter": multi(), "suggest": {"text": TEXT}}

    copy = {"MATCHING": multi(NEW)}
    expected = body(group(must=[OURS], filter=[LIMIT]), copy, group(must=[copy], filter=[LIMIT]))
    assert spliced(body(multi(), multi(), multi()), marking(NEW, filters=(LIMIT,))) == expected


def test_word_groups_in_an_aggregation_are_copies_too():
    words = group(must=[multi(word) for word in TEXT.split()])
    result = spliced({"query": words, "aggs": {"own": {"filter": words}}}, marking(NEW))
    assert result["aggs"]["own"]["filter"] == group(must=[{"MATCHING": group(must=[multi("oak"), multi("table")])}])


def test_copies_in_rescore_and_highlight_queries_are_reworded():
    def rest(text):
        phrase = match("title", text, kind="match_phrase")
        highlight = {"highlight_query": phrase, "fields": [{"title": {"highlight_query": phrase}}]}
        return {"rescore": [{"query": {"rescore_query": phrase}}], "highlight": highlight}

    assert spliced({"query": multi(), **rest(TEXT)}, marking(NEW, highlight=NEW)) == {"query": OURS, **rest(NEW)}


def test_a_top_level_knn_gets_the_limits():
    result = spliced({"query": multi(), "knn": {"field": "v", "filter": SHOP}}, marking(NEW, filters=(LIMIT,)))
    assert result["knn"] == [{"field": "v", "filter": [SHOP, group(must=[{"match_all": {}}], filter=[LIMIT])]}]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ({}, {"sort": [CHEAPEST, "_score"], "track_scores": True}),
        (
            {"sort": ["_score", "id"], "track_scores": False},
            {"sort": [CHEAPEST, "_score", "id"], "track_scores": False},
        ),
        ({"rescore": {"query": {"rescore_query": SHOP}}}, {"sort": [CHEAPEST, "_score"], "track_scores": True}),
        ({"search_after": [9, 1.5]}, {"search_after": [9, 1.5], "sort": [CHEAPEST, "_score"], "track_scores": True}),
        ({"sort": "_score", "search_after": [1.5]}, None),
        ({"sort": "id"}, None),
        ({"size": 0}, None),
    ],
)
def test_only_an_order_by_relevance_is_replaced(rest, expected):
    assert spliced({"query": multi(), **rest}, marking(NEW, sort=(CHEAPEST,))) == {"query": OURS, **(expected or rest)}


def test_a_limit_joins_the_sites_query_on_the_same_variants():
    cheap = {"range": {"variants.price": {"lt": 200}}}
    body = {"query": group(must=multi(), filter=nested(SIZE, inner_hits={}))}
    site = spliced(body, marking(NEW, filters=(nested(cheap),)))["query"]["bool"]["must"][0]
    assert site["bool"]["filter"] == [nested(group(must=[SIZE], filter=[cheap]), inner_hits={})]


def test_a_limit_on_other_rows_is_not_joined():
    row = nested(group(filter=[term("variants.size", "price"), {"range": {"variants.price": {"lt": 200}}}]))
    site = spliced({"query": group(must=multi(), filter=nested(SIZE))}, marking(NEW, filters=(row,)))["query"]
    assert site["bool"]["must"][0]["bool"]["filter"] == [nested(SIZE)]


@pytest.mark.parametrize("edit", [marking(NEW), Edit()])
@pytest.mark.parametrize(
    "query", [lucene(), lucene(default_field="*"), multi(fields=["*"]), lucene(f"shop:a AND ({TEXT})")]
)
def test_the_facts_of_a_managed_index_are_never_searched(query, edit):
    own = {"title": {"type": "text", "fields": {"purport": {"type": "text"}}}}
    facts = {"purport": {"properties": {"denies": {"type": "keyword"}}}}
    profile = replace(PROFILE, schema=flatten({"properties": MAPPING["properties"] | own | facts}), managed=True)
    names = [field.name for field in found_in(query, profile).scope.fields]
    assert "title" in names and not any("purport" in name for name in names)
    assert f'"fields": {json.dumps(names)}' in json.dumps(spliced({"query": query}, edit, profile))
