"""The queries to replay, each with what it should find."""

import random
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from purport.model.feedback import Judgment


class Case(NamedTuple):
    query: str
    gains: dict[str, float]  # by product id
    weight: float = 1.0  # its part in an average

    @property
    def can_be_scored(self) -> bool:
        return any(gain > 0 for gain in self.gains.values())


def cases_of(judgments: Iterable[Judgment], by_traffic: bool = False) -> list[Case]:
    """A product's grades are averaged. `by_traffic`: the grades are clicks, and a query weighs their sum."""
    grades: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for judgment in judgments:
        grades[" ".join(judgment.query.split())][judgment.product].append(judgment.grade)
    cases = (Case(query, {id: fmean(marks) for id, marks in graded.items()}) for query, graded in grades.items())
    return [case._replace(weight=sum(case.gains.values())) if by_traffic else case for case in cases]


def sample(cases: list[Case], size: int) -> list[Case]:
    """Keeps the heaviest queries and reweights the others, so that averages are unbiased (Duffield et al., 2007)."""
    chance = random.Random(0)
    ranked = [(case.weight / (1 - chance.random()), case) for case in cases]
    ranked.sort(key=lambda item: -item[0])
    threshold = ranked[size][0] if size < len(ranked) else 0.0
    return [case._replace(weight=max(case.weight, threshold)) for _, case in ranked[:size]]
