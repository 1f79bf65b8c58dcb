"""The fields that a rewritten query may use."""

from dataclasses import dataclass, field

from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import Role
from purport.model.schema import Field
from purport.model.scope import Scope
from purport.model.weights import Weights
from purport.understand.depictions import Depictions

# The multi-field that a managed index adds to each text. The cluster keeps it current whoever writes the document.
OWN_SUBFIELD = "purport"


@dataclass(frozen=True, slots=True)
class Target:
    profile: Profile
    scope: Scope
    weights: Weights = field(default_factory=Weights)
    sold_out: tuple[str, ...] = ()  # what a stock field may say
    depictions: Depictions | None = None  # where the index knows what its pictures show

    def indexed(self, source: str) -> list[Field]:
        """Every searchable field that holds this source value and nothing else, whether the site searches it or not."""
        return [field for field in self.profile.schema.values() if field.source == source and field.searchable]

    def searched(self, source: str) -> list[Field]:
        """The fields through which the site's request reaches this source value, its own before any catch-all."""
        schema = self.profile.schema
        copies = schema[source].copy_to if source in schema else ()
        fields = [schema[field.name] for field in self.scope.fields]
        return [field for field in fields if field.source == source] + [
            field for field in fields if field.source in copies
        ]

    def searched_sources(self, *roles: Role) -> list[str]:
        return [source for role in roles for source in self.profile.roles.of(role) if self.searched(source)]


def within(field: Field, clause: Json) -> Json:
    """A clause on this field, made to work from the top of the document."""
    if field.nested_path is None:
        return clause
    return {"nested": {"path": field.nested_path, "query": clause, "score_mode": "max"}}
