"""For one index: a text to its plan, and a plan to its clauses."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from purport.examples.pointing import without_pointing
from purport.model.learned import Learned
from purport.model.options import Options
from purport.model.picture import PAIRS_FIELD
from purport.model.profile import Profile
from purport.model.reading import Meaning, Reading
from purport.model.rules import Rules
from purport.model.scope import Scope
from purport.model.settings import Settings
from purport.model.stopwatch import Stopwatch
from purport.model.text import Text
from purport.model.weights import Weights
from purport.plan.chips import FEEDBACK, VOCABULARY, as_typed, refuses_corrections, without_removed
from purport.plan.excess import without_excess
from purport.plan.plan import Plan
from purport.plan.planner import Planner
from purport.plan.predict import Predictor, reweighed, within_scope
from purport.plan.relax import Sighting, settle
from purport.plan.terms import WORDING_FEATURES
from purport.render.edit import Rendering
from purport.render.probe import Prober
from purport.render.scans import weights_for_scans
from purport.render.signals import SIGNALS
from purport.render.target import Target
from purport.request.splice import splice
from purport.results.feedback import concepts
from purport.rewrite.depictions import load_depictions
from purport.rewrite.language import load_language
from purport.understand.parser import load_parser
from purport.understand.reader import RECOGNISERS
from purport.understand.recogniser import Context
from purport.understand.rules import Fired, RuleBook
from purport.understand.tokens import tokenize

FEATURES = (
    *RECOGNISERS,
    "speech",
    *WORDING_FEATURES,
    *SIGNALS,
    "vectors",
    "pictures",
    "parser",
    "relaxing",
    VOCABULARY,
    FEEDBACK,
    "learning",
)
Encode = Callable[[str], Any]  # a query to a NumPy vector of unit length, or None for gibberish


class Interpreter:
    def __init__(
        self,
        profile: Profile,
        settings: Settings,
        encode: Encode | None,
        rules: Rules,
        weights: Weights,
        learned: Learned | None,
    ) -> None:
        self.profile, self.settings, self.language = profile, settings, load_language()
        off = settings.off
        learned = None if "learning" in off else learned
        if profile.scans.words and "scans" not in settings.off:
            weights = weights_for_scans(weights)
        self._weights = reweighed(weights, learned or Learned(), profile.encoder)
        self._predictor = Predictor(learned) if learned else None
        self._parse = load_parser() if profile.vocabulary.is_an_office and "parser" not in off else None
        has_pictures = PAIRS_FIELD in profile.schema and "pictures" not in off
        self._depictions = load_depictions() if has_pictures else None
        self._follow(rules)
        self._embed = None
        if encode and profile.encoder and profile.dialect.has_knn and "vectors" not in off:
            self._embed = lru_cache(maxsize=1000)(lambda words: _as_floats(encode(words)))

    def with_rules(self, rules: Rules) -> "Interpreter":
        other = copy.copy(self)
        other._follow(rules)
        return other

    def _follow(self, rules: Rules) -> None:
        self._rules = RuleBook(rules, *(() if "synonyms" in self.settings.off else (self.language.synonyms,)))
        self._planner = Planner(self.profile, self.settings, self.language.grammar, self._rules, self._weights)

    def read(
        self, text: str, options: Options, strangers: frozenset[str] = frozenset()
    ) -> tuple[Fired, Sequence[Reading[Meaning]]]:
        fired = self._fire(tokenize(without_pointing(text) if options.like else text))
        if has_chips := options.remove or options.literal:
            fired = as_typed(fired, options)
        context = Context(self.profile, self.settings, options.clock(), options.user, self._parse, strangers)
        readings = self.language.reader.read(fired.text, context, fired.literal)
        return fired, without_removed(fired.text, readings, options) if has_chips else readings

    def _fire(self, text: Text) -> Fired:
        """Dictated words become typed ones first, unless a rule answers to them as they were said."""
        fired, dictation = self._rules.fire(text), self.language.dictation
        if not dictation.concerns(text) or "speech" in self.settings.off:
            return fired
        typed = dictation.typed(text, self.profile, [(firing.start, firing.end) for firing in fired.rules])
        return fired if typed is text else self._rules.fire(typed)

    def plan(
        self, text: str, options: Options, watch: Stopwatch | None = None, strangers: frozenset[str] = frozenset()
    ) -> Plan:
        fired, readings = self.read(text, options, strangers)
        if watch:
            watch.lap("read")
        plan = without_excess(self._planner.plan(fired, readings, corrects=not refuses_corrections(options)))
        return self._predictor.apply(plan) if self._predictor else plan

    def target(self, scope: Scope, profile: Profile | None = None) -> Target:
        return Target(profile or self.profile, scope, self._weights, self.language.sold_out, self._depictions)

    def rendering(self, plan: Plan, target: Target) -> Rendering:
        return Rendering(plan, target, self._planner.terms.speller, self._embed, self.settings.off)

    def settled(self, first: Rendering, prober: Prober, options: Options) -> Rendering:
        """The first plan's rendering, or that of a looser one where the probes find too little."""

        def rendering(plan: Plan) -> Rendering:
            return first if plan is first.plan else self.rendering(plan, prober.target)

        def look(plan: Plan, up_to: int) -> list[Sighting]:
            return prober.look(rendering(plan).edit(), up_to)

        if self.profile.vocabulary.people and (strangers := prober.strangers(first.plan)):
            plan = self.plan(prober.found.text, options, strangers=strangers)
            first = rendering(within_scope(plan, prober.target.scope))
        if "relaxing" in self.settings.off:
            return first
        has_vectors = self._embed is not None
        thesaurus = self._rules.thesaurus if self._rules.thesaurus and self._uses(VOCABULARY, options) else None
        return rendering(settle(first.plan, prober.target.scope, self.profile, has_vectors, look, thesaurus))

    def with_feedback(self, settled: Rendering, prober: Prober, options: Options) -> Rendering:
        """For each request by itself, since the concepts are words of documents that it is shown."""
        plan, target = settled.plan, prober.target
        if not (plan.has_exact_hits and target.scope.by_relevance and self._uses(FEEDBACK, options)):
            return settled
        exact = splice(prober.body, prober.found, self.rendering(replace(plan, optional=()), target).edit(marks=False))
        found = concepts(exact, plan, self.profile, self.language.grammar, prober.send)
        return self.rendering(replace(plan, concepts=tuple(found.items())), target) if found else settled

    def _uses(self, feature: str, options: Options) -> bool:
        return feature not in self.settings.off and feature not in options.remove


def _as_floats(vector: Any) -> list[float]:
    floats: list[float] = [] if vector is None else vector.astype(float).round(4).tolist()
    return floats
