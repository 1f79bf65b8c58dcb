"""Small requests that show what a plan would find, within the site's own restrictions."""

from dataclasses import dataclass, replace

from purport.catalogue.product import values_at
from purport.model.json import Json
from purport.model.outcome import Probe
from purport.model.roles import Role
from purport.model.scope import Edit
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
        query = splice(self.body, self.found, replace(edit, scoring=edit.matching, highlight=None, sort=()))["query"]
        available = in_stock(self.target)
        titles = self.target.profile.roles.of(Role.TITLE)[:1] if available else ()
        request = {
            "query": {"bool": {"filter": query, "should": [worth(1, available)] if available else []}},
            "size": up_to,
            "_source": list(titles) or False,
            "track_total_hits": False,
            **{key: self.body[key] for key in ("runtime_mappings", "derived") if key in self.body},
        }
        return [
            Sighting(
                " ".join(str(one) for title in titles for one in values_at(hit.get("_source"), title)),
                bool(hit["_score"]),
            )
            for hit in self.send(request)["hits"]["hits"]
        ]
