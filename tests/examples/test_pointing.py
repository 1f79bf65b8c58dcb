import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.examples.pointing import asks_for_cheaper, without_pointing

LEFT = {
    "like this, under $50, without stripes": "under $50, without stripes",
    "Show me something like this one, but in red": "in red",
    "dresses similar to these": "dresses",
    "this in blue": "in blue",
    "same but leather": "leather",
    "like this but not red": "not red",
    "wie dieses, aber ohne Streifen": "ohne Streifen",
    "comme ça mais en rouge": "en rouge",
    "algo como esto pero sin rayas": "sin rayas",
    "shirts that are warm": "shirts that are warm",
    "added this week": "added this week",
    "everything but red": "everything but red",
    "thistle print": "thistle print",
}
CHEAPER = {
    "like this but cheaper": "",
    "like this and cheaper": "",
    "something cheaper": "",
    "in red but cheaper than this one": "in red",
    "moins cher": "",
    "cheaper than $50": None,
    "$50 or cheaper": None,
    "$50 and cheaper": None,
    "le moins cher": None,
}


@pytest.mark.parametrize(("text", "left"), LEFT.items())
def test_what_is_left(text, left):
    assert (without_pointing(text).strip(), asks_for_cheaper(text)) == (left, False)


@pytest.mark.parametrize(("text", "left"), CHEAPER.items())
def test_cheaper_than_the_example(text, left):
    assert (without_pointing(text).strip(), asks_for_cheaper(text)) == (
        text if left is None else left,
        left is not None,
    )


@given(st.lists(st.sampled_from([*" ".join([*LEFT, *CHEAPER]).split(), ",", "İ"])).map(" ".join))
def test_what_is_left_keeps_its_offsets(text):
    assert all(after in (before, " ") for before, after in zip(text, without_pointing(text), strict=True))
