"""What is to become of the searches of one request. Those with the same text share a plan."""

import logging
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter

from purport.examples.search import Look, by_example
from purport.examples.words import read_words
from purport.model.example import Example
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Outcome, Probe
from purport.model.scope import Scope
from purport.model.stopwatch import GRACE, OUT_OF_TIME, Stopwatch
from purport.plan.interpretation import Span, interpretation
from purport.plan.plan import Plan
from purport.plan.predict import within_scope
from purport.render.edit import Rendering
from purport.render.probe import Prober
from purport.request.find import Found, Pass, find_text
from purport.request.leaf import MOST_CHARACTERS
from purport.request.splice import splice
from purport.results.reader import READING_TIME, nothing_found
from purport.rewrite.interpreter import Interpreter

log = logging.getLogger(__name__)
LONGEST_TEXT = MOST_CHARACTERS


@dataclass(slots=True)
class Decision:
    interpreter: Interpreter
    look: Look | None
    probe: Probe | None
    options: Options
    deadline: float
    plans: dict[str, Plan] = field(default_factory=dict)

    def on(self, body: Json) -> Outcome:
        if self.options.like:
            return self._by_example(body, self.options.like)
        return self._with_results(body, self._by_text(body, self.options.text))

    def on_all(self, bodies: Sequence[Json]) -> list[Outcome]:
        if self.options.like or len(bodies) == 1:
            return [self.on(body) for body in bodies]
        outcomes = [Outcome()] * len(bodies)
        # A request with a sort is for hits, not facets, so its filters are the ones to settle the plan.
        for at, body in sorted(enumerate(bodies), key=lambda one: not (isinstance(one[1], dict) and "sort" in one[1])):
            outcomes[at] = self._by_text(body, self.options.text)
        if len(self.plans) == 1:
            # A request for facets may hold the text only in a filter, where it cannot be told from the site's own.
            [text] = self.plans
            for at, body in enumerate(bodies):
                if outcomes[at].cause == "no text" and (again := self._by_text(body, text)).body:
                    outcomes[at] = again
        return [self._with_results(body, outcome) for body, outcome in zip(bodies, outcomes, strict=True)]

    def rendering(self, body: Json) -> Rendering | None:
        """The clauses of a search that has been decided on, if a text was found in it and read."""
        found = find_text(body, self.interpreter.profile, self.options.text)
        if not (isinstance(found, Found) and found.text in self.plans):
            return None
        return self.interpreter.rendering(self.plans[found.text], self.interpreter.target(found.scope))

    def _by_text(self, body: Json, named: str | None) -> Outcome:
        if perf_counter() > self.deadline + GRACE:
            return Outcome(cause=OUT_OF_TIME)
        fallback, watch = None, Stopwatch()
        try:
            found = find_text(body, self.interpreter.profile, named)
            watch.lap("find")
            if isinstance(found, Pass):
                return Outcome(cause=found.cause)
            if len(found.text) > LONGEST_TEXT:
                return Outcome(cause="text too long")
            first = self._first_rendering(found, watch)
            limits = first.binding.limits_only()
            fallback = splice(body, found, limits) if limits.filters or limits.exclusions else None
            watch.lap("render")
            if cause := _cause_to_pass(first.plan, found.scope):
                return Outcome(cause=cause)
            rendering, confirmed = self._probed(body, found, first)
            watch.lap("probe")
            plan = self.plans[found.text] = rendering.plan
            if perf_counter() >= self.deadline:
                return Outcome(fallback, OUT_OF_TIME, fallback, found.text, interpretation(plan, ()), watch.stages)
            rewritten = splice(body, found, rendering.edit(marks="highlight" in body or bool(found.elsewhere)))
            watch.lap("render")
            return Outcome(rewritten, None, fallback, found.text, interpretation(plan, confirmed), watch.stages)
        except Exception:
            log.exception("Rewriting failed")
            return Outcome(fallback, "error")

    def _first_rendering(self, found: Found, watch: Stopwatch) -> Rendering:
        interpreter = self.interpreter
        plan = self.plans.get(found.text) or within_scope(
            interpreter.plan(found.text, self.options, watch), found.scope
        )
        if plan.concepts:  # of another request in the batch
            plan = replace(plan, concepts=())
        watch.lap("plan")
        return interpreter.rendering(plan, interpreter.target(found.scope))

    def _probed(self, body: Json, found: Found, rendering: Rendering) -> tuple[Rendering, Container[Span]]:
        """The rendering to send, and the corrections and names that this caller may be told of."""
        if self.probe is None or perf_counter() >= self.deadline:
            return rendering, ()
        prober = Prober(body, found, rendering.target, self.probe)
        try:
            if found.text not in self.plans:
                rendering = self.interpreter.settled(rendering, prober, self.options)
            rendering = self.interpreter.with_feedback(rendering, prober, self.options)
            if self.options.interpretation and (sources := rendering.sources()):
                return rendering, prober.visible(rendering.edit(), sources)
        except Exception as error:
            _warn_of_probe(error)
        return rendering, ()

    def _with_results(self, body: Json, outcome: Outcome) -> Outcome:
        """Adds the answer and the related entities. They come after every rewrite, so as to cost none its budget."""
        options = self.options
        if not options.wants_reply or not (told := nothing_found(options, self.plans.get(outcome.text or ""))):
            return outcome
        watch, results = Stopwatch(), self.interpreter.language.results
        if self.probe and outcome.body and not outcome.cause and perf_counter() < self.deadline + READING_TIME:
            try:
                if rendering := self.rendering(body):
                    told = results.read(outcome.body, rendering.plan, rendering.target, self.probe, options)
            except Exception as error:
                _warn_of_probe(error)
        watch.lap("results")
        return replace(outcome, interpretation=outcome.interpretation | told, stages=outcome.stages | watch.stages)

    def _by_example(self, body: Json, example: Example) -> Outcome:
        text, interpreter = self.options.text, self.interpreter
        worded = read_words(body, interpreter.profile, text, lambda it: self._by_text(it, text), self.rendering)
        return by_example(example, worded, interpreter.target(Scope(())), self.probe, self.look)


def _cause_to_pass(plan: Plan, scope: Scope) -> str | None:
    if not plan.terms and not plan.readings:
        return "no words"
    return "as you type" if scope.as_you_type and not plan.binding and not plan.fired.rules else None


def _warn_of_probe(error: Exception) -> None:
    log.warning("A probe failed, so the search goes on without it: %s", type(error).__name__)
