import random

import pytest

from purport.index.attach import attach
from purport.model.settings import Settings
from purport.rewrite import Rewriter
from purport.understand.misreadings import Misreadings, slips_between
from support.surveyed import surveyed

KINDS = ["bathroom faucet", "kitchen cabinet", "ceramic planter", "outdoor lantern", "concrete sealer", "wall ball"]
CLEAN = [f"{kind} {at}" for at in range(30) for kind in KINDS]


def scanned(title, chance):
    return "".join({"e": "c", "m": "rn", "o": "0"}.get(one, one) if chance.random() < 0.15 else one for one in title)


CHANCE = random.Random(0)
SCANNED = [*(scanned(title, CHANCE) for title in CLEAN), "hamrnock", "bathroomfaucet tap", "hammock stand"]
SCANNED += ["ham'mock", "ha|mock", "ha mmock"]
ORDERED = ["lantcrn ccramic pot", "ccramic lantcrn pot"]


def test_a_clean_catalogue_stores_nothing():
    assert not surveyed([*CLEAN, "bathrom faucets"]).scans.words


def test_slips_are_learned_from_the_catalogue():
    assert surveyed(SCANNED).scans.slips.keys() >= {"e>c", "m>rn", "o>0"}


@pytest.mark.parametrize(
    ("word", "spelling", "slips"),
    [("lamp", "larnp", [("m", "rn")]), ("door", "d0o", [("o", "0"), ("r", "")]), ("oak", "oak", [])],
)
def test_slips_between(word, spelling, slips):
    assert slips_between(word, spelling) == slips


def test_a_spelling_goes_to_the_word_that_explains_it():
    misreadings = Misreadings(surveyed(SCANNED).scans)
    assert misreadings.of("faucet").keys() >= {"faucct", "bathroomfaucet"}
    assert misreadings.of("hammock")["hamrnock"] > 0.5
    assert "ball" not in misreadings.of("wall")


@pytest.mark.parametrize("word", ["q", "zzzzzz", "12", "é" * 30])
def test_a_word_that_is_near_nothing_has_no_misreadings(word):
    assert not Misreadings(surveyed(SCANNED).scans).of(word)


def test_damaged_titles_are_found(client, index_name):
    client.indices.create(
        index=index_name, body={"mappings": {"properties": {"title": {"type": "text", "analyzer": "english"}}}}
    )
    client.bulk(
        body=[line for title in SCANNED + ORDERED for line in ({"index": {}}, {"title": title})],
        index=index_name,
        refresh=True,
    )
    profile = attach(client, index_name)

    def found(text, **settings):
        body = Rewriter(profile, Settings(**settings)).rewrite({"query": {"match": {"title": text}}, "size": 200})
        return [hit["_source"]["title"] for hit in client.search(index=index_name, body=body)["hits"]["hits"]]

    assert set(found("hammock")) == {"hamrnock", "hammock stand", "ham'mock", "ha|mock", "ha mmock"}
    assert "hamrnock" not in found("hammock", off=frozenset({"scans"}))
    assert [title for title in found("ceramic lantern") if title in ORDERED] == ORDERED[::-1]
    assert found(" ".join(KINDS * 4))  # within the cluster's limit on clauses
