"""What the proxy, the library, the CLI and evaluation all call."""

import copy
import math
from collections.abc import Sequence
from typing import TypeVar

from purport.examples.search import Look
from purport.model.json import Json
from purport.model.learned import Learned
from purport.model.options import DEFAULT_OPTIONS, Options
from purport.model.outcome import Outcome, Probe
from purport.model.profile import Profile
from purport.model.rules import Rules
from purport.model.settings import Settings
from purport.model.weights import Weights
from purport.plan.interpretation import interpretation
from purport.plan.plan import Plan
from purport.render.edit import Rendering
from purport.render.sample import sample_profile, sample_request
from purport.request.find import Found, find_text
from purport.request.options import take_options
from purport.request.search_objects import like, to_body
from purport.request.splice import splice
from purport.rewrite.decision import Decision
from purport.rewrite.interpreter import Encode, Interpreter

Request = TypeVar("Request")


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
        self.profile = profile or Profile()
        self.settings = settings or Settings()
        self.interpreter = Interpreter(
            self.profile, self.settings, encode, rules or Rules(), weights or Weights(), learned
        )
        self._look = look

    def with_rules(self, rules: Rules) -> "Rewriter":
        other = copy.copy(self)
        other.interpreter = self.interpreter.with_rules(rules)
        return other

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
        return Decision(self.interpreter, self._look, probe, options, deadline).on(body)

    def decide_all(
        self,
        bodies: Sequence[Json],
        probe: Probe | None = None,
        options: Options = DEFAULT_OPTIONS,
        deadline: float = math.inf,
    ) -> list[Outcome]:
        """Requests with the same text get the same plan, so that hits and facets agree."""
        return Decision(self.interpreter, self._look, probe, options, deadline).on_all(bodies)

    def inspect(self, body: Json, probe: Probe, options: Options) -> tuple[Outcome, Rendering | None]:
        """An outcome together with the clauses that it was made of, if a text was found and read."""
        decision = Decision(self.interpreter, self._look, probe, options, math.inf)
        return decision.on(body), decision.rendering(body)

    def plan(self, text: str, options: Options = DEFAULT_OPTIONS) -> Plan:
        return self.interpreter.plan(text, options)

    def explain(self, text: str, options: Options = DEFAULT_OPTIONS) -> Json:
        """The readings of a text, and the query for a plain search of the catalogue's text fields."""
        profile = self.profile if self.profile.schema else sample_profile()
        body = sample_request(profile, text)
        plan = self.plan(text, options)
        if isinstance(found := find_text(body, profile, text), Found):
            rendering = self.interpreter.rendering(plan, self.interpreter.target(found.scope, profile))
            body = splice(body, found, rendering.edit())
        rules = [firing.describe(text) for firing in plan.fired.rules]
        return interpretation(plan, None) | {"rules": rules, **body}
