"""A plan as the edit that is spliced into the site's request."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from purport.model.attribute import Required
from purport.model.code import Code
from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.reading import Evidence
from purport.model.roles import Role
from purport.model.scope import Edit, Reword
from purport.model.sentence import Person, Wanted
from purport.model.size import Size
from purport.model.words import Colour, Name
from purport.plan.interpretation import Span, corrections
from purport.plan.plan import Origin, Plan, Term
from purport.render.clauses import NOTHING, any_of, best_of, times, worth
from purport.render.clicks import Clicks
from purport.render.code import code_clause
from purport.render.coverage import Coverage
from purport.render.exclusion import denial_clause, exclusion_clause
from purport.render.limits import limit_filter, order_sort
from purport.render.pictures import shown
from purport.render.places import Places, anywhere
from purport.render.rules import action_filters, apply_actions, products_clause, widen
from purport.render.sentence import person_clause, type_clause
from purport.render.signals import Signals
from purport.render.size import same_size_spellings, size_filter
from purport.render.stock import in_stock
from purport.render.target import Target, within
from purport.render.terms import TermClauses
from purport.render.vectors import nearest
from purport.request.variants import joined_throughout, nested_filters
from purport.understand.spelling import Speller

# Unrelated words come nearly this close to some product or other.
LEAST_COSINE = 0.42
LEAST_COSINE_BESIDE_CORRECTIONS = 0.55  # where a corrected word may be the better guess
# Products that are not among the nearest are scored as if they were this near, so that the last of those gains little.
USUAL_COSINE = 0.3
Embed = Callable[[str], Sequence[float]]  # empty for a text that has no meaning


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
        self._weights = target.weights
        self._actions = plan.fired.actions
        self._embed = embed
        self._off = off
        self._places = Places(target)
        self._terms = TermClauses(target, self._places, speller, len(plan.terms))
        self._signals = Signals(plan, target, self._places, self._terms)
        self._binding = [reading.meaning for reading in plan.binding]

    @cached_property
    def _coverage(self) -> Coverage:
        """Built on first use: a request that is passed through, and the limits alone, need no clause for the words."""
        return Coverage(self.plan, self._target, self._places, self._terms)

    @cached_property
    def _clicks(self) -> Clicks:
        return Clicks(self.plan, self._coverage, self._terms)

    def edit(self, marks: bool = False) -> Edit:
        """`marks` lists the words to highlight too, which few requests need."""
        orders = [meaning for meaning in self._binding if isinstance(meaning, Order)]
        return Edit(
            scoring=lambda reword: apply_actions(
                self._in_one_variant(self._scoring(reword)), self._actions, self._target
            ),
            matching=lambda reword: widen(self._in_one_variant(self._matching(reword)), self._actions),
            filters=self._filters,
            exclusions=self._exclusions,
            denials=self._denials,
            sort=tuple(key for order in orders for key in order_sort(order, self._target)),
            highlight=(" ".join([self.plan.words(), *self._other_wordings()]).strip() or None) if marks else None,
            words=self.plan.words(*self.plan.optional),
        )

    def _other_wordings(self) -> Iterator[str]:
        for term in self.plan.terms:
            yield from (other.words for other in term.others if other.origin is not Origin.RELATED)
            if isinstance(term.meaning, Size):
                yield from same_size_spellings(term.meaning, self._target.profile.sizes)
            elif isinstance(term.meaning, Code):
                yield from term.meaning.spellings

    def limits_only(self) -> Edit:
        """What the shopper ruled out, around the site's own text."""
        explicit = [reading.meaning for reading in self.plan.binding if reading.evidence is not Evidence.GUESS]
        filters = (self._filter(meaning) for meaning in explicit if not isinstance(meaning, Colour))
        return Edit(filters=tuple(filter(None, filters)), exclusions=self._exclusions)

    @property
    def target(self) -> Target:
        return self._target

    @property
    def term_clauses(self) -> dict[Term, Json]:
        return self._coverage.by_term

    def condition(self, meaning: object) -> Json | None:
        """Matches the products that keep to one of the plan's binding readings."""
        if isinstance(meaning, Exclusion):
            return {"bool": {"must_not": self._excluded(meaning)}}
        return self._filter(meaning)

    def bonuses(self) -> dict[str, list[Json]] | None:
        """By name, what adds to the terms' points. None where the score is not a sum of points."""
        if not (self._coverage.is_in_points and self._target.scope.by_relevance):
            return None
        learned = {"learning": list(self._clicks.signals()), "vectors": list(self._nearness())}
        return self._signals.by_name(self._off) | {"pictures": self._seen()} | learned

    def sources(self) -> dict[Span, Json]:
        """For each correction, name and code, the products that it may have come from."""
        found = {span: anywhere(self._places.all, [words]) for span, words in corrections(self.plan).items()}
        for reading in self.plan.readings:
            span, meaning = (reading.first, reading.last), reading.meaning
            if isinstance(meaning, Name):
                found[span] = any_of(clause for _, clause in self._terms.in_own_field(meaning))
            elif isinstance(meaning, Code):
                found[span] = code_clause(meaning, self._target) or NOTHING
            elif isinstance(meaning, Person) and meaning.is_vouched_for:
                found[span] = person_clause(meaning, self._target, self._places, or_mentioned=False) or NOTHING
        return found

    @cached_property
    def _filters(self) -> tuple[Json, ...]:
        return (*filter(None, map(self._filter, self._binding)), *action_filters(self._actions, self._target))

    def _filter(self, meaning: object) -> Json | None:
        if isinstance(meaning, Limit):
            return limit_filter(meaning, self._target)
        if isinstance(meaning, Required):
            return products_clause(meaning.conditions, self._target)
        if isinstance(meaning, Order) and meaning.limit:
            return limit_filter(meaning.limit, self._target)
        if isinstance(meaning, Wanted):
            return type_clause(meaning, self._target)
        if isinstance(meaning, Person):
            return person_clause(meaning, self._target, self._places)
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
        return tuple(self._excluded(one) for one in self._binding if isinstance(one, Exclusion))

    def _excluded(self, exclusion: Exclusion) -> Json:
        return any_of([exclusion_clause(exclusion, self._target), *shown(exclusion, self._target)])

    def _seen(self) -> list[Json]:
        pictures = self._coverage.pictures
        return list(pictures.signals(self._coverage.by_term)) if pictures else []

    def _denials(self, words: str) -> Json | None:
        for reading in self.plan.binding:
            if isinstance(reading.meaning, Exclusion) and words in self.plan.text.typed(reading.first, reading.last):
                return denial_clause(reading.meaning, self._target)
        return None

    def _matching(self, reword: Reword) -> Json:
        plan = self.plan
        found = self._clicks.widen(self._coverage.clause(reword))
        needed = [clause for term, clause in self._coverage.by_term.items() if self._is_needed(term)]
        if plan.only_the_thing and (thing := self._signals.the_thing()):
            needed.append(thing)
        if needed:
            found = {"bool": {"must": found, "filter": needed}}
        if plan.by_meaning or plan.is_foreign:
            found = self._with_meaning(found)
        if plan.substitutes_for and (title := self._places.title) and (available := in_stock(self._target)):
            alike = within(title.field, title.match(plan.substitutes_for, minimum_should_match="2<-60%"))
            found = any_of([times(10, found), times(0.1, {"bool": {"must": alike, "filter": available}})])
        return found

    def _with_meaning(self, found: Json) -> Json:
        """Beside a correction, the vector is one more guess. Otherwise it is all there is, and sets the order."""
        plan = self.plan
        words = plan.words(*(term for term in plan.terms if term.meaning))
        if not (self._embed and (vector := self._embed(words))):
            return found
        if corrections(plan) and not plan.by_meaning:
            near = self._nearest(vector, [], LEAST_COSINE_BESIDE_CORRECTIONS)
            return best_of([found, times(self._weights.meaning * len(plan.terms), near)])
        return any_of([found, times(self._weights.meaning_alone, self._nearest(vector, [], LEAST_COSINE))])

    def _is_needed(self, term: Term) -> bool:
        return self.plan.only_the_thing or (isinstance(term.meaning, Code) and term.meaning in self._binding)

    def _scoring(self, reword: Reword) -> Json:
        found = self._matching(reword)
        if not (self._coverage.is_in_points and self._target.scope.by_relevance):
            return self._clicks.lift(found) if self._target.scope.by_relevance else found
        signals = [*self._signals.clauses(self._off), *self._seen(), *self._clicks.signals(), *self._nearness()]
        return {"bool": {"must": found, "should": signals}} if signals else found

    def _in_one_variant(self, clause: Json) -> Json:
        limits = nested_filters(self._filters)
        return joined_throughout(clause, limits) if limits else clause

    def _nearness(self) -> Iterator[Json]:
        """Words choose the candidates, and vectors order them."""
        has_unknown = any(term.is_unknown for term in self.plan.terms)
        points = max(
            self._weights.nearness * self._clicks.is_new_query, self._weights.nearness_of_unknown * has_unknown
        )
        if points > 0 and self._embed and (vector := self._embed(self.plan.plain_words())):
            # The words as a filter are matched a second time, which pays only for an encoder that has proved itself.
            near = self._nearest(vector, [any_of(self._coverage.by_term.values())] if self._weights.nearness else [])
            yield times(2 * points, best_of([near, worth((1 + USUAL_COSINE) / 2, {"match_all": {}})]))

    def _nearest(self, vector: Sequence[float], filters: list[Json], least_cosine: float | None = None) -> Json:
        filters = [*filters, *self._target.scope.restrictions, *self._filters]
        among = {"bool": {"filter": filters, "must_not": list(self._exclusions)}}
        return nearest(self._target.profile, vector, among, least_cosine)
