"""What the query's vector adds to its words: products that they miss, and an order among those that they find."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from purport.model.json import Json
from purport.model.words import Colour
from purport.plan.interpretation import corrections
from purport.plan.plan import Plan
from purport.render.binding import Binding
from purport.render.clauses import any_of, best_of, times, worth
from purport.render.target import Target
from purport.render.vectors import nearest

# Unrelated words come nearly this close to some product or other.
LEAST_COSINE = 0.42
LEAST_COSINE_BESIDE_CORRECTIONS = 0.55  # where a corrected word may be the better guess
# Products that are not among the nearest are scored as if they were this near, so that the last of those gains little.
USUAL_COSINE = 0.3
Embed = Callable[[str], Sequence[float]]  # empty for a text that has no meaning


class Nearness(NamedTuple):
    plan: Plan
    target: Target
    binding: Binding
    embed: Embed

    def widen(self, found: Json) -> Json:
        """Beside a correction, the vector is one more guess. Otherwise it is all there is, and sets the order."""
        plan, weights = self.plan, self.target.weights
        if not (plan.by_meaning or plan.is_foreign):
            return found
        if not (vector := self.embed(plan.words(*(term for term in plan.terms if term.meaning)))):
            return found
        if corrections(plan) and not plan.by_meaning:
            near = self._nearest(vector, [], LEAST_COSINE_BESIDE_CORRECTIONS)
            return best_of([found, times(weights.meaning * len(plan.terms), near)])
        return any_of([found, times(weights.meaning_alone, self._nearest(vector, [], LEAST_COSINE))])

    def signals(self, words: Iterable[Json], is_new_query: bool) -> Iterator[Json]:
        """Words choose the candidates, and vectors order them."""
        weights = self.target.weights
        # Pictures answer for a colour that no text has, and the nearest texts would only disturb their order.
        unknown = (term for term in self.plan.terms if term.is_unknown)
        has_unknown = any(not (self.target.depictions and isinstance(term.meaning, Colour)) for term in unknown)
        points = max(weights.nearness * is_new_query, weights.nearness_of_unknown * has_unknown)
        if points > 0 and (vector := self.embed(self.plan.plain_words())):
            # The words as a filter are matched a second time, which pays only for an encoder that has proved itself.
            near = self._nearest(vector, [any_of(words)] if weights.nearness else [])
            yield times(2 * points, best_of([near, worth((1 + USUAL_COSINE) / 2, {"match_all": {}})]))

    def _nearest(self, vector: Sequence[float], filters: list[Json], least_cosine: float | None = None) -> Json:
        filters = [*filters, *self.target.scope.restrictions, *self.binding.filters]
        among = {"bool": {"filter": filters, "must_not": list(self.binding.exclusions)}}
        return nearest(self.target.profile, vector, among, least_cosine)
