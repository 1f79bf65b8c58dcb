"""A plan as the edit that is spliced into the site's request."""

from collections.abc import Iterator
from functools import cached_property

from purport.model.code import Code
from purport.model.json import Json
from purport.model.scope import Edit, Reword
from purport.model.sentence import Person
from purport.model.size import Size
from purport.model.words import Name
from purport.plan.interpretation import Span, corrections
from purport.plan.plan import Origin, Plan, Term
from purport.render.binding import Binding
from purport.render.clauses import NOTHING, any_of, times
from purport.render.clicks import Clicks
from purport.render.code import code_clause
from purport.render.coverage import Coverage
from purport.render.nearness import Embed, Nearness
from purport.render.places import Places, anywhere
from purport.render.rules import apply_actions, widen
from purport.render.sentence import person_clause
from purport.render.signals import Signals
from purport.render.size import same_size_spellings
from purport.render.stock import in_stock
from purport.render.target import Target, within
from purport.render.terms import TermClauses
from purport.request.variants import joined_throughout, nested_filters
from purport.understand.spelling import Speller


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
        self.target = target
        self._actions = plan.fired.actions
        self._off = off
        self._places = Places(target)
        self._terms = TermClauses(target, self._places, speller, len(plan.terms))
        self._signals = Signals(plan, target, self._places, self._terms)
        self.binding = Binding(plan, target, self._places)
        self._nearness = Nearness(plan, target, self.binding, embed) if embed else None

    @cached_property
    def _coverage(self) -> Coverage:
        """Built on first use: a request that is passed through, and the limits alone, need no clause for the words."""
        return Coverage(self.plan, self.target, self._places, self._terms)

    @cached_property
    def _clicks(self) -> Clicks:
        return Clicks(self.plan, self._coverage, self._terms)

    def edit(self, marks: bool = False) -> Edit:
        """`marks` lists the words to highlight too, which few requests need."""
        return Edit(
            scoring=lambda reword: apply_actions(
                self._in_one_variant(self._scoring(reword)), self._actions, self.target
            ),
            matching=lambda reword: widen(self._in_one_variant(self._matching(reword)), self._actions),
            filters=self.binding.filters,
            exclusions=self.binding.exclusions,
            denials=self.binding.denials,
            sort=self.binding.sort(),
            highlight=(" ".join([self.plan.words(), *self._other_wordings()]).strip() or None) if marks else None,
            words=self.plan.words(*self.plan.optional),
        )

    def _other_wordings(self) -> Iterator[str]:
        for term in self.plan.terms:
            yield from (other.words for other in term.others if other.origin is not Origin.RELATED)
            if isinstance(term.meaning, Size):
                yield from same_size_spellings(term.meaning, self.target.profile.sizes)
            elif isinstance(term.meaning, Code):
                yield from term.meaning.spellings

    @property
    def term_clauses(self) -> dict[Term, Json]:
        return self._coverage.by_term

    def bonuses(self) -> dict[str, list[Json]] | None:
        """By name, what adds to the terms' points. None where the score is not a sum of points."""
        if not (self._coverage.is_in_points and self.target.scope.by_relevance):
            return None
        learned = {"learning": list(self._clicks.signals()), "vectors": self._near()}
        return self._signals.by_name(self._off) | {"pictures": self._seen()} | learned

    def sources(self) -> dict[Span, Json]:
        """For each correction, name and code, the products that it may have come from."""
        found = {span: anywhere(self._places.all, [words]) for span, words in corrections(self.plan).items()}
        for reading in self.plan.readings:
            span, meaning = (reading.first, reading.last), reading.meaning
            if isinstance(meaning, Name):
                found[span] = any_of(clause for _, clause in self._terms.in_own_field(meaning))
            elif isinstance(meaning, Code):
                found[span] = code_clause(meaning, self.target) or NOTHING
            elif isinstance(meaning, Person) and meaning.is_vouched_for:
                found[span] = person_clause(meaning, self.target, self._places, or_mentioned=False) or NOTHING
        return found

    def _seen(self) -> list[Json]:
        pictures = self._coverage.pictures
        return list(pictures.signals(self._coverage.by_term)) if pictures else []

    def _matching(self, reword: Reword) -> Json:
        plan = self.plan
        found = self._clicks.widen(self._coverage.clause(reword))
        needed = [clause for term, clause in self._coverage.by_term.items() if self._is_needed(term)]
        if plan.only_the_thing and (thing := self._signals.the_thing()):
            needed.append(thing)
        if needed:
            found = {"bool": {"must": found, "filter": needed}}
        if self._nearness:
            found = self._nearness.widen(found)
        if plan.substitutes_for and (title := self._places.title) and (available := in_stock(self.target)):
            alike = within(title.field, title.match(plan.substitutes_for, minimum_should_match="2<-60%"))
            found = any_of([times(10, found), times(0.1, {"bool": {"must": alike, "filter": available}})])
        return found

    def _is_needed(self, term: Term) -> bool:
        return self.plan.only_the_thing or (isinstance(term.meaning, Code) and term.meaning in self.binding.meanings)

    def _scoring(self, reword: Reword) -> Json:
        found = self._matching(reword)
        if (bonuses := self.bonuses()) is None:
            return self._clicks.lift(found) if self.target.scope.by_relevance else found
        signals = [clause for clauses in bonuses.values() for clause in clauses]
        return {"bool": {"must": found, "should": signals}} if signals else found

    def _in_one_variant(self, clause: Json) -> Json:
        limits = nested_filters(self.binding.filters)
        return joined_throughout(clause, limits) if limits else clause

    def _near(self) -> list[Json]:
        if self._nearness is None:
            return []
        return list(self._nearness.signals(self._coverage.by_term.values(), self._clicks.is_new_query))
