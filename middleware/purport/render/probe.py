"""Small requests that show what a plan would find, within the site's own restrictions."""

from dataclasses import dataclass, replace

from purport.catalogue.product import values_at
from purport.model.json import Json
from purport.model.outcome import Probe
from purport.model.roles import Role
from purport.model.scope import Edit
from purport.plan.interpretation import Span
from purport.plan.relax import Sighting
from purport.render.clauses import worth
from purport.render.stock import in_stock
from purport.render.target import Target
from purport.request.find import Found
from purport.request.splice import splice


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
        having = {"having": {"filters": {"filters": list(clauses.values())}}}
        reply = self._send({"query": {"bool": {"filter": shown}}, "size": 0, "aggs": having})
        buckets = reply["aggregations"]["having"]["buckets"]
        return {span for span, bucket in zip(clauses, buckets, strict=True) if bucket["doc_count"]}

    def _hits(self, edit: Edit) -> Json:
        query: Json = splice(self.body, self.found, replace(edit, scoring=edit.matching, highlight=None, sort=()))[
            "query"
        ]
        return query

    def _send(self, request: Json) -> Json:
        fields: Json = {key: self.body[key] for key in ("runtime_mappings", "derived") if key in self.body}
        return self.send({**request, **fields, "track_total_hits": False})
