"""Settles what each signal is worth, with a listwise linear model (ListNet: Cao and others, 2007)."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from purport.evaluate.cases import Case
from purport.learn.bench import Bench
from purport.model.learned import Learned, Mix
from purport.model.weights import Weights
from purport.plan.predict import ORDINARY, Predictor, length_scale, strength, word_stem

# purport's own signals, each with the ranking weights that move together.
GROUPS = {
    "words": ("word", "number"),
    "rarity": ("word_rarity", "number_rarity"),
    "sizes": ("size", "size_part", "size_rarity"),
    "pairs": ("pair", "contested_pair", "colour_pair", "window"),
    "as written": ("as_written", "confused"),
    "head": ("is_the_thing",),
    "names": ("name", "colour_field"),
    "site score": ("site_score",),
    "vectors": ("nearness",),
}
SIGNALS = (*Mix._fields, *GROUPS)
BEST_HITS = 40
# A learned signal never counts against a product. Judged products would otherwise be pushed down wherever the judged
# queries have few products in common, which says how the sample was drawn and nothing about relevance.
_POINTS, _FACTOR = (0, 20), (-0.8, 9)
_STEP_FROM_ZERO = 8  # points
_CAUTION = 0.3  # pulls what the cases say little about towards no change

Floats = NDArray[np.float64]


class Tuning:
    """Each signal's value for the best hits of some held-back queries."""

    def __init__(self, bench: Bench, learned: Learned, cases: Sequence[Case], stems: Callable[[str], Collection[str]]):
        texts = [case.query for case in cases]
        plans, predictor = list(map(bench.rewriter().plan, texts)), Predictor(learned)
        chances = list(map(predictor.chances, plans))
        queries = bench.queries(texts, learned)
        among = [
            list(dict.fromkeys([*hits, *remembered, *classified]))
            for hits, (remembered, classified) in zip(bench.search(queries, BEST_HITS), chances, strict=True)
        ]
        width = max(map(len, among)) or 1
        hits = bench.search(queries, width, among)
        popularity = {id: level.strength for level in learned.popular for id in level.ids}
        self._scores = np.full((len(cases), width), np.nan)
        self._gains = np.zeros((len(cases), width))
        self._values = np.zeros((len(cases), width, len(SIGNALS)))
        for row, (case, plan, (remembered, classified)) in enumerate(zip(cases, plans, chances, strict=True)):
            scale, total = length_scale(plan), sum(case.gains.values())
            words = [(stem, learned.words.get(stem, ORDINARY)) for stem in filter(None, map(word_stem, plan.terms))]
            for place, (id, score) in enumerate(hits[row].items()):
                self._scores[row, place] = score / scale
                self._gains[row, place] = case.gains.get(id, 0) / total * case.weight**0.7
                self._values[row, place, : len(Mix._fields)] = Mix(
                    memory=strength(remembered.get(id, 0)),
                    classifier=strength(classified.get(id, 0)),
                    popularity=popularity.get(id, 0),
                    needed=sum(word.needed for stem, word in words if stem in stems(id)) / scale,
                    unprompted=sum(word.unprompted for stem, word in words if stem in stems(id)) / scale,
                )
        # Scores are linear in the weights, so doubling some shows what they add. That works on any engine.
        for group in GROUPS:
            doubled = bench.queries(texts, replace(learned, weights=_weights({group: 1})))
            rows = [row for row in range(len(cases)) if doubled[row] != queries[row] and hits[row]]
            found = bench.search([doubled[row] for row in rows], width, [list(hits[row]) for row in rows])
            for row, scores in zip(rows, found, strict=True):
                added = [(scores.get(id, score) - score) / length_scale(plans[row]) for id, score in hits[row].items()]
                self._values[row, : len(added), SIGNALS.index(group)] = added

    def fitted(self, learned: Learned, signals: Sequence[str]) -> Learned:
        values = np.ascontiguousarray(self._values[:, :, [SIGNALS.index(name) for name in signals]])
        scores, absent = np.nan_to_num(self._scores), np.isnan(self._scores) * -1e4
        totals = self._gains.sum(axis=1, keepdims=True)

        def loss(parameters: Floats) -> tuple[float, Floats]:
            sharpness, worth = parameters[0], parameters[1:]
            points = scores + values @ worth
            logits = sharpness * points + absent
            logits -= logits.max(axis=1, keepdims=True)
            logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
            error = np.exp(logits) * totals - self._gains
            slopes = sharpness * np.tensordot(error, values, 2) + 2 * _CAUTION * worth
            return _CAUTION * worth @ worth - (self._gains * logits).sum(), np.r_[(error * points).sum(), slopes]

        bounds = [(0.05, 5), *(_FACTOR if name in GROUPS else _POINTS for name in signals)]
        best = minimize(loss, np.r_[1.0, np.zeros(len(signals))], jac=True, method="L-BFGS-B", bounds=bounds).x[1:]
        worth = dict(zip(signals, best.round(2).tolist(), strict=True))
        mix = Mix(**{name: points for name, points in worth.items() if name not in GROUPS})
        return with_worth(learned, mix, _weights({group: worth[group] for group in GROUPS if worth.get(group)}))


def _weights(steps: dict[str, float]) -> dict[str, float]:
    """The built-in weights of some groups, each moved by so many times itself."""
    usual = asdict(Weights())
    return {
        name: max(round(usual[name] + step * (usual[name] or _STEP_FROM_ZERO), 3), 0)
        for group, step in steps.items()
        for name in GROUPS[group]
    }


def with_worth(learned: Learned, mix: Mix, weights: dict[str, float]) -> Learned:
    """Without the parts that are worth nothing."""
    return Learned(
        products=learned.products if mix.memory or mix.classifier else (),
        memory=learned.memory if mix.memory else {},
        tree=learned.tree if mix.classifier else None,
        popular=learned.popular if mix.popularity else (),
        words=learned.words if mix.needed or mix.unprompted else {},
        mix=mix,
        weights=weights,
        encoder=learned.encoder,
    )
