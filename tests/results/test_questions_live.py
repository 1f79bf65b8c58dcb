"""Questions on a real cluster, with two tenants in one index."""

import json
from urllib.parse import quote

import pytest

from purport import LiveRewriter
from purport.index.attach import attach
from support.managed import load, plain_index
from support.shop import in_process

ROWS = [
    {"id": id, "tenant": tenant, "title": title, "description": text}
    for id, tenant, title, text in [
        ("buyer", "north", "Market news", "Contoso acquired Fabrikam, after a long and bitter auction."),
        ("bought", "north", "Market news", "Contoso was acquired by Northwind, after a long and bitter auction."),
        ("passive", "north", "Market news", "Litware was acquired by Tailspin, after a long and bitter auction."),
        ("active", "north", "Market news", "Proseware acquired Tailspin, after a long and bitter auction."),
        ("vague", "north", "Launch delayed", "The launch is delayed."),
        ("reason", "north", "Launch delayed", "We are sorry that the launch was delayed, because a supplier failed."),
        ("open", "north", "Summer retreat", "The retreat is planned by Tom Becker."),
        ("secret", "south", "Summer retreat", "The retreat is in Lisbon, with Priya Nair."),
    ]
]
ASKING = {"purport": {"answer": True, "entities": True}}
NORTH = {"term": {"tenant": "north"}}
WHERE = "where is the retreat"


def search(text, *filters, **rest):
    words = {"multi_match": {"query": text, "fields": ["title", "description"]}}
    return {"query": {"bool": {"must": words, "filter": list(filters)}}, "ext": ASKING, **rest}


@pytest.fixture(scope="module")
def indexes(client, module_index_name, tmp_path_factory):
    names = {kind: f"{module_index_name}-{kind}" for kind in ("standard", "english", "managed")}
    for analyzer in ("standard", "english"):
        text = {"type": "text", "analyzer": analyzer}
        fields = {"title": text, "description": text, "tenant": {"type": "keyword"}, "id": {"type": "keyword"}}
        plain_index(client, names[analyzer], ROWS, mappings={"properties": fields})
        attach(client, names[analyzer])
    load(client, names["managed"], tmp_path_factory.mktemp("rows"), ROWS)
    return names


@pytest.fixture(scope="module")
def proxy(cluster_url, indexes):
    with in_process(cluster_url) as running:
        running.gateway.catalogues.refresh()
        yield running


@pytest.fixture(params=["standard", "english", "managed"])
def index(request, indexes):
    return indexes[request.param]


@pytest.mark.parametrize(
    ("text", "first", "answer"),
    [
        ("who acquired Contoso", "bought", "Northwind"),
        ("who did Contoso acquire", "buyer", "Fabrikam"),
        ("who bought Tailspin", "active", "Proseware"),
        ("who did Tailspin buy", "passive", "Litware"),
        ("who was acquired by Tailspin", "passive", "Litware"),
        ("why was the launch delayed", "reason", "because a supplier failed"),
    ],
)
def test_the_document_that_answers_comes_first(proxy, index, text, first, answer):
    reply = proxy("POST", f"/{index}/_search", search(text)).json
    told = reply["ext"]["purport"]
    assert (reply["hits"]["hits"][0]["_id"], told["answer"]["id"], told["answer"]["text"]) == (first, first, answer)


def test_with_no_restriction_the_other_tenant_would_answer(proxy, index):
    told = proxy("POST", f"/{index}/_search", search(WHERE)).json["ext"]["purport"]
    assert told["answer"]["text"] == "Lisbon"
    assert {one["label"] for one in told["entities"]} >= {"Lisbon", "Priya Nair", "Tom Becker"}


@pytest.mark.parametrize(
    ("url", "body"),
    [
        ("", search(WHERE, NORTH)),
        ("", search(WHERE, post_filter=NORTH)),
        ("", search(WHERE, min_score=1e6)),
        ("", search(WHERE, size=0)),
        ("", search(WHERE, _source=False)),
        ("", search(WHERE, _source=["title"])),
        ("", search(WHERE, _source={"excludes": ["desc*"]})),
        ("", search(WHERE, stored_fields=[])),
        ("?size=0", search(WHERE)),
        ("?_source=false", search(WHERE)),
        ("?_source_includes=title", search(WHERE)),
        ("?_source_excludes=description", search(WHERE, _source=True)),
        ("?stored_fields=title", search(WHERE)),
        (f"?filter_path={quote('hits.hits._id,ext')}", search(WHERE)),
    ],
)
def test_nothing_is_told_that_the_request_would_not_show(proxy, index, url, body):
    reply = proxy("POST", f"/{index}/_search{url}", body)
    assert reply.json["ext"]["purport"]["answer"] is None
    assert "Lisbon" not in str(reply.json)
    assert "Priya" not in str(reply.json)


def test_each_search_of_a_batch_keeps_its_own_tenant(proxy, index):
    lines = [{}, search(WHERE, {"term": {"tenant": "south"}}), {}, search(WHERE, NORTH)]
    content = "".join(json.dumps(line) + "\n" for line in lines).encode()
    reply = proxy("POST", f"/{index}/_msearch", content, {"content-type": "application/x-ndjson"})
    south, north = (one["ext"]["purport"] for one in reply.json["responses"])
    assert (south["answer"]["text"], north["answer"]) == ("Lisbon", None)
    assert [one["label"] for one in north["entities"]] == ["Tom Becker"]


def test_the_library_answers_where_an_interpretation_is_asked_for(client, index):
    rewriter = LiveRewriter(client, index)
    try:
        asked = {"purport": {"interpretation": True}}
        assert rewriter.decide(search(WHERE, ext=asked)).interpretation["answer"]["text"] == "Lisbon"
        assert "answer" not in rewriter.decide(search("retreat", ext=asked)).interpretation
        assert "answer" not in rewriter.decide(search(WHERE, ext={})).interpretation
    finally:
        rewriter.close()
