"""The one entry point: a site's request in, a better one out."""

import copy
import logging
import math
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import msgspec

from purport.examples.pointing import without_pointing
from purport.examples.search import Look, by_example
from purport.examples.words import read_words
from purport.model.example import Example
from purport.model.json import Json
from purport.model.learned import Learned
from purport.model.options import DEFAULT_OPTIONS, Options
from purport.model.outcome import Outcome, Probe
from purport.model.profile import Profile
from purport.model.reading import Meaning, Reading
from purport.model.rules import Rules
from purport.model.scope import Scope
from purport.model.settings import Settings
from purport.model.stopwatch import GRACE, OUT_OF_TIME, Stopwatch
from purport.model.text import Text
from purport.model.weights import Weights
from purport.plan.chips import as_typed, refuses_corrections, without_removed
from purport.plan.excess import without_excess
from purport.plan.interpretation import Span, interpretation
from purport.plan.plan import Plan
from purport.plan.planner import Planner
from purport.plan.predict import Predictor, reweighed, within_scope
from purport.plan.relax import Sighting, settle
from purport.plan.terms import WORDING_FEATURES
from purport.render.edit import Rendering
from purport.render.probe import Prober
from purport.render.sample import sample_profile, sample_request
from purport.render.signals import SIGNALS
from purport.render.target import Target
from purport.request.find import Found, Pass, find_text
from purport.request.leaf import MOST_CHARACTERS
from purport.request.options import take_options
from purport.request.search_objects import like, to_body
from purport.request.splice import splice
from purport.resources import load_lexicon
from purport.results.reader import READING_TIME, ResultReader, nothing_found
from purport.understand.grammar import Grammar
from purport.understand.parser import load_parser
from purport.understand.reader import RECOGNISERS, Reader
from purport.understand.recogniser import Context
from purport.understand.rules import Fired, RuleBook, synonym_rules
from purport.understand.speech import Dictation
from purport.understand.tokens import tokenize

log = logging.getLogger(__name__)
LONGEST_TEXT = MOST_CHARACTERS
FEATURES = (*RECOGNISERS, "speech", *WORDING_FEATURES, *SIGNALS, "vectors", "parser", "relaxing", "learning")
Request = TypeVar("Request")
Encode = Callable[[str], Any]  # a query to a NumPy vector of unit length, or None for gibberish


class _Language(NamedTuple):
    reader: Reader
    results: ResultReader
    dictation: Dictation
    grammar: Grammar
    synonyms: Rules
    sold_out: tuple[str, ...]


@cache
def _language() -> _Language:
    lexicon = load_lexicon()
    topics = lexicon["synonyms"].values()
    groups = [group.split(", ") for topic in topics for group in topic.get("groups", ())]
    one_way = [(phrase, others.split(", ")) for topic in topics for phrase, others in topic.get("one_way", {}).items()]
    sold_out = tuple(value for topic in lexicon["stock"].values() for value in topic["sold_out"])
    return _Language(
        Reader(lexicon),
        ResultReader(lexicon),
        Dictation(lexicon),
        Grammar(lexicon),
        synonym_rules(groups, one_way),
        sold_out,
    )


class Rewriter:
    def __init__(
        self,
        profile: Profile | None = None,
        settings: Settings | None = None,
        encode: Encode | None = None,
        rules: Rules | None = None,
        weights: Weights | None = None,
        learned: Learned | None = None,
        look: Look | None = None,
    ) -> None:
        self._look = look
        self.profile = profile or Profile()
        self.settings = settings or Settings()
        learned = None if "learning" in self.settings.off else learned
        self._weights = reweighed(weights or Weights(), learned or Learned(), self.profile.encoder)
        self._predictor = Predictor(learned) if learned else None
        language, off = _language(), self.settings.off
        self._reader = language.reader
        self._parse = load_parser() if self.profile.vocabulary.is_an_office and "parser" not in off else None
        self._follow(rules or Rules())
        self._embed = None
        if encode and self.profile.encoder and self.profile.dialect.has_knn and "vectors" not in off:
            self._embed = lru_cache(maxsize=1000)(lambda words: _as_floats(encode(words)))

    def with_rules(self, rules: Rules) -> "Rewriter":
        other = copy.copy(self)
        other._follow(rules)
        return other

    def _follow(self, rules: Rules) -> None:
        language = _language()
        self._rules = RuleBook(rules, *(() if "synonyms" in self.settings.off else (language.synonyms,)))
        self._planner = Planner(self.profile, self.settings, language.grammar, self._rules, self._weights)

    def rewrite(self, request: Request, probe: Probe | None = None) -> Request:
        """A dict or a `Search` like the one given, which is left as it is."""
        body, options = take_options(to_body(request))
        outcome = self.decide(body, probe, options) if options.rewrite else Outcome()
        rewritten: Request = like(request, outcome.body or body)
        return rewritten

    def decide(
        self, body: Json, probe: Probe | None = None, options: Options = DEFAULT_OPTIONS, deadline: float = math.inf
    ) -> Outcome:
        """Past `deadline`, a time of `perf_counter`, the outcome is the original plus its limits.

        Only a search by example can raise, since it has no original to fall back on.
        """
        if options.like:
            return self._by_example(body, probe, options, options.like, {})
        plans: dict[str, Plan] = {}
        return self._read(body, self._decide(body, probe, options, plans, deadline), probe, options, plans, deadline)

    def decide_all(
        self,
        bodies: Sequence[Json],
        probe: Probe | None = None,
        options: Options = DEFAULT_OPTIONS,
        deadline: float = math.inf,
    ) -> list[Outcome]:
        """Requests with the same text get the same plan, so that hits and facets agree."""
        plans: dict[str, Plan] = {}
        if options.like:
            return [self._by_example(body, probe, options, options.like, plans) for body in bodies]
        outcomes = [Outcome()] * len(bodies)
        # A request with a sort is for hits, not facets, so its filters are the ones to settle the plan.
        for at in sorted(
            range(len(bodies)), key=lambda at: not (isinstance(bodies[at], dict) and "sort" in bodies[at])
        ):
            outcomes[at] = self._decide(bodies[at], probe, options, plans, deadline)
        if len(plans) == 1 and len(bodies) > 1:
            # A request for facets may hold the text only in a filter, where it cannot be told from the site's own.
            named = msgspec.structs.replace(options, text=next(iter(plans)))
            for at, body in enumerate(bodies):
                if (
                    outcomes[at].cause == "no text"
                    and (again := self._decide(body, probe, named, plans, deadline)).body
                ):
                    outcomes[at] = again
        return [self._read(*both, probe, options, plans, deadline) for both in zip(bodies, outcomes, strict=True)]

    def _read(
        self,
        body: Json,
        outcome: Outcome,
        probe: Probe | None,
        options: Options,
        plans: dict[str, Plan],
        deadline: float,
    ) -> Outcome:
        """Adds the answer and the related entities. They come after every rewrite, so as to cost none its budget."""
        if not options.wants_reply or not (told := nothing_found(options, plan := plans.get(outcome.text or ""))):
            return outcome
        watch = Stopwatch()
        if probe and plan and outcome.body and not outcome.cause and perf_counter() < deadline + READING_TIME:
            with _first_plan_stands():
                if isinstance(found := find_text(body, self.profile, options.text), Found):
                    target = self._target(self.profile, found.scope)
                    told = _language().results.read(outcome.body, plan, target, probe, options)
        watch.lap("results")
        return replace(outcome, interpretation=outcome.interpretation | told, stages=outcome.stages | watch.stages)

    def inspect(self, body: Json, probe: Probe, options: Options) -> tuple[Outcome, Rendering | None]:
        """A decision together with the clauses that it was made of, if a text was found and read."""
        plans: dict[str, Plan] = {}
        like = options.like
        outcome = (
            self._by_example(body, probe, options, like, plans) if like else self._decide(body, probe, options, plans)
        )
        found = find_text(body, self.profile, options.text)
        if not (isinstance(found, Found) and found.text in plans):
            return outcome, None
        outcome = self._read(body, outcome, probe, options, plans, math.inf)
        return outcome, self._rendering(plans[found.text], self._target(self.profile, found.scope))

    def explain(self, text: str, options: Options = DEFAULT_OPTIONS) -> Json:
        """The readings of a text, and the query for a plain search of the catalogue's text fields."""
        profile = self.profile if self.profile.schema else sample_profile()
        body = sample_request(profile, text)
        plan = self.plan(text, options)
        if isinstance(found := find_text(body, profile, text), Found):
            body = splice(body, found, self._rendering(plan, self._target(profile, found.scope)).edit())
        rules = [firing.describe(text) for firing in plan.fired.rules]
        return interpretation(plan, None) | {"rules": rules, **body}

    def _by_example(
        self, body: Json, probe: Probe | None, options: Options, example: Example, plans: dict[str, Plan]
    ) -> Outcome:
        worded = read_words(body, self.profile, options.text, lambda it: self._decide(it, probe, options, plans), plans)
        return by_example(example, worded, self._target(self.profile, Scope(())), probe, self._look)

    def _decide(
        self, body: Json, probe: Probe | None, options: Options, plans: dict[str, Plan], deadline: float = math.inf
    ) -> Outcome:
        if perf_counter() > deadline + GRACE:
            return Outcome(cause=OUT_OF_TIME)
        fallback, watch = None, Stopwatch()
        try:
            found = find_text(body, self.profile, options.text)
            watch.lap("find")
            if isinstance(found, Pass):
                return Outcome(cause=found.cause)
            if len(found.text) > LONGEST_TEXT:
                return Outcome(cause="text too long")
            target = self._target(self.profile, found.scope)
            plan = plans.get(found.text) or within_scope(self.plan(found.text, options, watch), found.scope)
            watch.lap("plan")
            rendering = self._rendering(plan, target)
            limits = rendering.limits_only()
            fallback = splice(body, found, limits) if limits.filters or limits.exclusions else None
            if not plan.terms and not plan.readings:
                return Outcome(cause="no words")
            if found.scope.as_you_type and not plan.binding and not plan.fired.rules:
                return Outcome(cause="as you type")
            watch.lap("render")
            confirmed: Container[Span] = ()
            if probe and perf_counter() < deadline:
                prober = Prober(body, found, target, probe)
                with _first_plan_stands():
                    rendering = rendering if found.text in plans else self._settled(rendering, prober)
                    if options.interpretation and (sources := rendering.sources()):
                        confirmed = prober.visible(rendering.edit(), sources)
                watch.lap("probe")
            plan = plans[found.text] = rendering.plan
            if perf_counter() >= deadline:
                return Outcome(fallback, OUT_OF_TIME, fallback, found.text, interpretation(plan, ()), watch.stages)
            rewritten = splice(body, found, rendering.edit(marks="highlight" in body or bool(found.elsewhere)))
            watch.lap("render")
            return Outcome(rewritten, None, fallback, found.text, interpretation(plan, confirmed), watch.stages)
        except Exception:
            log.exception("Rewriting failed")
            return Outcome(fallback, "error")

    def plan(self, text: str, options: Options = DEFAULT_OPTIONS, watch: Stopwatch | None = None) -> Plan:
        fired = self._fire(tokenize(without_pointing(text) if options.like else text))
        if has_chips := bool(options.remove or options.literal):
            fired = as_typed(fired, options)
        context = Context(self.profile, self.settings, options.clock(), options.user, self._parse)
        readings: Sequence[Reading[Meaning]] = self._reader.read(fired.text, context, fired.literal)
        if has_chips:
            readings = without_removed(fired.text, readings, options)
        if watch:
            watch.lap("read")
        plan = without_excess(
            self._planner.plan(fired, readings, corrects=not (has_chips and refuses_corrections(options)))
        )
        return self._predictor.apply(plan) if self._predictor else plan

    def _fire(self, text: Text) -> Fired:
        """Dictated words become typed ones first, unless a rule answers to them as they were said."""
        fired, dictation = self._rules.fire(text), _language().dictation
        if not dictation.concerns(text) or "speech" in self.settings.off:
            return fired
        typed = dictation.typed(text, self.profile, [(firing.start, firing.end) for firing in fired.rules])
        return fired if typed is text else self._rules.fire(typed)

    def _target(self, profile: Profile, scope: Scope) -> Target:
        return Target(profile, scope, self._weights, _language().sold_out)

    def _rendering(self, plan: Plan, target: Target) -> Rendering:
        return Rendering(plan, target, self._planner.terms.speller, self._embed, self.settings.off)

    def _settled(self, first: Rendering, prober: Prober) -> Rendering:
        def rendering(plan: Plan) -> Rendering:
            return first if plan is first.plan else self._rendering(plan, prober.target)

        def look(plan: Plan, up_to: int) -> list[Sighting]:
            return prober.look(rendering(plan).edit(), up_to)

        if "relaxing" in self.settings.off:
            return first
        return rendering(
            settle(first.plan, prober.target.scope, self.profile, self._embed is not None, look, self._rules.thesaurus)
        )


def _as_floats(vector: Any) -> list[float]:
    floats: list[float] = [] if vector is None else vector.astype(float).round(4).tolist()
    return floats


@contextmanager
def _first_plan_stands() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("A probe failed, so the first plan stands: %s", type(error).__name__)
