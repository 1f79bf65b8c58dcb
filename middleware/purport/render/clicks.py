"""Learned products as query DSL. They stand where the text does, so every limit and filter binds them as it does it."""

from collections.abc import Iterable

from purport.model.code import Code
from purport.model.json import Json
from purport.model.learned import Prediction
from purport.plan.plan import Plan
from purport.render.clauses import all_of, any_of, best_of, worth
from purport.render.coverage import Coverage
from purport.render.terms import TermClauses

# A product that only clicks vouch for counts as having so much of the query.
CHOSEN, ADMITTED, GUESSED = 1.3, 0.7, 0.3
ON_THE_SITES_SCALE = 0.1  # less than a word earns there
MOST_LIFT = 1.5  # of a score whose size the site depends on
MOST_COMPLETE_TERMS = 8  # no title has all the words of a longer query


class Clicks:
    def __init__(self, plan: Plan, coverage: Coverage, terms: TermClauses) -> None:
        self._plan = plan
        self._prediction = plan.prediction or Prediction()
        self.is_new_query = not self._prediction.remembered
        self._coverage = coverage
        self._terms = terms
        self._codes = [
            clause for term, clause in coverage.by_term.items() if isinstance(term.meaning, Code) and term.products
        ]

    def widen(self, found: Json) -> Json:
        if self._codes or not self._prediction.points:
            return found
        admitted, guessed = self._prediction.admitted, self._prediction.guessed
        if self._coverage.is_in_points:
            whole = sum(term.weight for term in self._plan.terms)
            chosen = [id for id in admitted if id in self._prediction.remembered]
            tiers = [(CHOSEN * whole, chosen), (ADMITTED * whole, [*admitted]), (GUESSED * whole, [*guessed])]
        else:
            tiers = [(ON_THE_SITES_SCALE * self._coverage.site_scale, [*admitted, *guessed])]
        return best_of([found, *(worth(points, _ids(ids)) for points, ids in tiers if ids)])

    def signals(self) -> list[Json]:
        """Clauses that add points and admit nothing."""
        own, popular = _levels(self._prediction.points), [one for one in self._prediction.popular if one.strength > 0]
        clauses = [
            self._with_codes(best_of(worth(points, _ids(ids)) for points, ids in levels))
            for levels in (own, popular)
            if levels
        ]
        # A new product has no clicks. Where it has every word, nothing that lacks one outranks it, unless shoppers
        # chose that for this very query.
        guessed = max((points for points, _ in popular), default=0)
        if self.is_new_query:
            guessed += max((points for points, _ in own), default=0)
        if guessed and len(self._plan.terms) <= MOST_COMPLETE_TERMS:
            clauses.append(worth(guessed, any_of([self._complete(), _ids(self._prediction.remembered)])))
        return clauses

    def lift(self, found: Json) -> Json:
        """For a site that depends on the size of its scores: a small factor, where others get points."""
        if self._codes or not (levels := _levels(self._prediction.points)):
            return found
        most = max(points for points, _ in levels)
        functions = [
            {"filter": _ids(ids), "weight": round(1 + (MOST_LIFT - 1) * points / most, 3)} for points, ids in levels
        ]
        return {"function_score": {"query": found, "functions": functions}}

    def _with_codes(self, clause: Json) -> Json:
        """Clicks only order the products that have the code."""
        return {"bool": {"must": clause, "filter": self._codes}} if self._codes else clause

    def _complete(self) -> Json:
        by_term = self._coverage.by_term
        return all_of(by_term[term] if term.meaning else self._terms.in_title(term) for term in by_term)


def _ids(ids: Iterable[str]) -> Json:
    return {"ids": {"values": list(ids)}}


def _levels(points: dict[str, float]) -> list[tuple[float, list[str]]]:
    levels: dict[float, list[str]] = {}
    for id, earned in points.items():
        levels.setdefault(round(earned * 4) / 4, []).append(id)
    return [level for level in levels.items() if level[0] > 0]
