"""The clause that decides which products match the words, and scores how much of the query each one covers."""

from purport.model.code import Code
from purport.model.json import Json
from purport.model.scope import Reword
from purport.model.size import Size
from purport.plan.plan import Origin, Plan
from purport.render.clauses import all_of, any_of, best_of, times
from purport.render.pictures import Pictures
from purport.render.places import Places
from purport.render.target import Target
from purport.render.terms import TermClauses

LEGACY_BM25 = 2.2  # Elasticsearch, and OpenSearch before 3, multiply BM25 by k1 + 1
MOST_REWORDINGS = 3
REWORDED_SHARE = 0.9


class Coverage:
    def __init__(self, plan: Plan, target: Target, places: Places, terms: TermClauses) -> None:
        self._plan = plan
        self._scope = target.scope
        self._weights = target.weights
        dialect = target.profile.dialect
        is_legacy = dialect.engine != "opensearch" or dialect.version < (3, 0)
        self.site_scale = places.largest_boost * target.scope.unit_boost * (LEGACY_BM25 if is_legacy else 1)
        self.by_term = {term: terms.scoring(term) for term in plan.terms}
        self.pictures = Pictures(plan, target.depictions) if target.depictions and plan.terms else None
        if self.pictures:
            self.by_term = {term: self.pictures.widened(term, clause) for term, clause in self.by_term.items()}
        self.is_in_points = not (target.scope.keeps_scale or target.scope.as_you_type) and places.title is not None

    def clause(self, reword: Reword) -> Json:
        if not self._plan.terms:
            return reword(self._plan.words())
        if self.is_in_points:
            return self._in_points(reword)
        found = self._on_the_sites_scale(reword)
        if self.pictures and not self._scope.as_you_type:
            return self.pictures.beside(found, self.by_term, self._scope.all_words, self.site_scale)
        return found

    def _in_points(self, reword: Reword) -> Json:
        plan = self._plan
        # The site's own clause keeps what only it finds, such as parts of words. It may be fuzzy, so it gets no code.
        codes = [term for term in plan.terms if isinstance(term.meaning, Code)]
        words = plan.words(*codes, *plan.optional)
        site = [times(self._weights.site_score / self.site_scale, reword(words))] if words else []
        if not self._scope.all_words:
            return any_of([*self.by_term.values(), *site])
        required = {term: clause for term, clause in self.by_term.items() if term not in plan.optional}
        ways = [all_of(required.values())]
        if site:
            ways.append(all_of([*site, *(required[term] for term in codes if term in required)]))
        return {"bool": {"filter": any_of(ways), "should": [*self.by_term.values(), *site]}}

    def _on_the_sites_scale(self, reword: Reword) -> Json:
        """The site's own clause with each likely wording, so that scores stay the size that it expects."""
        plan = self._plan
        typed = plan.words(*plan.optional)
        wordings = [typed, plan.words(*plan.optional, corrected=True)]
        for term in plan.terms:
            for other in term.others:
                if other.origin in (Origin.SYNONYM, Origin.FORM):
                    replaced = [one for one in plan.terms if other in one.others]
                    wordings.append(f"{plan.words(*plan.optional, *replaced)} {other.words}".strip())
        others = list(dict.fromkeys(wordings))[1 : 1 + MOST_REWORDINGS]
        clauses = [reword(typed), *(times(REWORDED_SHARE, reword(words)) for words in others)]
        if wholes := [term for term in plan.terms if isinstance(term.meaning, Size | Code)]:
            # About what BM25 gives the words that a size or a code stands for.
            exact = [times(self.site_scale, self.by_term[term]) for term in wholes]
            rest = plan.words(*plan.optional, *wholes)
            clauses.append(all_of([*exact, *([reword(rest)] if rest else [])]))
        return best_of(clauses)
