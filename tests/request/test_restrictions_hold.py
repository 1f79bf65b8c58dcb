"""No rewrite returns or counts a document that the site's restrictions exclude.

A generated site is a function from a text clause to a request. Given `match_all` for that clause, the cluster itself
says which documents the restrictions allow.
"""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.index.attach import attach
from purport.rewrite import Rewriter
from support.site_requests import MAPPING, group, lucene, match, multi, nested, term

TITLES = ["Oak desk", "Oak desk 24 x 8 in", "Pine desk with drawer", "Oak sofa", "Steel couch", "Steel lamp"]
KINDS = product(TITLES, ["north", "south"], [90.0, 480.0], ["Oak desk", "Lighting"])
DOCS = {
    str(number): {
        "id": str(number),
        "title": title,
        "description": f"A sturdy {title.lower()} that is made to last for many years in any room of the house.",
        "shop": shop,
        "price": price,
        "category": category,
        "status": ["published", "published", "oak draft"][number % 3],
        "public": number % 5 > 0,
        "sku": f"FX-{3000 + number}",
        "variants": [{"name": title, "size": "ML"[number % 7 > 3]}, {"name": "Spare part", "size": "S"}],
    }
    for number, (title, shop, price, category) in enumerate(KINDS)
}
EVERYTHING = {"match_all": {}}
IDS = {"ids": {"terms": {"field": "id", "size": 100}}}

TEXTS = st.sampled_from(
    [
        "oak desk",
        "oak",
        "lighting",
        "oak desk under $200",
        "under $200",
        "cheapest couch under $200",
        "desk without drawer",
        "oak dsek",
        "desk 24 x 8",
        "FX-3007",
        "published walnut desk",
    ]
)
CLAUSES = st.sampled_from(
    [
        multi,
        lambda text: multi(text, operator="and"),
        lambda text: multi(text, type="bool_prefix"),
        lambda text: match("everything", text),
        lambda text: multi(text, fields=["title", "description", "category", "status"]),
        lambda text: lucene(text),
        lambda text: lucene(" AND ".join(f"{word}*" for word in text.split()), fields=["title"]),
        lambda text: lucene(text, "simple_query_string", fields=["title", "category"]),
        lambda text: group(should=[match("title", text), match("category", text), term("sku", text)]),
        lambda text: group(must=multi(text), filter=match("everything", text, operator="and")),
        lambda text: group(must=[multi(word) for word in text.split()]),
        lambda text: {"dis_max": {"queries": [match("title", text), nested(match("variants.name", text))]}},
    ]
)
RULES = st.sampled_from(
    [
        term("shop", "north"),
        term("public", True),
        match("category", "Oak desk", operator="and"),
        match("category", "Lighting"),
        match("status", "published"),
        match("status", "oak"),
        group(filter=match("title", "sofa")),
        lucene("shop:south AND NOT status:draft"),
        lucene("north", fields=["shop"]),
        nested(term("variants.size", "M")),
        {"range": {"price": {"gte": 100}}},
    ]
)
WRAPPERS = st.sampled_from(
    [
        lambda text, rule: group(must=text, filter=rule),
        lambda text, rule: group(must=[rule, text]),
        lambda text, rule: group(must=text, must_not=rule),
        lambda text, rule: group(should=[text], must_not=rule),
        lambda text, rule: group(must=rule, should=[text, text], minimum_should_match=1),
        lambda text, rule: group(filter=rule, should=text),
        lambda text, rule: group(should=[text, rule], minimum_should_match=2),
        lambda text, rule: group(should=[text, rule], minimum_should_match="100%"),
        lambda text, rule: group(should=[group(must=text, filter=[rule, term("shop", s)]) for s in ("north", "west")]),
        lambda text, rule: {"function_score": {"query": group(must=text, filter=rule), "boost_mode": "sum"}},
        lambda text, rule: {
            "function_score": {
                "query": text,
                "functions": [{"filter": rule, "weight": 9}],
                "boost_mode": "replace",
                "min_score": 5,
            }
        },
    ]
)
RULED_STRINGS = st.sampled_from(
    [
        "shop:north AND ({})",
        "(public:(true) AND status:(published) AND ({}))",
        "({}) AND NOT shop:north",
        "+({}) -category:lighting +price:[* TO 100]",
        'category:"oak desk" AND (title:({0}) OR description:({0}))',
        "({}) AND NOT pine",
        "(shop:north AND ({0})) OR (public:false AND ({0}))",
    ]
)


@st.composite
def cores(draw, text):
    """The site's clause for the text, and what it would be if every product matched the text."""
    kind = draw(st.integers(0, 4))
    if kind == 0:
        template = draw(RULED_STRINGS)
        return lucene(template.format(text), default_field="title"), lucene(template.format("*"), default_field="title")
    if kind == 1:
        sized = term("variants.size", "M")
        return nested(group(must=match("variants.name", text), filter=sized)), nested(sized)
    return draw(CLAUSES)(text), EVERYTHING


@st.composite
def requests(draw):
    text = draw(TEXTS)
    core = draw(cores(text))
    main = facet = core
    for wrap, rule in draw(st.lists(st.tuples(WRAPPERS, RULES), min_size=1, max_size=2)):
        main = [wrap(query, rule) for query in main]
    wrap, rule = draw(WRAPPERS), draw(RULES)
    facet = [wrap(query, rule) for query in facet]
    rest = draw(st.sampled_from([{}, {}, {"post_filter": term("public", True)}, {"sort": "id"}]))
    site, allowed = (
        {
            "query": query,
            "aggs": {**IDS, "all": {"global": {}, "aggs": {"own": {"filter": other, "aggs": IDS}}}},
            "size": 100,
            "_source": False,
            **rest,
        }
        for query, other in zip(main, facet, strict=True)
    )
    return text, site, allowed


def seen(reply):
    """The hits, what the facet counts, and what the global facet counts."""
    facets = reply["aggregations"]
    counted = ({bucket["key"] for bucket in each["ids"]["buckets"]} for each in (facets, facets["all"]["own"]))
    assert reply["hits"]["total"]["value"] == len(reply["hits"]["hits"])
    return {hit["_id"] for hit in reply["hits"]["hits"]}, *counted


@pytest.fixture(scope="module")
def rewriter(client, module_index_name):
    client.indices.create(index=module_index_name, body={"settings": {"number_of_replicas": 0}, "mappings": MAPPING})
    lines = [line for key, doc in DOCS.items() for line in ({"index": {"_id": key}}, doc)]
    client.bulk(index=module_index_name, body=lines, refresh=True)
    return Rewriter(attach(client, module_index_name))


def test_no_rewrite_returns_or_counts_what_the_site_excludes(client, module_index_name, rewriter):
    with_hits = []

    def search(body):
        return client.search(index=module_index_name, body=body)

    @settings(max_examples=150)
    @given(requests())
    def check(request):
        text, site, unrestricted_text = request
        outcome = rewriter.decide(site, probe=search)
        assert outcome.cause != "error"
        allowed = seen(search(unrestricted_text))
        for body in filter(None, (outcome.body, outcome.fallback)):
            found = seen(search(body))
            assert all(ids <= limit for ids, limit in zip(found, allowed, strict=True))
            if "under $200" in text:
                assert all(DOCS[key]["price"] < 200 for ids in found for key in ids)
            with_hits.append(bool(found[0]))

    check()
    assert sum(with_hits) > 50
