"""Whether a product can be bought now."""

from purport.model.json import Json
from purport.model.roles import Role
from purport.model.schema import Field
from purport.render.clauses import any_of, unless
from purport.render.target import Target, within


def in_stock(target: Target) -> Json | None:
    """A product that says nothing about its stock counts as in stock; with variants, one of them has to be."""
    fields = [field for source in target.profile.roles.of(Role.STOCK)[:1] for field in target.indexed(source)]
    if not fields:
        return None
    field = min(fields, key=lambda field: field.splits_words)
    return within(field, unless({"match_all": {}}, _sold_out(field, target.sold_out)))


def _sold_out(field: Field, values: tuple[str, ...]) -> Json:
    if field.type == "boolean":
        return {"term": {field.name: False}}
    if field.type not in ("keyword", "text"):
        return unless({"range": {field.name: {"lte": 0}}}, {"range": {field.name: {"gt": 0}}})
    if field.splits_words:
        return any_of({"match_phrase": {field.name: value}} for value in values)
    return any_of({"term": {field.name: {"value": value, "case_insensitive": True}}} for value in values)
