"""Each part of a model, trained on made-up evidence."""

import random
import string

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from purport.learn.history import History, cases_of, history_of, slices_of
from purport.learn.listwise import Lists, climb, fit
from purport.learn.signals import Evidence, weigh
from purport.learn.train import Trainer
from purport.learn.tree import train_tree
from purport.model.feedback import Action, Event
from purport.model.learned import Learned, Mix
from purport.model.weights import Weights
from purport.plan.label_tree import LabelTree
from purport.plan.predict import Predictor, memory_key, reweighed, spellings_of
from purport.rewrite import Rewriter

DAY = 86400
plan = Rewriter().plan


def votes(query, product, clients, day=0, weight=1.0):
    return [Evidence(query, product, day * DAY, weight, f"{day} {product} {number}") for number in range(clients)]


def train(evidence, texts=None):
    learned = Trainer(plan, texts or {}, is_judged=False).train(evidence, Mix._fields)
    return msgspec.msgpack.decode(msgspec.msgpack.encode(learned), type=Learned)


def chances(evidence, query):
    return Predictor(train(evidence)).chances(plan(query))


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Spider-Man", "spiderman", True),
        ("assassin's creed", "Assassins  Creed", True),
        ("fifa12", "FIFA 12", True),
        ("café table", "cafe table", True),
        ("oak desk under $200", "oak desk", True),
        ("desk without drawers", "desk", True),
        ("desk without drawers", "desk drawers", False),
        ("1/2 in pipe", "12 in pipe", False),
        ("chocolate milk", "milk chocolate", False),
    ],
)
def test_spellings_share_a_memory(one, other, is_same):
    assert (memory_key(spellings_of(plan(one))[0]) == memory_key(spellings_of(plan(other))[0])) is is_same


def test_recent_clicks_outweigh_more_old_ones():
    remembered = chances(votes("fifa", "old", 50) + votes("fifa", "new", 10, day=90), "fifa").remembered
    assert remembered["new"] > 0.9


def test_skips_count_against_a_product():
    evidence = votes("tent", "a", 6) + votes("tent", "b", 5) + votes("tent", "a", 12, weight=-0.25)
    remembered = chances(evidence, "tent").remembered
    assert remembered["b"] > remembered["a"]


def test_one_client_teaches_nothing_under_any_spelling():
    lone = [Evidence(query, "mine", 0, 4, "vandal") for query in ("rare tent", "rare-tent", "raretent")]
    learned = train(votes("stove", "stove", 5) + lone)
    assert Predictor(learned).chances(plan("rare tent")) == ({}, {})
    assert {id for level in learned.popular for id in level.ids} == {"stove"}


@pytest.mark.parametrize("named", [0, 1])
def test_leaving_the_id_out_makes_no_second_client(named):
    lone = [Event("rare tent", "mine", time=at) for at in range(1, 500)]
    own = [Event("rare tent", "mine", time=1, client="vandal")] * named
    assert chances(votes("stove", "stove", 30) + weigh(lone + own), "rare tent") == ({}, {})


@pytest.mark.parametrize(
    ("row", "is_learned"), [({"action": Action.PURCHASE}, False), ({"position": 5}, False), ({"count": 9}, True)]
)
def test_a_single_row_teaches_only_if_it_is_a_total(row, is_learned):
    history = history_of([Event("rare tent", "mine", **row)], [], {"mine": ["mine"]})
    assert bool(chances(history.evidence, "rare tent").remembered) is is_learned


def test_the_classifier_answers_a_query_that_nobody_asked():
    evidence = votes("hiking boots", "boots", 9) + votes("camping stove", "stove", 9)
    remembered, classified = chances(evidence, "hikng boot for men")
    assert not remembered
    assert max(classified, key=classified.get) == "boots"


def test_where_shoppers_paste_ids_any_id_is_remembered():
    pasted = [vote for id in ("10001", "10002", "10003") for vote in votes(id, id, 1)]
    assert list(chances(votes("tent", "10004", 2) + pasted, "10004").remembered) == ["10004"]
    assert not chances(votes("tent", "10004", 2), "10004").remembered


def test_a_word_that_the_right_products_lack_matters_less():
    things = ("tent", "stove", "boots", "lamp")
    evidence = [vote for thing in things for vote in votes(f"outdoor {thing}", thing, 2)]
    words = train(evidence, {thing: thing for thing in things}).words
    assert words["outdoor"].needed < 0 < words["tent"].needed


def random_words(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(count)]


@pytest.mark.parametrize(("labels", "depth"), [(1, 1), (64, 1), (65, 2), (700, 2)])
def test_beam_search_finds_the_label_at_every_depth(labels, depth):
    kinds, names = random_words(0, 60), random_words(1, labels)
    queries = [((kinds[at % 60], name),) for at, name in enumerate(names)]
    stored = train_tree(queries, 3 * sparse.identity(labels, np.float32, format="csr"))
    tree, tried = LabelTree(stored), range(0, labels, 1 + labels // 200)
    found = [tree.predict(queries[label]) for label in tried]
    assert stored.depth == depth
    assert np.mean([next(iter(some), None) == label for some, label in zip(found, tried, strict=True)]) > 0.9


SHOP = Predictor(train([vote for word in random_words(2, 100) for vote in votes(word, word, 5)]))


def test_nonsense_admits_nothing():
    predictions = (SHOP.apply(plan(word)).prediction for word in random_words(3, 300))
    assert not any(one.admitted or one.guessed for one in predictions)


@given(st.text(max_size=60) | st.sampled_from(random_words(2, 100)))
def test_chances_are_chances_for_any_text(text):
    for some in SHOP.chances(plan(text)):
        assert all(chance > 0 for chance in some.values())
        assert sum(some.values()) <= 1.0001


def test_the_weight_of_vectors_goes_with_its_encoder():
    learned = Learned(weights={"nearness": 9, "pair": 2, "since removed": 1}, encoder="tuned")
    assert reweighed(Weights(), learned, "tuned") == Weights(nearness=9, pair=2)
    assert reweighed(Weights(), learned, "another") == Weights(pair=2)


def test_the_latest_clicks_are_held_back():
    slices = slices_of(History([Evidence(f"q{day}", "p", day, 1) for day in range(20)], is_judged=False))
    assert [item.time for item in slices.past] == list(range(16))
    assert [case.query for case in slices.tuning + slices.checking] == ["q16", "q17", "q18", "q19"]


def test_judgments_are_held_back_by_whole_queries():
    evidence = [Evidence(query, id, None, 1) for query in random_words(4, 100) for id in "ab"]
    past, tuning, checking = ({one.query for one in part} for part in slices_of(History(evidence, is_judged=True)))
    assert tuning and checking
    assert len(past) + len(tuning) + len(checking) == 100


def test_a_sample_of_cases_keeps_the_traffic_in_proportion():
    evidence = votes("head", "p", 500) + [vote for word in random_words(5, 2000) for vote in votes(word, "p", 1)]
    weights = {case.query: case.weight for case in cases_of(evidence, most=300)}
    assert weights.pop("head") == 500
    assert sum(weights.values()) == pytest.approx(2000, rel=0.2)


@pytest.mark.parametrize("method", [lambda lists: fit(lists, [(0, 20)] * 2), lambda lists: climb(lists, np.ones(2))])
def test_fitting_tells_a_true_signal_from_noise(method):
    scores, useful, noise = np.random.default_rng(0).normal(size=(3, 400, 10))
    truth = scores + 2 * useful
    gains = (truth == truth.max(axis=1, keepdims=True)).astype(float)
    worth = method(Lists(scores, np.stack([useful, noise], axis=-1), gains, np.ones(400)))
    assert worth == pytest.approx([2, 0], abs=0.5)
