"""Measures every signal on held-back queries, and settles what each is worth."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace

import numpy as np

from purport.evaluate.cases import Case
from purport.learn.bench import Bench
from purport.learn.listwise import Lists, climb, fit
from purport.model.learned import Learned, Mix
from purport.model.weights import Weights
from purport.plan.plan import Plan
from purport.plan.predict import Chances, Predictor, length_scale, strength, word_stem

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
USUAL_POINTS = {"memory": 1.2, "classifier": 1.5, "popularity": 1.5}  # where the search for them starts
BEST_HITS = 40
# A learned signal never counts against a product. Judged products would otherwise be pushed down wherever the judged
# queries have few products in common, which says how the sample was drawn and nothing about relevance.
_POINTS, _STEPS = (0, 20), (-0.8, 9)
_STEP_FROM_ZERO = 8  # points

Stems = Callable[[str], Collection[str]]  # of a product, by its id


class Tuning:
    """Each signal's value for the best hits of some held-back queries."""

    def __init__(self, bench: Bench, draft: Learned, cases: Sequence[Case], stems: Stems) -> None:
        self._draft = draft
        texts = [case.query for case in cases]
        plans = list(map(bench.rewriter().plan, texts))
        chances = list(map(Predictor(draft).chances, plans))
        queries = bench.queries(texts, draft)
        among = [
            list(dict.fromkeys([*hits, *remembered, *classified]))
            for hits, (remembered, classified) in zip(bench.search(queries, BEST_HITS), chances, strict=True)
        ]
        shape = len(cases), max(map(len, among)) or 1
        hits = bench.search(queries, shape[1], among)
        weights = np.array([case.weight for case in cases], float)
        self._lists = lists = Lists(np.full(shape, -1e4), np.zeros((*shape, len(SIGNALS))), np.zeros(shape), weights)
        for row, (case, plan, found) in enumerate(zip(cases, plans, hits, strict=True)):
            total = sum(case.gains.values())
            for place, (id, values) in enumerate(_values(draft, plan, chances[row], found, stems)):
                lists.scores[row, place] = found[id] / length_scale(plan)
                lists.values[row, place, : len(values)] = values
                lists.gains[row, place] = case.gains.get(id, 0) / total
        # Scores are linear in the weights, so raising some shows what they add. That works on any engine.
        for group in GROUPS:
            raised = bench.queries(texts, replace(draft, weights=_weights({group: 1})))
            rows = [row for row in range(len(cases)) if raised[row] != queries[row] and hits[row]]
            again = bench.search([raised[row] for row in rows], shape[1], [list(hits[row]) for row in rows])
            for row, scores in zip(rows, again, strict=True):
                added = [(scores.get(id, score) - score) / length_scale(plans[row]) for id, score in hits[row].items()]
                lists.values[row, : len(added), SIGNALS.index(group)] = added

    def fitted(self, signals: Sequence[str]) -> Learned:
        of_products = [name for name in signals if name in USUAL_POINTS]
        of_words = [name for name in signals if name not in USUAL_POINTS]
        lists = self._with_only(of_products)
        points = climb(lists, np.array([USUAL_POINTS[name] for name in of_products]))
        lists = self._with_only(of_words)._replace(scores=lists.scores + lists.values @ points)
        rest = fit(lists, [_STEPS if name in GROUPS else _POINTS for name in of_words])
        worth = dict(zip([*of_products, *of_words], np.r_[points, rest].round(2).tolist(), strict=True))
        mix = Mix(**{name: points for name, points in worth.items() if name not in GROUPS})
        return with_worth(self._draft, mix, _weights({group: worth[group] for group in GROUPS if worth.get(group)}))

    def _with_only(self, signals: Sequence[str]) -> Lists:
        values = self._lists.values[:, :, [SIGNALS.index(name) for name in signals]]
        return self._lists._replace(values=np.ascontiguousarray(values))


def _values(
    draft: Learned, plan: Plan, chances: Chances, ids: Iterable[str], stems: Stems
) -> Iterator[tuple[str, Mix]]:
    words = {stem: draft.words[stem] for stem in map(word_stem, plan.terms) if stem in draft.words}
    for id in ids:
        matched = [word for stem, word in words.items() if stem in stems(id)]
        values = Mix(
            memory=strength(chances.remembered.get(id, 0)),
            classifier=strength(chances.classified.get(id, 0)),
            popularity=next((level.strength for level in draft.popular if id in level.ids), 0),
            needed=sum(word.needed for word in matched) / length_scale(plan),
            unprompted=sum(word.unprompted for word in matched) / length_scale(plan),
        )
        yield id, values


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
