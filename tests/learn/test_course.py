import numpy as np
import pytest

from purport.evaluate.cases import Case
from purport.learn.course import compare
from purport.learn.listwise import Lists, climb

CASES = [Case(f"query {number}", {"a": 1}) for number in range(100)]
NOISE = np.tile([0.1, -0.1], 50)


@pytest.mark.parametrize(
    ("change", "is_presumed", "kept"), [(0, False, False), (0, True, True), (-0.05, True, False), (0.05, False, True)]
)
def test_a_part_must_help_unless_it_is_presumed_to(change, is_presumed, kept):
    before = np.full(100, 0.5)
    assert compare("part", CASES, before, before + NOISE + change, is_presumed=is_presumed).kept == kept


def test_frequent_queries_cannot_turn_off_a_signal_that_rare_ones_need():
    """The signal lifts the second hit, which is wrong for 30 frequent queries and right for 70 rare ones."""
    is_frequent = np.arange(100) < 30
    gains = np.where(is_frequent[:, None], [1.0, 0.0], [0.0, 1.0])
    values = np.tile([[0.0], [1.0]], (100, 1, 1))
    lists = Lists(np.tile([1.0, 0.0], (100, 1)), values, gains, np.where(is_frequent, 100.0, 1.0))
    assert climb(lists, np.array([1.5])).tolist() == [1.5]
