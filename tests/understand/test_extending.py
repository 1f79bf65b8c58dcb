"""What docs/extending.md promises beyond its own example."""

import copy

import pytest

from purport.index.attach import attach
from purport.model.attribute import Preferred, Required
from purport.model.reading import Evidence, Reading
from purport.model.roles import Overrides
from purport.model.rules import Condition
from purport.resources import load_lexicon
from purport.rewrite import Rewriter, language
from purport.understand.reader import RECOGNISERS
from support.shop import create_shop, search

SOUTH, MOON = (Condition("shop", ("south",)),), (Condition(query={"term": {"shop": "moon"}}),)
MEANINGS = {
    "southern": (Required("in the south", SOUTH), Evidence.WORDING),
    "sunny": (Preferred("south first", SOUTH, weight=5), Evidence.WORDING),
    "lunar": (Required("on the moon", MOON), Evidence.WORDING),
    "pale": (Required("on the moon", MOON), Evidence.GUESS),
}


def recognise(text, context):
    assert "broken" not in text.words
    return [Reading(at, at + 1, *MEANINGS[word]) for at, word in enumerate(text.words) if word in MEANINGS]


@pytest.fixture(scope="module")
def rewriter(client, module_index_name):
    create_shop(client, module_index_name)
    profile = attach(client, module_index_name, Overrides())
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(RECOGNISERS, "places", lambda lexicon: recognise)
        patch.setattr("purport.rewrite.interpreter.load_language", language.load_language.__wrapped__)
        return Rewriter(profile)


@pytest.mark.parametrize(
    ("text", "first", "count"),
    [
        ("southern desk", ["south"], 1),
        ("southern", ["south"], 1),
        ("sunny desk", ["south"], 3),
        ("lunar desk", [], 0),
        ("pale lamp", ["lamp"], 1),
    ],
)
def test_a_recogniser_filters_and_ranks(text, first, count, client, rewriter):
    def send(body):
        return client.search(index=rewriter.profile.name, body=body)

    found = [hit["_id"] for hit in send(rewriter.decide(search(text), send).body)["hits"]["hits"]]
    assert (found[:1], len(found)) == (first, count)


def test_its_filter_holds_in_the_fallback(client, rewriter):
    fallback = rewriter.decide(search("southern desk")).fallback
    assert [hit["_id"] for hit in client.search(index=rewriter.profile.name, body=fallback)["hits"]["hits"]] == [
        "south"
    ]


def test_one_that_raises_leaves_the_request_alone(rewriter):
    outcome = rewriter.decide(search("broken desk"))
    assert (outcome.body, outcome.cause) == (None, "error")


def test_a_copied_folder_is_a_new_language(monkeypatch):
    lexicon = copy.deepcopy(load_lexicon())
    for topic in lexicon.values():
        topic |= {"nl": copy.deepcopy(topic["de"])} if "de" in topic else {}
    lexicon["comparators"]["nl"]["before"]["below"] = ["onder"]
    lexicon["negation"]["nl"]["without"] = ["zonder"]
    monkeypatch.setattr(language, "load_lexicon", lambda: lexicon)
    monkeypatch.setattr("purport.rewrite.interpreter.load_language", language.load_language.__wrapped__)
    readings = Rewriter().explain("koekjes zonder gluten onder 5 euro")["readings"]
    assert [one["kind"] for one in readings] == ["exclusion", "price"]
