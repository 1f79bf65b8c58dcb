import copy
from importlib import import_module

import pytest

from purport.request.search_objects import like, to_body
from purport.rewrite import Rewriter
from support.site_requests import LIMIT, PROFILE, TEXT, group, multi, term

UNKNOWN = {"made_up_by_a_plugin": {"vector": [0.5]}}


@pytest.fixture(params=["opensearchpy", "elasticsearch8.dsl", "elasticsearch.dsl"])
def search(request):
    library = import_module(request.param)

    class Product(library.Document):
        pass

    search = library.Search(using="shop", index="products", doc_type=Product).params(routing="north")
    search = search.query(multi()).filter("term", shop="north").highlight("title")[5:15]
    search.aggs.bucket("all", "global").bucket("own", "filter", multi())
    return search


def test_a_search_is_rewritten_like_its_dict(search):
    rewriter, before = Rewriter(PROFILE), copy.deepcopy(search.to_dict())
    rewritten = rewriter.rewrite(search)
    assert type(rewritten) is type(search)
    assert rewritten.to_dict() == rewriter.rewrite(before) != before
    assert search.to_dict() == before
    for kept in ("_using", "_index", "_params", "_doc_type"):
        assert getattr(rewritten, kept) == getattr(search, kept)


def test_it_holds_clauses_that_its_library_does_not_know_and_can_be_refined(search):
    rewritten = like(search, {**to_body(search), "query": group(must=[UNKNOWN], filter=[LIMIT]), "sort": ["price"]})
    assert rewritten.to_dict(count=True) == {"query": group(must=[UNKNOWN], filter=[LIMIT])}
    refined = rewritten.filter("term", public=True).sort("id")[0:3].to_dict()
    assert refined["query"] == group(must=[UNKNOWN], filter=[LIMIT, term("public", True)])
    assert (refined["sort"], refined["size"]) == (["id"], 3)


def test_options_never_reach_the_cluster(search):
    opted_out = search.extra(ext={"purport": {"rewrite": False, "text": TEXT}})
    assert Rewriter(PROFILE).rewrite(opted_out).to_dict() == search.to_dict()
