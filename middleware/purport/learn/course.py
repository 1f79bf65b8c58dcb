"""Trains on the past, tries each part on what was held back, and keeps those that help."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from purport.evaluate.cases import Case
from purport.evaluate.metrics import ndcg
from purport.learn.bench import Bench
from purport.learn.fit import GROUPS, Tuning, with_worth
from purport.learn.history import History, Slices
from purport.learn.listwise import Floats
from purport.learn.train import Trainer
from purport.model.errors import PurportError
from purport.model.learned import Learned

RANKING_WEIGHTS = "ranking weights"
PARTS = {
    "memory": ("memory",),
    "classifier": ("classifier",),
    "popularity": ("popularity",),
    "vectors": ("vectors",),
    "word importance": ("needed", "unprompted"),
    RANKING_WEIGHTS: tuple(GROUPS),
}
# Held-back judgments are of other queries, and how often a product was judged says nothing about it.
ONLY_FROM_CLICKS = ("memory", "popularity")
LEAST_GAIN = 0.001
FEWEST_QUERIES = 3  # in each slice

Step = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Trial:
    part: str
    ndcg: float
    gain: float  # over the parts kept before it
    error: float  # the gain's standard error
    gain_on_new: float  # on queries that the past did not have
    kept: bool


class Result(NamedTuple):
    untrained: float
    trials: list[Trial]
    learned: Learned | None  # from all the data; None if nothing helped


def learn(bench: Bench, trainer: Trainer, history: History, slices: Slices, step: Step) -> Result:
    if not slices.past or min(len(slices.tuning), len(slices.checking)) < FEWEST_QUERIES:
        raise PurportError(
            f"{len(history.evidence):,} usable {'judgments' if history.is_judged else 'clicks'} are too few to hold "
            "some queries back and check a model on them. Collect more, and try again."
        )
    impossible = (*(ONLY_FROM_CLICKS if history.is_judged else ()), *(() if bench.encode else ("vectors",)))
    parts = {part: names for part, names in PARTS.items() if part not in impossible}
    step("Training on the past")
    draft = trainer.train(slices.past, [name for names in parts.values() for name in names])
    draft = replace(draft, encoder=bench.profile.encoder)
    step("Measuring the signals")
    tuning = Tuning(bench, draft, slices.tuning, trainer.stems)
    untrained = marks = _marks(bench, slices.checking, None)
    asked = {item.query for item in slices.past}
    best, signals, trials = None, list[str](), []
    for part, names in parts.items():
        step(f"Trying {part}")
        more = list(dict.fromkeys([*signals, *names]))
        candidate = tuning.fitted(more)
        new_marks = _marks(bench, slices.checking, candidate)
        # Beside a learned part the built-in weights have no better claim than fitted ones.
        is_presumed = part == RANKING_WEIGHTS and best is not None
        trials.append(compare(part, slices.checking, marks, new_marks, asked, is_presumed=is_presumed))
        if trials[-1].kept:
            best, signals, marks = candidate, more, new_marks
    if best:
        step("Training on everything")
        whole = replace(trainer.train(history.evidence, signals), encoder=best.encoder)
        best = with_worth(whole, best.mix, best.weights)
    return Result(_mean(slices.checking, untrained), trials, best)


def compare(
    part: str,
    cases: Sequence[Case],
    before: Floats,
    after: Floats,
    asked: Container[str] = (),
    *,
    is_presumed: bool = False,
) -> Trial:
    """A part has to help all searches; or those for queries not `asked` before, at no cost to the whole.

    One that is presumed to help only has to do no clear harm.
    """
    weights, change = np.array([case.weight for case in cases], float), after - before
    gain, error = _gain(change, weights)
    on_new, error_on_new = _gain(change, weights * [case.query not in asked for case in cases])
    kept = gain > max(error, LEAST_GAIN) or (on_new > max(error_on_new, LEAST_GAIN) and gain >= 0)
    if is_presumed:
        kept = kept or (gain >= -max(error, LEAST_GAIN) and on_new >= -error_on_new)
    return Trial(part, _mean(cases, after), gain, error, on_new, kept)


def _gain(change: Floats, weights: Floats) -> tuple[float, float]:
    """With its standard error. A query that stands for many clicks is that many observations."""
    total = weights.sum() or 1
    gain = weights @ change / total
    return float(gain), float(np.sqrt(weights @ (change - gain) ** 2) / total)


def _marks(bench: Bench, cases: Sequence[Case], learned: Learned | None) -> Floats:
    found = bench.search(bench.queries([case.query for case in cases], learned), 10)
    return np.array([ndcg(list(hits), case.gains) for hits, case in zip(found, cases, strict=True)])


def _mean(cases: Sequence[Case], marks: Floats) -> float:
    return float(np.average(marks, weights=[case.weight for case in cases]))
