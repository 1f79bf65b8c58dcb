"""Applies a learned model to a plan."""

import math
from dataclasses import replace
from itertools import pairwise
from struct import Struct
from typing import NamedTuple

from purport.model.code import Code
from purport.model.learned import Learned, Level, Prediction
from purport.model.scope import Scope
from purport.model.size import Size
from purport.model.text import Shape
from purport.model.weights import Weights
from purport.plan.label_tree import LabelTree
from purport.plan.plan import Plan, Term
from purport.understand.tokens import stem, tokenize

ENTRY = Struct("<If")  # of the memory: a product, and its share of the query's clicks
# A product this likely is a hit even where the site asks for every word. So at most a handful are.
ADMITTED_SHARE, ADMITTED_CHANCE = 0.15, 0.25
LEAST_WEIGHT = 0.5  # of a word, in points

Spellings = tuple[tuple[str, ...], ...]


class Chances(NamedTuple):
    """By product id."""

    remembered: dict[str, float]
    classified: dict[str, float]


def spellings_of(plan: Plan) -> Spellings:
    """The wanted words as typed and, if that differs, as corrected. Limits and exclusions are never among them."""
    texts = dict.fromkeys([plan.words(), plan.words(corrected=True)])
    tokens = (tokenize(text.replace("'", "").replace("’", "")).tokens for text in texts)
    words = (tuple(token.text for token in some if token.shape is not Shape.MARK) for some in tokens)
    return tuple(filter(None, dict.fromkeys(words)))


def memory_key(words: tuple[str, ...]) -> str:
    """`Spider-Man` and `spiderman` are one query, but `1/2 in` and `12 in` are two."""
    gaps = (" " * (left[-1].isdigit() and right[0].isdigit()) + right for left, right in pairwise(words))
    return words[0] + "".join(gaps)


def strength(chance: float) -> float:
    """Points add up as log odds do, and a small chance is worth about nothing."""
    return math.log1p(50 * chance)


def length_scale(plan: Plan) -> float:
    """Scores spread wider as a query gets longer, and learned points have to keep pace."""
    return math.sqrt(max(len(plan.terms), 1))


def word_stem(term: Term) -> str | None:
    return None if isinstance(term.meaning, Size | Code) else stem(term.meant)


def reweighed(weights: Weights, learned: Learned, encoder: str | None) -> Weights:
    known = {name: points for name, points in learned.weights.items() if hasattr(weights, name)}
    if encoder != learned.encoder:
        known.pop("nearness", None)
    return replace(weights, **known)


def within_scope(plan: Plan, scope: Scope) -> Plan:
    """Without its guesses where every hit has to be a good one. The sort has no say: a count does not know it."""
    is_strict = scope.all_words or scope.keeps_scale or plan.only_the_thing
    return replace(plan, prediction=replace(plan.prediction, guessed=())) if plan.prediction and is_strict else plan


class Predictor:
    def __init__(self, learned: Learned) -> None:
        self._learned = learned
        self._tree = LabelTree(learned.tree) if learned.tree else None

    def apply(self, plan: Plan) -> Plan:
        terms = {term: self._weighed(term) for term in plan.terms}
        head = terms[plan.head] if plan.head else None
        return replace(plan, terms=tuple(terms.values()), head=head, prediction=self._predict(plan))

    def chances(self, plan: Plan) -> Chances:
        learned, spellings = self._learned, spellings_of(plan)
        remembered: dict[str, float] = {}
        for words in spellings:
            for product, share in ENTRY.iter_unpack(learned.memory.get(memory_key(words), b"")):
                id = learned.products[product]
                remembered[id] = max(share, remembered.get(id, 0))
        classified = self._tree.predict(spellings) if self._tree else {}
        return Chances(remembered, {learned.products[product]: chance for product, chance in classified.items()})

    def _predict(self, plan: Plan) -> Prediction | None:
        learned, mix, scale = self._learned, self._learned.mix, length_scale(plan)
        if not plan.terms or not (learned.memory or learned.tree or learned.popular):
            return None
        remembered, classified = self.chances(plan)
        points = {
            id: scale
            * (mix.memory * strength(remembered.get(id, 0)) + mix.classifier * strength(classified.get(id, 0)))
            for id in remembered | classified
        }
        admitted = tuple(
            id for id in points if remembered.get(id, 0) >= ADMITTED_SHARE or classified.get(id, 0) >= ADMITTED_CHANCE
        )
        # Nonsense shares a few letters with some query or other.
        is_sense = bool(admitted or remembered) or any(term.products for term in plan.terms)
        guessed = tuple(id for id in points if id not in admitted and is_sense)
        popular = tuple(Level(scale * mix.popularity * level.strength, level.ids) for level in learned.popular)
        return Prediction(points, admitted, guessed, popular, tuple(remembered))

    def _weighed(self, term: Term) -> Term:
        mix, word = self._learned.mix, self._learned.words.get(word_stem(term) or "")
        if word is None:
            return term
        weight = term.weight + mix.needed * word.needed + mix.unprompted * word.unprompted
        return term._replace(weight=max(weight, LEAST_WEIGHT))
