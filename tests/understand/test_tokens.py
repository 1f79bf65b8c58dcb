import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.model.reading import Evidence, Reading
from purport.understand.reader import resolve
from purport.understand.tokens import tokenize


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ('24x8"', ["24", "x", "8", '"']),
        ("2-3/8in.", ["2", "-", "3", "/", "8", "in", "."]),
        ("$1,299.00", ["$", "1,299.00"]),
        ("CMHT51398", ["cmht", "51398"]),
        ("Crème brûlée", ["creme", "brulee"]),
        ("Cre\u0300me", ["creme"]),
        ("men’s 3½ 5×7", ["men", "'", "s", "3", "1/2", "5", "x", "7"]),
        ("  ", []),
    ],
)
def test_words(raw, words):
    assert list(tokenize(raw).words) == words


@given(st.text(max_size=40))
def test_tokens_cover_the_text_in_order(raw):
    assert "".join(raw[token.start : token.end] for token in tokenize(raw).tokens) == "".join(raw.split())


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4), st.sampled_from(Evidence)), max_size=8))
def test_resolved_readings_never_overlap_and_leave_no_room_for_another(spans):
    candidates = [Reading(first, first + length, "a meaning", evidence) for first, length, evidence in spans]
    covered = [at for reading in resolve(candidates) for at in range(reading.first, reading.last)]
    assert covered == sorted(set(covered))
    assert all(set(covered) & set(range(one.first, one.last)) for one in candidates)
