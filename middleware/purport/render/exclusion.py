"""Clauses for what a shopper rules out."""

from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.render.clauses import any_of
from purport.render.target import Target


def exclusion_clause(exclusion: Exclusion, target: Target) -> Json:
    fields = [field.name for field in target.scope.fields]
    return any_of({"multi_match": {"query": thing, "type": "phrase", "fields": fields}} for thing in exclusion.things)


def denial_clause(exclusion: Exclusion, target: Target) -> Json | None:
    return None
