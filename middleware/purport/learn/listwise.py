"""Fits a linear ranking: each hit's score plus a weighted sum of its values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CAUTION = 1  # pulls what the queries say little about towards no change
STEPS = (0, 0.3, 0.7, 1.2, 2, 3, 5)
ERRORS = 2  # standard errors, by which a step has to be better
_DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


class Lists(NamedTuple):
    scores: Floats  # by query and hit; far below zero where a query has no more hits
    values: Floats  # by query, hit and signal
    gains: Floats  # by query and hit, as shares of the query's
    weights: Floats  # by query


def fit(lists: Lists, bounds: Sequence[tuple[float, float]]) -> Floats:
    """ListNet (Cao, Qin, Liu, Tsai and Li, 2007). All queries count alike, since clicks settle the frequent ones."""
    gains = lists.gains
    totals = gains.sum(axis=1, keepdims=True)

    from scipy.optimize import minimize  # slow to import, and a rollback never gets here
    from scipy.special import log_softmax

    def loss(parameters: Floats) -> tuple[float, Floats]:
        sharpness, worth = parameters[0], parameters[1:]
        points = lists.scores + lists.values @ worth
        logs = log_softmax(sharpness * points, axis=1)
        error = np.exp(logs) * totals - gains
        slopes = sharpness * np.tensordot(error, lists.values, 2) + 2 * CAUTION * worth
        return CAUTION * worth @ worth - (gains * logs).sum(), np.r_[(error * points).sum(), slopes]

    start = np.r_[1.0, np.zeros(len(bounds))]
    best: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0.05, 5), *bounds]).x[1:]
    return best


def climb(lists: Lists, worth: Floats) -> Floats:
    """Coordinate ascent on DCG, for signals that order the first few hits. It moves only on clear evidence."""
    shares = lists.weights / lists.weights.sum(), np.full(len(lists.weights), 1 / len(lists.weights))

    def dcg(worth: Floats) -> Floats:
        top = np.argsort(-(lists.scores + lists.values @ worth), axis=1, kind="stable")[:, : len(_DISCOUNTS)]
        return np.take_along_axis(lists.gains, top, axis=1) @ _DISCOUNTS[: top.shape[1]]

    def sure_gain(change: Floats) -> float:
        """By clicks and by queries alike, or a few frequent ones would turn off what the rare ones need."""
        return min(float(one @ change - ERRORS * np.linalg.norm(one * (change - one @ change))) for one in shares)

    for signal in [*range(len(worth))] * 2:
        now = dcg(worth)
        options = [worth, *(np.where(np.arange(len(worth)) == signal, step, worth) for step in STEPS)]
        worth = options[np.argmax([sure_gain(dcg(option) - now) for option in options])]
    return worth
