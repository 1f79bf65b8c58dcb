import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.model.roles import PriceField
from purport.model.scope import SearchedField
from purport.request.find import Found, Pass, find_text
from purport.request.splice import splice
from support.site_requests import (
    LIMIT,
    PROFILE,
    ROLES,
    TEXT,
    found_in,
    group,
    lucene,
    marking,
    match,
    multi,
    nested,
    term,
)
from support.site_shapes import SHOP, TYPED, WORDS


@pytest.mark.parametrize("query", TYPED.values(), ids=TYPED)
def test_the_text_is_found_and_every_copy_is_reworded(query):
    body = {"query": query}
    before = json.dumps(body)
    found = find_text(body, PROFILE)
    assert found.text == TEXT
    result = json.dumps(splice(body, found, marking("pine table")))
    assert "pine" in result and "table" in result
    assert not any(word in result for word in ("oak", "desk", "under", "200"))
    assert json.dumps(body) == before


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("chocolate NOT nuts", "chocolate -nuts"),
        ("chocolate AND NOT nuts", "chocolate -nuts"),
        ("public:true AND (chocolate -nuts)", "chocolate -nuts"),
        (r"1\/2\" drill \(cordless\)", '1/2" drill (cordless)'),
        ('24" x 8" shelf', '24" x 8" shelf'),
        ("drill (cordless)", "drill cordless"),
        ("16:9 monitor", "16:9 monitor"),
        ("c++ book $10-$20", "c++ book $10-$20"),
        ("desk - oak", "desk - oak"),
        ("2*4 stud", "2*4 stud"),
    ],
)
def test_marks_in_a_query_string(source, text):
    assert found_in(lucene(source)).text == text


def deep(levels):
    query = multi()
    for _ in range(levels):
        query = group(must=query)
    return query


PASSED = {
    "match_all": ({"match_all": {}}, "no text"),
    "a star": (lucene("*"), "no text"),
    "blank": (multi("  "), "no text"),
    "a keyword": (match("shop", "north pole"), "no text"),
    "a number": (match("title", 7), "no text"),
    "an unknown field": (match("colour"), "no text"),
    "a category page": (match("category", "Gifts under $50"), "no text"),
    "a status": (match("status", "published"), "no text"),
    "tags": (group(must=[match("status", "new"), match("status", "published")]), "two texts"),
    "only a filter": (group(filter=multi()), "no text"),
    "only constant_score": ({"constant_score": {"filter": multi()}}, "no text"),
    "only an exclusion": (group(must_not=multi()), "no text"),
    "only rules": (lucene("shop:north AND category:(home office)"), "no text"),
    "a rule on the title": (lucene('title:"gift card" AND shop:north'), "no text"),
    "a range": (lucene("[60 TO *]"), "no text"),
    "the shopper's own syntax": (lucene('"oak desk"~2 lamp*'), "no text"),
    "mixed operators": (lucene("oak OR pine desk"), "two texts"),
    "unbalanced": (lucene("shop:north AND (oak desk"), "no text"),
    "hybrid": ({"hybrid": {"queries": [multi()]}}, "no text"),
    "two texts": (group(must=[multi(), match("description", "solid wood")]), "two texts"),
    "two single clauses": (group(must=[match("title"), match("category", "Furniture")]), "two texts"),
    "two words in unlike clauses": (
        group(must=[lucene("lamp*", fields=["title"]), match("title", "used")]),
        "two texts",
    ),
    "two words in unlike fields": (
        group(must=[group(should=[match("title", "lamp"), match("category", "lamp")]), match("title", "used")]),
        "two texts",
    ),
    "two brackets": (lucene("(oak desk) AND (in stock)"), "two texts"),
    "too long": (multi("oak " * 1100), "text too long"),
    "too long in one field": ({"match": {"title": {"query": "oak " * 1100}}}, "text too long"),
    "too long in a query string": (lucene("oak " * 1100), "text too long"),
    "too deep": (deep(40), "too deep"),
    "too many long strings": (group(must=[lucene("shop:a " * 2000)] * 500), "too large"),
    "too large": (group(should=[multi()] * 5000), "too large"),
}


@pytest.mark.parametrize(("query", "cause"), PASSED.values(), ids=PASSED)
def test_what_passes_through(query, cause):
    assert found_in(query) == Pass(cause)


def test_a_retriever_passes_through():
    assert find_text({"retriever": {"standard": {"query": multi()}}}, PROFILE) == Pass("retriever")
    assert found_in(multi(), rank={"rrf": {}}) == Pass("retriever")


def test_a_named_text_settles_doubt():
    two = group(must=[multi(), match("description", "solid wood")])
    assert found_in(two, text=TEXT).scope.restrictions == (match("description", "solid wood"),)
    assert found_in(group(filter=multi()), text=TEXT).text == TEXT
    assert found_in(group(must=[multi(word) for word in ("oak", "desk", "200")]), text=TEXT).text == TEXT
    assert found_in(multi("steel lamp"), text=TEXT) == Pass("named text not in the query")


def test_fields_keep_their_boosts_and_analyzers():
    should = [
        match("title", boost=12, analyzer="english"),
        match("description", boost=4),
        match("description", kind="match_phrase", boost=40, analyzer="simple"),
    ]
    scope = found_in(group(should=should, boost=7)).scope
    assert scope.fields == (SearchedField("title", 3, "english"), SearchedField("description", 1))
    assert scope.unit_boost == 4


def test_a_field_that_only_boosts_is_not_searched():
    scope = found_in(group(must=match("everything"), should=[match("title", boost=2), match("category")])).scope
    assert scope.fields == (SearchedField("everything"), SearchedField("title", 2))


def test_no_fields_means_the_default_fields_of_the_index():
    scope = found_in(lucene(), replace(PROFILE, default_fields=("title^2", "sku"))).scope
    assert scope.fields == (SearchedField("title", 2), SearchedField("sku"))


def scored(**options):
    return {"function_score": {"query": multi(), **options}}


TRAITS = [
    (multi(), {}, set()),
    (multi(operator="AND"), {}, {"all_words"}),
    (multi(minimum_should_match="100%"), {}, {"all_words"}),
    (group(should=[multi(operator="and"), multi()]), {}, set()),
    (group(must=multi(), filter=multi(operator="and")), {}, {"all_words"}),
    (group(must=[multi(word) for word in WORDS]), {}, {"all_words"}),
    (group(should=[multi(word) for word in WORDS]), {}, set()),
    (lucene("oak AND desk"), {}, {"all_words"}),
    (lucene("oak OR desk", default_operator="AND"), {}, set()),
    (multi(type="bool_prefix"), {}, {"as_you_type"}),
    (lucene("oak de*"), {}, {"as_you_type"}),
    (group(should=[multi(), multi(type="phrase"), multi(type="phrase_prefix")]), {}, set()),
    (group(should=[multi(), match("title", kind="match_phrase_prefix")]), {}, set()),
    (multi(), {"min_score": 0.1}, {"keeps_scale"}),
    (multi(), {"rescore": {"query": {"rescore_query": SHOP}}}, {"keeps_scale"}),
    (scored(field_value_factor={"field": "price"}), {}, set()),
    (scored(script_score={"script": "doc['price'].value"}), {}, set()),
    (scored(script_score={"script": "_score + 1"}), {}, {"keeps_scale"}),
    (scored(boost_mode="sum", weight=2), {}, {"keeps_scale"}),
    (group(must=[multi(), SHOP], filter=SHOP), {}, set()),
    (group(must=multi(), should=SHOP), {}, {"keeps_scale"}),
    (group(must=multi(), should=match("title", kind="match_phrase")), {}, set()),
    (multi(), {"sort": [{"_score": {"order": "desc"}}, "id"]}, set()),
    (multi(), {"sort": {"_score": "asc"}}, {"by_field"}),
    (multi(), {"sort": [{"price": "asc"}, "_score"]}, {"by_field"}),
]


@pytest.mark.parametrize(("query", "rest", "expected"), TRAITS)
def test_traits_of_the_scope(query, rest, expected):
    scope = found_in(query, **rest).scope
    traits = {name for name in ("all_words", "as_you_type", "keeps_scale") if getattr(scope, name)}
    assert traits | (set() if scope.by_relevance else {"by_field"}) == expected


def test_a_field_of_word_parts_is_search_as_you_type():
    profile = replace(PROFILE, schema={**PROFILE.schema, "title": replace(PROFILE.schema["title"], matches_parts=True)})
    assert found_in(match("title"), profile).scope.as_you_type
    assert not found_in(multi(), profile).scope.as_you_type


def test_restrictions_can_be_repeated():
    sized = term("variants.size", "M")
    query = group(must=multi(), filter=nested(sized, inner_hits={}), must_not=SHOP, should=term("public", True))
    scope = found_in(query, post_filter=term("sku", "1")).scope
    assert scope.restrictions == (nested(sized), group(must_not=[SHOP]))


GROUP_PRICES = (PriceField("price_0_1"), PriceField("price_2_1"), PriceField("price_2_10"))
ROW = PriceField("prices.amount", nested_path="prices", where={"prices.group": 0})


@pytest.mark.parametrize(
    ("prices", "rest", "expected"),
    [
        (GROUP_PRICES, {}, GROUP_PRICES[0]),
        (GROUP_PRICES, {"aggs": {"p": {"stats": {"field": "price_2_10"}}}}, GROUP_PRICES[2]),
        (GROUP_PRICES, {"sort": [{"price_2_1": "asc"}], "_source": ["price_0_1"]}, GROUP_PRICES[1]),
        (GROUP_PRICES, {"post_filter": {"range": {"price_2_1": {"gt": 1}}}}, GROUP_PRICES[1]),
        (GROUP_PRICES, {"docvalue_fields": ["price_2_1"]}, GROUP_PRICES[1]),
        (GROUP_PRICES, {"_source": {"excludes": ["price_2_1"]}}, GROUP_PRICES[0]),
        (GROUP_PRICES, {"sort": {"_script": {"script": "doc['price_2_1'].value"}}}, GROUP_PRICES[1]),
        ((ROW,), {}, ROW),
        (
            (ROW,),
            {"aggs": {"p": {"filter": {"terms": {"prices.group": [7]}}}}},
            replace(ROW, where={"prices.group": 7}),
        ),
        ((ROW,), {"post_filter": group(must_not=term("prices.group", 7))}, ROW),
    ],
)
def test_the_request_shows_whose_price_applies(prices, rest, expected):
    profile = replace(PROFILE, roles=replace(ROLES, prices=prices))
    assert found_in(multi(), profile, **rest).scope.price == expected


KEYS = st.sampled_from(
    """query bool must should filter must_not match multi_match query_string simple_query_string fields title term
    terms nested path dis_max queries function_score boost minimum_should_match aggs filters global highlight rescore
    highlight_query sort search_after knn wildcard value wrapper analyzer default_field type _script""".split()  # noqa: SIM905
)
SYNTAX = st.lists(st.sampled_from([*'()"\\*~^:+-|[]! ', " AND ", " OR ", "NOT ", " TO ", "oak", "title:", "2"])).map(
    "".join
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | SYNTAX | st.just(TEXT) | st.builds(multi),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=12,
)
OPTIONS = st.dictionaries(KEYS, JUNK, max_size=2)
QUERIES = st.one_of(
    JUNK,
    st.builds(lucene, SYNTAX, st.sampled_from(["query_string", "simple_query_string"])),
    OPTIONS.map(lambda junk: {"bool": {"must": multi(), **junk}}),
    OPTIONS.map(lambda junk: {"multi_match": {"query": TEXT, **junk}}),
)


@settings(max_examples=200)
@given(QUERIES, OPTIONS)
def test_any_body_is_read_or_passed_and_never_edited(query, rest):
    body = {**rest, "query": query}
    before = repr(body)
    found = find_text(body, PROFILE)
    if isinstance(found, Found):
        edit = marking("pine table", filters=(LIMIT,), sort=({"price": "asc"},), highlight="pine")
        assert splice(body, found, edit)["query"]["bool"]["filter"] == [LIMIT]
    assert repr(body) == before
