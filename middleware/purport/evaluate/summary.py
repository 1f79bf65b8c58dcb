"""Scores the replayed queries, and says how sure each difference is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from purport.evaluate.cases import Case
from purport.evaluate.metrics import ndcg, recall, reciprocal_rank
from purport.evaluate.replay import Run

NOTICEABLE = 0.01  # a smaller change in a query's nDCG neither helps nor harms it
RESAMPLES = 2000
LISTED = 10
FIGURES = ("ndcg", "mrr", "recall", "empty", "ms")


class Scores(NamedTuple):
    ndcg: float
    mrr: float
    recall: float
    empty: float
    ms: float


@dataclass(frozen=True, slots=True)
class Side:
    hits: list[str]
    gains: list[float | None]  # of each hit; None where it is not judged
    scores: Scores


@dataclass(frozen=True, slots=True)
class Comparison:
    case: Case
    before: Side
    after: Side
    runs: tuple[Run, Run]

    @property
    def change(self) -> float:
        return self.after.scores.ndcg - self.before.scores.ndcg


@dataclass(frozen=True, slots=True)
class Figure:
    before: float
    after: float
    change: float
    interval: tuple[float, float] | None  # of the change, at 95%; one query gives none


@dataclass(frozen=True, slots=True)
class Group:
    kind: str
    queries: int
    before: float  # nDCG
    after: float


@dataclass(frozen=True, slots=True)
class Summary:
    queries: int
    k: int
    figures: dict[str, Figure]
    helped: float  # shares of the queries, however often each is searched
    harmed: float
    judged: tuple[float, float]  # the share of hits that have a grade, before and after
    results: dict[str, int]
    groups: list[Group]


def compare(case: Case, runs: tuple[Run, Run], k: int, judged_as: Mapping[str, str]) -> Comparison:
    """`judged_as` gives, for a document's `_id`, the id that the judgments use."""

    def side(run: Run) -> Side:
        ids = [judged_as.get(hit, "") for hit in run.hits]
        quality = (metric(ids, case.gains, k) for metric in (ndcg, reciprocal_rank, recall))
        return Side(run.hits, [case.gains.get(id) for id in ids], Scores._make((*quality, float(not ids), run.ms)))

    return Comparison(case, side(runs[0]), side(runs[1]), runs)


def summarise(comparisons: Sequence[Comparison], k: int) -> Summary:
    weights = np.array([one.case.weight for one in comparisons])
    before, after = np.array([(one.before.scores, one.after.scores) for one in comparisons]).transpose(1, 0, 2)
    means = zip(np.average(before, 0, weights).tolist(), np.average(after, 0, weights).tolist(), strict=True)
    bounds = intervals(after - before, weights) if len(comparisons) > 1 else [None] * len(FIGURES)
    changes = after[:, 0] - before[:, 0]
    return Summary(
        queries=len(comparisons),
        k=k,
        figures={
            name: Figure(old, new, new - old, interval)
            for name, (old, new), interval in zip(FIGURES, means, bounds, strict=True)
        },
        helped=float(np.mean(changes >= NOTICEABLE)),
        harmed=float(np.mean(changes <= -NOTICEABLE)),
        judged=(_judged([one.before for one in comparisons]), _judged([one.after for one in comparisons])),
        results=dict(Counter(_result(one.runs[1]) for one in comparisons).most_common()),
        groups=sorted(_groups(comparisons), key=lambda group: -group.queries),
    )


def intervals(changes: NDArray[np.float64], weights: NDArray[np.float64]) -> list[tuple[float, float]]:
    """For the weighted mean of each column: a percentile bootstrap over the rows, seeded so that a run repeats."""
    random, count = np.random.default_rng(0), len(weights)
    means = np.empty((RESAMPLES, changes.shape[1]))
    for mean in means:
        drawn = np.bincount(random.integers(count, size=count), minlength=count) * weights
        mean[:] = drawn @ changes / drawn.sum()
    return [(low, high) for low, high in np.percentile(means, (2.5, 97.5), axis=0).T.tolist()]


def extremes(comparisons: Sequence[Comparison]) -> tuple[list[Comparison], list[Comparison]]:
    """The wins and the losses that move the average the most."""
    ranked = sorted(comparisons, key=lambda one: one.change * one.case.weight)
    wins = [one for one in reversed(ranked) if one.change >= NOTICEABLE]
    return wins[:LISTED], [one for one in ranked if one.change <= -NOTICEABLE][:LISTED]


def _result(run: Run) -> str:
    return f"{run.result} ({run.cause})" if run.cause and run.result != "refused" else run.result


def _judged(sides: list[Side]) -> float:
    gains = [gain for side in sides for gain in side.gains]
    return sum(gain is not None for gain in gains) / max(len(gains), 1)


def _groups(comparisons: Sequence[Comparison]) -> Iterator[Group]:
    members: dict[str, list[Comparison]] = defaultdict(list)
    for one in comparisons:
        for kind in sorted({reading["kind"] for reading in one.runs[1].readings}) or ["words only"]:
            members[kind].append(one)
    for kind, group in members.items():
        scores = [(one.before.scores.ndcg, one.after.scores.ndcg) for one in group]
        yield Group(kind, len(group), *np.average(scores, 0, [one.case.weight for one in group]).tolist())
