"""A plan as the edit that is spliced into the site's request."""

from collections.abc import Callable, Sequence
from functools import cached_property

from purport.model.code import Code
from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.reading import Evidence
from purport.model.roles import Role
from purport.model.scope import Edit, Reword
from purport.model.size import Size
from purport.model.words import Colour
from purport.plan import weights
from purport.plan.plan import Origin, Plan, Term
from purport.render.clauses import all_of, any_of, best_of, times, worth
from purport.render.exclusion import exclusion_clause
from purport.render.limits import limit_filter, order_sort
from purport.render.places import Places, anywhere
from purport.render.rules import action_filters, apply_actions, widen
from purport.render.signals import Signals
from purport.render.size import size_filter
from purport.render.stock import in_stock
from purport.render.target import Target
from purport.render.terms import TermClauses
from purport.render.vectors import nearest
from purport.understand.spelling import Speller

# Nonsense is this near to some product or other; `docs/ranking.md` has the measurement.
LEAST_COSINE = 0.4
# Products that are not among the nearest are scored as if they were this near, so that the last of those gains little.
USUAL_COSINE = 0.3
MOST_REWORDINGS = 3
Embed = Callable[[str], Sequence[float]]


class Rendering:
    def __init__(
        self,
        plan: Plan,
        target: Target,
        speller: Speller,
        embed: Embed | None,
        off: frozenset[str],
    ) -> None:
        self.plan = plan
        self._target = target
        self._actions = plan.fired.actions
        self._embed = embed
        self._off = off
        self._places = Places(target)
        self._terms = TermClauses(target, self._places, speller, len(plan.terms))
        self._signals = Signals(plan, target, self._places, self._terms)
        self._site_scale = self._places.largest_boost * target.scope.unit_boost
        self._binding = [reading.meaning for reading in plan.binding]

    def edit(self) -> Edit:
        orders = [meaning for meaning in self._binding if isinstance(meaning, Order)]
        others = [
            other.words for term in self.plan.terms for other in term.others if other.origin is not Origin.RELATED
        ]
        return Edit(
            scoring=lambda reword: apply_actions(self._scoring(reword), self._actions, self._target),
            matching=lambda reword: widen(self._matching(reword), self._actions),
            filters=self._filters,
            exclusions=self._exclusions,
            sort=tuple(key for order in orders for key in order_sort(order, self._target)),
            highlight=" ".join([self.plan.words(), *others]).strip() or None,
            words=self.plan.words(*self.plan.optional),
        )

    def limits_only(self) -> Edit:
        """What the shopper ruled out, around the site's own text."""
        explicit = [reading.meaning for reading in self.plan.binding if reading.evidence is not Evidence.GUESS]
        filters = (self._filter(meaning) for meaning in explicit if not isinstance(meaning, Colour))
        return Edit(filters=tuple(filter(None, filters)), exclusions=self._exclusions)

    @cached_property
    def _filters(self) -> tuple[Json, ...]:
        return (*filter(None, map(self._filter, self._binding)), *action_filters(self._actions, self._target))

    def _filter(self, meaning: object) -> Json | None:
        if isinstance(meaning, Limit):
            return limit_filter(meaning, self._target)
        if isinstance(meaning, Size):
            return size_filter(meaning, self._target)
        if isinstance(meaning, Colour):
            # `red and green peppers` asks for either.
            colours = [colour for colour in self._binding if isinstance(colour, Colour)]
            names = [name for colour in colours for name in (colour.name, *dict(colour.shades))]
            places = self._places.with_role(Role.COLOUR) or self._places.all
            return anywhere(places, names) if places and meaning is colours[0] else None
        return None

    @cached_property
    def _exclusions(self) -> tuple[Json, ...]:
        return tuple(exclusion_clause(one, self._target) for one in self._binding if isinstance(one, Exclusion))

    @cached_property
    def _clauses(self) -> dict[Term, Json]:
        return {term: self._terms.scoring(term) for term in self.plan.terms}

    def _matching(self, reword: Reword) -> Json:
        """The hits, scored by how much of the query they cover."""
        plan, scope = self.plan, self._target.scope
        if not plan.terms:
            return reword(plan.words())
        codes = [term for term in plan.terms if isinstance(term.meaning, Code)]
        is_own_scale = not (scope.keeps_scale or scope.as_you_type) and self._places.title is not None
        found = self._by_terms(reword, codes) if is_own_scale else self._by_the_site(reword)
        needed = [self._clauses[term] for term in codes if term.meaning in self._binding]
        if plan.only_the_thing and (thing := self._signals.the_thing()):
            needed += [thing, *self._clauses.values()]
        if needed:
            found = {"bool": {"must": found, "filter": needed}}
        if plan.by_meaning:
            found = any_of([found, times(weights.NEARNESS, self._nearest([], LEAST_COSINE))])
        if plan.substitutes_for and (title := self._places.title) and (available := in_stock(self._target)):
            alike = title.match(plan.substitutes_for, minimum_should_match="2<-60%")
            found = any_of([times(10, found), times(0.1, {"bool": {"must": alike, "filter": available}})])
        return found

    def _by_terms(self, reword: Reword, codes: list[Term]) -> Json:
        plan = self.plan
        # The site's own clause keeps what only it can find, such as parts of words. It may be fuzzy, so it gets no code.
        wordings = dict.fromkeys(plan.words(*codes, *plan.optional, corrected=corrected) for corrected in (False, True))
        by_the_site = [reword(words) for words in wordings if words]
        site = [times(weights.SITE_SCORE / self._site_scale, best_of(by_the_site))] if by_the_site else []
        if not self._target.scope.all_words:
            return any_of([*self._clauses.values(), *site])
        required = [clause for term, clause in self._clauses.items() if term not in plan.optional]
        instead = [*site, *(self._clauses[term] for term in codes if term not in plan.optional)]
        matches = any_of([all_of(required), all_of(instead)] if site else [all_of(required)])
        return {"bool": {"filter": matches, "should": [*self._clauses.values(), *site]}}

    def _by_the_site(self, reword: Reword) -> Json:
        """The site's own clause with each likely wording, so that scores stay the size that it expects."""
        plan = self.plan
        wholes = [term for term in plan.terms if isinstance(term.meaning, Size | Code)]
        typed = plan.words(*plan.optional)
        wordings = [typed, plan.words(*plan.optional, corrected=True)]
        for term in plan.terms:
            synonyms = (other.words for other in term.others if other.origin in (Origin.SYNONYM, Origin.FORM))
            alike = [one for one in plan.terms if one.others == term.others or one is term]
            wordings += [f"{plan.words(*plan.optional, *alike)} {words}".strip() for words in synonyms]
        others = list(dict.fromkeys(wordings))[1 : 1 + MOST_REWORDINGS]
        clauses = [reword(typed), *(times(weights.SYNONYM, reword(words)) for words in others)]
        if wholes:
            # About what BM25 gives the words that a size or a code stands for.
            exact = [times(self._site_scale / 2, self._clauses[term]) for term in wholes]
            rest = plan.words(*plan.optional, *wholes)
            clauses.append(all_of([*exact, *([reword(rest)] if rest else [])]))
        return best_of(clauses)

    def _scoring(self, reword: Reword) -> Json:
        found, scope = self._matching(reword), self._target.scope
        if scope.keeps_scale or scope.as_you_type or not scope.by_relevance:
            return found
        signals = self._signals.clauses(self._off)
        if self._embed and self.plan.plain_words() and not self.plan.by_meaning:
            signals.append(self._nearness())
        return {"bool": {"must": found, "should": signals}} if signals else found

    def _nearness(self) -> Json:
        """Words choose the candidates, and vectors order them."""
        near = self._nearest([any_of(self._clauses.values())])
        return times(2 * weights.NEARNESS, best_of([near, worth((1 + USUAL_COSINE) / 2, {"match_all": {}})]))

    def _nearest(self, filters: list[Json], least_cosine: float | None = None) -> Json:
        assert self._embed is not None
        filters = [*filters, *self._target.scope.restrictions, *self._filters]
        among = {"bool": {"filter": filters, "must_not": list(self._exclusions)}}
        return nearest(self._target.profile, self._embed(self.plan.plain_words()), among, least_cosine)
