import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.evaluate.cases import Case, cases_of, sample
from purport.evaluate.metrics import ndcg, recall, reciprocal_rank
from purport.evaluate.summary import intervals
from purport.model.feedback import Judgment

IDS = st.integers(0, 25).map(str)


@given(
    st.lists(IDS, unique=True, min_size=1),
    st.dictionaries(IDS, st.integers(0, 4), min_size=1),
    st.sampled_from([1, 5, 10]),
)
def test_metrics_agree_with_ir_measures(hits, gains, k):
    measures = {ndcg: ir_measures.nDCG @ k, reciprocal_rank: ir_measures.RR @ k, recall: ir_measures.R @ k}
    run = {"q": {id: -float(place) for place, id in enumerate(hits)}}
    expected = ir_measures.calc_aggregate(measures.values(), {"q": gains}, run)
    for metric, measure in measures.items():
        assert metric(hits, gains, k) == pytest.approx(expected[measure])


def test_variants_that_share_an_id_earn_its_gain_once():
    assert (ndcg(["a", "a"], {"a": 2}), recall(["a", "a"], {"a": 2})) == (1, 1)


def test_a_negative_grade_is_irrelevant():
    assert ndcg(["spam", "a"], {"a": 1, "spam": -2}) == ndcg(["other", "a"], {"a": 1})


def test_interval_agrees_with_the_standard_error():
    changes = np.random.default_rng(1).normal(0.1, 0.3, (400, 1))
    margin = 1.96 * changes.std() / 20
    [interval] = intervals(changes, np.ones(400))
    assert interval == pytest.approx((changes.mean() - margin, changes.mean() + margin), abs=0.003)


def test_grades_of_several_raters_are_averaged():
    [case] = cases_of([Judgment("oak desk", "1", 3), Judgment("oak  desk", "1", 0)])
    assert case == Case("oak desk", {"1": 1.5})


def test_a_sample_keeps_the_common_queries_and_the_share_of_the_rare():
    cases = [Case("common", {}, 1000), *(Case(f"rare {number}", {}) for number in range(3000))]
    kept = {case.query: case.weight for case in sample(cases, 500)}
    assert len(kept) == 500
    assert kept["common"] / sum(kept.values()) == pytest.approx(0.25, abs=0.03)
