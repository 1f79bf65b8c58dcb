import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.examples.labels import labels_of, phrases_in
from purport.examples.layout import distances_between, groups_of, places_of

TENANT = {"term": {"tenant": "a"}}


def lay_out(rows):
    distances = distances_between(np.array(rows, np.float32))
    groups = groups_of(distances)
    return groups, places_of(distances, groups)


def test_neighbours_on_the_map_are_of_one_kind():
    chance = np.random.default_rng(0)
    kinds = np.arange(200) % 5
    groups, places = lay_out(chance.normal(size=(5, 30))[kinds] + chance.normal(size=(200, 30)) / 2)
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert (kinds[nearest] == kinds).all()
    assert all(len(set(kinds[groups == group])) == 1 for group in set(groups))


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=12))
def test_any_products_get_their_own_places_in_the_square_and_the_same_again(rows):
    groups, places = lay_out(rows)
    assert ((places >= 0) & (places <= 1)).all()
    assert len(np.unique(places.round(2), axis=0)) == len(rows)
    assert set(groups) == set(range(groups.max() + 1))
    assert np.array_equal(places, lay_out(rows)[1])


@pytest.mark.parametrize(
    ("groups", "labels"),
    [
        ([["Red sling bag", "Blue sling bag"], ["Red trolley bag", "Blue trolley bag"]], ["sling bag", "trolley bag"]),
        ([["Lamp"], ["Lamp"]], ["Lamp", "#2"]),
        ([["", "12"]], ["#1"]),
    ],
)
def test_labels(groups, labels):
    assert labels_of([[phrases_in([title], ()) for title in group] for group in groups]) == labels


@pytest.mark.parametrize("by", [None, "sound", "unstored", "frames.vector"])
def test_the_map_holds_what_the_request_finds_and_no_more(live, by):
    drawn = live.map({"query": TENANT, "ext": {"purport": {"text": "men under $85"}}}, by)
    kinds = {point["id"]: point["group"] for point in drawn["points"]}
    assert len(kinds) == drawn["total"] == 9 and "dear" not in kinds
    assert kinds["linen"] == kinds["linen-xl"] == kinds["striped"] != kinds["gone"]
    assert "shirt" in drawn["groups"][kinds["linen"]]["label"].lower()
    assert "zanzibar" not in str(drawn).lower() and "[1, 0, 0]" not in str(drawn)


def test_a_field_that_the_request_excludes_names_no_group(live):
    drawn = live.map({"query": TENANT, "_source": {"excludes": ["title"]}})
    assert {group["label"] for group in drawn["groups"]} == {"Shirts", "Boots"}


@pytest.mark.parametrize("by", [None, "sound"])
def test_no_hits_make_an_empty_map(live, by):
    drawn = live.map({"query": {"match_none": {}}}, by)
    assert (drawn["total"], drawn["groups"], drawn["points"]) == (0, [], [])


def test_a_unit_names_no_group():
    assert list(phrases_in(["Laptop case 39.6 cm, 2 pc"], ())) == ["laptop", "laptop case", "case"]
