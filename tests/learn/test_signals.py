from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.learn.signals import MOST_CORRECTION, WEIGHTS, weigh
from purport.model.feedback import Action, Event

DAY = 86400


def totals(events):
    weights = Counter()
    for evidence in weigh(events):
        weights[evidence.product] += evidence.weight
    return dict(weights)


def test_a_purchase_outweighs_a_cart_and_a_cart_a_click():
    weights = totals(Event("desk", action.value, action, client=action.value) for action in Action)
    assert weights == {"click": 1, "add_to_cart": 2, "purchase": 4}


def test_a_purchase_at_the_top_outweighs_a_click_far_down():
    weights = totals([Event("desk", "a", Action.PURCHASE, position=1), Event("desk", "b", position=900)])
    assert weights["a"] > weights["b"]


@pytest.mark.parametrize("first", [0, 1])
def test_position_is_corrected_for_whether_counted_from_0_or_1(first):
    assert totals([Event("desk", "a", position=first), Event("desk", "b", position=first + 3)]) == {"a": 1, "b": 2}


@pytest.mark.parametrize("client", ["ann", None])
def test_only_what_was_passed_over_is_negative(client):
    clicks = [Event("desk", id, client=client, shown=("a", "b", "c", "d", "e"), search="1") for id in "bd"]
    assert {id: weight > 0 for id, weight in totals(clicks).items()} == {"a": False, "b": True, "c": False, "d": True}


def test_impressions_show_what_was_passed_over():
    shown = [Event("desk", id, Action.IMPRESSION, client="ann", position=at) for at, id in enumerate("abc", 1)]
    weights = totals([Event("Desk", "b", client="ann", position=2), *shown])
    assert weights.keys() == {"a", "b"} and weights["a"] < 0


EVENTS = st.builds(
    Event,
    query=st.text("abc", min_size=1, max_size=3),
    product=st.sampled_from("xyz"),
    action=st.sampled_from(Action),
    time=st.floats(0, 100 * DAY),
    client=st.just("one"),
    position=st.integers(0, 500),
    shown=st.permutations("xyz").map(tuple),
    count=st.integers(1, 1000),
)


@given(st.lists(EVENTS, max_size=50))
def test_one_client_has_one_vote_for_or_against_a_product(events):
    for weight in totals(events).values():
        assert -0.2501 <= weight <= WEIGHTS[Action.PURCHASE] + MOST_CORRECTION - 0.999


@pytest.mark.parametrize("query", ["desk", "desk {}"])
def test_a_client_that_floods_a_product_has_no_vote(query):
    flood = [Event(query.format(n), "pushed", time=n * DAY, client="bot") for n in range(500)]
    assert totals([*flood, Event("desk", "liked", client="ann")]) == {"liked": 1}


@pytest.mark.parametrize(("query", "seconds"), [("desk", 60), ("desk {}", 1)])
def test_a_flood_with_no_client_ids_loses_to_a_few_weeks_of_shoppers(query, seconds):
    flood = [Event(query.format(n), "pushed", time=n * seconds) for n in range(1000)]
    weights = totals([*flood, *(Event("desk", "liked", time=day * DAY) for day in range(14))])
    assert weights["pushed"] < weights["liked"] == 14


def test_a_log_of_totals_keeps_its_counts():
    assert totals([Event("desk", "a", count=40), Event("desk", "b", count=2)]) == {"a": 40, "b": 2}
