"""The fields in which sizes and codes can be matched as they are written."""

from purport.model.roles import Role
from purport.model.schema import Field
from purport.render.target import OWN_SUBFIELD, Target


def phrase_fields(target: Target, *roles: Role) -> list[Field]:
    """For each searched text, the field that best keeps its words apart and in order."""
    fields: dict[str, Field] = {}
    for source in target.searched_sources(*roles):
        own = target.profile.schema.get(f"{source}.{OWN_SUBFIELD}") if target.profile.managed else None
        candidates = [own] if own else [*target.searched(source), *target.indexed(source)]
        if usable := [one for one in candidates if one.splits_words and one.has_positions and not one.makes_grams]:
            fields[usable[0].name] = usable[0]
    return list(fields.values())


def whole_fields(target: Target, *roles: Role) -> list[Field]:
    """For each searched text, a field that holds it as one term, if there is one."""
    found = (
        next((field for field in target.indexed(source) if field.type in ("keyword", "wildcard")), None)
        for source in target.searched_sources(*roles)
    )
    return [field for field in found if field]
