"""Small requests that show what a plan would find, within the site's own restrictions."""

from dataclasses import dataclass, replace
from typing import TypeVar

from purport.catalogue.product import values_at
from purport.model.json import Json
from purport.model.outcome import Probe
from purport.model.roles import Role
from purport.model.scope import Edit
from purport.model.sentence import Intent, Person, Wanted
from purport.plan.interpretation import Span
from purport.plan.plan import Plan
from purport.plan.relax import Sighting
from purport.render.clauses import worth
from purport.render.sentence import lists
from purport.render.stock import in_stock
from purport.render.target import Target
from purport.request.find import Found
from purport.request.splice import splice

Key = TypeVar("Key")
_EVERYTHING = Edit(matching=lambda _: {"match_all": {}})


@dataclass(frozen=True, slots=True)
class Prober:
    body: Json
    found: Found
    target: Target
    send: Probe

    def look(self, edit: Edit, up_to: int) -> list[Sighting]:
        """It leaves out `post_filter`, so that ticking a facet never changes the plan."""
        available = in_stock(self.target)
        titles = self.target.profile.roles.of(Role.TITLE)[:1] if available else ()
        query = {"bool": {"filter": self._hits(edit), "should": [worth(1, available)] if available else []}}
        return [
            Sighting(
                " ".join(map(str, values_at(hit.get("_source"), titles[0]))) if titles else "", bool(hit["_score"])
            )
            for hit in self._send({"query": query, "size": up_to, "_source": list(titles) or False})["hits"]["hits"]
        ]

    def visible(self, edit: Edit, clauses: dict[Span, Json]) -> set[Span]:
        """The spans whose clause matches some hit that this caller is shown."""
        shown = [self._hits(edit), *filter(None, [self.body.get("post_filter")])]
        return self._matched(shown, clauses)

    def strangers(self, plan: Plan) -> frozenset[str]:
        """The words that a plan takes for names, and that the index lists only in items hidden from this caller."""
        named = (one for one in plan.readings if isinstance(one.meaning, Person) or _seeks_a_person(one.meaning))
        words = {word for one in named for word in plan.text.words[one.first : one.last]}
        clauses = {
            word: lists(word, self.target) for word in sorted(words & self.target.profile.vocabulary.people.keys())
        }
        return frozenset(clauses.keys() - self._matched([self._hits(_EVERYTHING)], clauses) if clauses else ())

    def _matched(self, shown: list[Json], clauses: dict[Key, Json]) -> set[Key]:
        having = {"having": {"filters": {"filters": list(clauses.values())}}}
        reply = self._send({"query": {"bool": {"filter": shown}}, "size": 0, "aggs": having})
        buckets = reply["aggregations"]["having"]["buckets"]
        return {key for key, bucket in zip(clauses, buckets, strict=True) if bucket["doc_count"]}

    def _hits(self, edit: Edit) -> Json:
        query: Json = splice(self.body, self.found, replace(edit, scoring=edit.matching, highlight=None, sort=()))[
            "query"
        ]
        return query

    def _send(self, request: Json) -> Json:
        fields: Json = {key: self.body[key] for key in ("runtime_mappings", "derived") if key in self.body}
        return self.send({**request, **fields, "track_total_hits": False})


def _seeks_a_person(meaning: object) -> bool:
    return isinstance(meaning, Wanted) and meaning.kinds[0].intent is Intent.PERSON
