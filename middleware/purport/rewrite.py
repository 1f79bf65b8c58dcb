"""The one entry point: a site's request in, a better one out."""

import logging
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from purport.model.json import Json
from purport.model.outcome import Outcome, Probe
from purport.model.profile import Profile
from purport.model.rules import Rules
from purport.model.settings import Settings
from purport.plan.interpretation import interpretation
from purport.plan.plan import Plan
from purport.plan.planner import Planner
from purport.plan.relax import Sighting, settle
from purport.render.edit import Rendering
from purport.render.probe import Prober
from purport.render.sample import sample_profile, sample_request
from purport.render.target import Target
from purport.request.find import Found, Pass, find_text
from purport.request.options import take_options
from purport.request.search_objects import like, to_body
from purport.request.splice import splice
from purport.resources import load_lexicon
from purport.understand.grammar import Grammar
from purport.understand.reader import RECOGNISERS, Reader
from purport.understand.recogniser import Context
from purport.understand.rules import RuleBook, synonym_rules
from purport.understand.tokens import tokenize

log = logging.getLogger(__name__)
# In characters. Shoppers' queries stay under 200; a longer text is a pasted document or a program's.
LONGEST_TEXT = 1000
FEATURES = (
    *RECOGNISERS,
    *("synonyms", "spelling", "joins", "relatives", "shades", "pairs", "head", "stock", "vectors", "relaxing"),
)
Request = TypeVar("Request")
Encode = Callable[[str], Any]  # a query to a NumPy vector of unit length


class _Language(NamedTuple):
    reader: Reader
    grammar: Grammar
    synonyms: Rules


@cache
def _language() -> _Language:
    lexicon = load_lexicon()
    topics = lexicon["synonyms"].values()
    groups = [group.split(", ") for topic in topics for group in topic.get("groups", ())]
    one_way = [(phrase, others.split(", ")) for topic in topics for phrase, others in topic.get("one_way", {}).items()]
    return _Language(Reader(lexicon), Grammar(lexicon), synonym_rules(groups, one_way))


class Rewriter:
    def __init__(
        self,
        profile: Profile | None = None,
        settings: Settings | None = None,
        encode: Encode | None = None,
        rules: Rules | None = None,
    ) -> None:
        self.profile = profile or Profile()
        self.settings = settings or Settings()
        language, off = _language(), self.settings.off
        self._reader = language.reader
        self._rules = RuleBook(rules or Rules(), *(() if "synonyms" in off else (language.synonyms,)))
        self._planner = Planner(self.profile, self.settings, language.grammar)
        self._embed = None
        if encode and self.profile.encoder and self.profile.dialect.has_knn and "vectors" not in off:
            self._embed = lru_cache(maxsize=1000)(lambda words: encode(words).astype(float).round(4).tolist())

    def rewrite(self, request: Request, probe: Probe | None = None) -> Request:
        """A dict or a `Search` like the one given, which is left as it is."""
        body, options = take_options(to_body(request))
        outcome = self.decide(body, probe, options.text) if options.rewrite else Outcome()
        rewritten: Request = like(request, outcome.body or body)
        return rewritten

    def decide(self, body: Json, probe: Probe | None = None, text: str | None = None) -> Outcome:
        """`text` is what the shopper typed, where the site says so. It never raises."""
        return self.decide_all([body], probe, text)[0]

    def decide_all(self, bodies: Sequence[Json], probe: Probe | None = None, text: str | None = None) -> list[Outcome]:
        """Requests with the same text get the same plan, so that hits and facets agree."""
        plans: dict[str, Plan] = {}
        return [self._decide(body, probe, text, plans) for body in bodies]

    def explain(self, text: str) -> Json:
        """The readings of a text, and the query for a plain search of the catalogue's text fields."""
        profile = self.profile if self.profile.schema else sample_profile()
        body = sample_request(profile, text)
        plan = self._plan(text)
        if isinstance(found := find_text(body, profile, text), Found):
            body = splice(body, found, self._rendering(plan, Target(profile, found.scope)).edit())
        rules = [firing.describe(text) for firing in plan.fired.rules]
        return interpretation(plan) | {"rules": rules, **body}

    def _decide(self, body: Json, probe: Probe | None, text: str | None, plans: dict[str, Plan]) -> Outcome:
        fallback = None
        try:
            found = find_text(body, self.profile, text)
            if isinstance(found, Pass):
                return Outcome(cause=found.cause)
            if len(found.text) > LONGEST_TEXT:
                return Outcome(cause="text too long")
            target = Target(self.profile, found.scope)
            plan = plans.get(found.text) or self._plan(found.text)
            rendering = self._rendering(plan, target)
            limits = rendering.limits_only()
            fallback = splice(body, found, limits) if limits.filters or limits.exclusions else None
            if found.scope.as_you_type and not plan.binding and not plan.fired.rules:
                return Outcome(cause="as you type")
            if probe and found.text not in plans:
                plan = self._settled(plan, Prober(body, found, target, probe))
                rendering = rendering if plan is rendering.plan else self._rendering(plan, target)
            plans[found.text] = plan
            return Outcome(splice(body, found, rendering.edit()), None, fallback, found.text, interpretation(plan))
        except Exception:
            log.exception("Rewriting failed")
            return Outcome(fallback, "error")

    def _plan(self, text: str) -> Plan:
        fired = self._rules.fire(tokenize(text))
        return self._planner.plan(
            fired, self._reader.read(fired.text, Context(self.profile, self.settings), fired.literal)
        )

    def _rendering(self, plan: Plan, target: Target) -> Rendering:
        return Rendering(plan, target, self._planner.terms.speller.inflections, self._embed, self.settings.off)

    def _settled(self, plan: Plan, prober: Prober) -> Plan:
        def look(plan: Plan, up_to: int) -> list[Sighting]:
            return prober.look(self._rendering(plan, prober.target).edit(), up_to)

        if "relaxing" in self.settings.off:
            return plan
        return settle(plan, prober.target.scope, self.profile, self._embed is not None, look)
