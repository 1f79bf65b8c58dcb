"""All that purport knows about one index."""

from dataclasses import dataclass, field

from purport.model.code import CodeSpellings
from purport.model.exclusion import Denials
from purport.model.roles import Roles
from purport.model.scans import Scans
from purport.model.schema import Schema
from purport.model.size import SizeSpellings
from purport.model.vocabulary import Vocabulary

FACTS = "purport"  # the object in a managed document that holds what was extracted from it


@dataclass(frozen=True, slots=True)
class Dialect:
    engine: str = "opensearch"  # or "elasticsearch"
    version: tuple[int, int] = (3, 5)
    has_knn: bool = False


@dataclass(frozen=True, slots=True)
class Profile:
    name: str = ""  # the index, alias or pattern that the user named
    schema: Schema = field(default_factory=dict)
    roles: Roles = field(default_factory=Roles)
    dialect: Dialect = field(default_factory=Dialect)
    managed: bool = False
    default_fields: tuple[str, ...] = ("*",)  # what a query that names no field searches
    encoder: str | None = None  # the model that made the index's vectors, if it has any
    looks: str | None = None  # the model that made its pictures' vectors, if it has any
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    sizes: SizeSpellings = field(default_factory=SizeSpellings)
    codes: CodeSpellings = field(default_factory=CodeSpellings)
    scans: Scans = field(default_factory=Scans)
    denials: Denials = field(default_factory=Denials)
