import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from purport.resources import load_lexicon
from purport.understand.number import Numbers, numbers
from purport.understand.tokens import tokenize

READER = Numbers(load_lexicon())

MEASURES = {
    "1,299.00 1.299,00 7,5 0,750 1.125": [1299, 1299, 7.5, 0.75, 1.125],
    ".5 in": [0.5],
    "no.5": [5],
    "3/4 and ¾ and 1½": [0.75, 0.75, 1.5],
    "2-3/8 x 2 3/8": [2.375, 2.375],
    "24/7": [24, 7],
    "10/16/2020": [10, 16, 2020],
    "iphone 13 128gb": [13, 128],
    "10 000 btu": [10000],
    "4k": [4],
    "two and a half": [2.5],
    "three quarters": [0.75],
    "a hundred": [100],
    "a lamp": [],
    "a two seat sofa": [2],
    "between two and three": [2, 3],
    "ten twenty": [10, 20],
    "einhorn achterbahn": [],
    "9" * 400: [],
    "1.2.3": [],
}
MONEY = {
    "1.5k": [1500],
    "1.299": [1299],
    "2 mil": [2000],
    "1 299,00": [1299],
    "1,50,000": [150000],
    "50 cents": [50, 100],
}


def values(raw, money=False):
    return [number.value for number in numbers(tokenize(raw), READER, money=money)]


@pytest.mark.parametrize(("raw", "expected"), MEASURES.items())
def test_measures(raw, expected):
    assert values(raw) == expected


@pytest.mark.parametrize(("raw", "expected"), MONEY.items())
def test_money(raw, expected):
    assert values(raw, money=True) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, 99_999), st.sampled_from(["en", "es", "fr", "de"]))
def test_spelled_out_numbers_agree_with_num2words(value, language):
    assert values(num2words(value, lang=language).replace(",", "")) == [value]
