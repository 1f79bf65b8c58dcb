"""An ordinary shop's index and request, for explaining a text without a real one."""

from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import PriceField, Role, Roles
from purport.model.schema import Field

_TEXTS = {"title": Role.TITLE, "description": Role.DESCRIPTION, "sku": Role.CODE, "colour": Role.COLOUR}
_NUMBERS = {"price": "double", "rating": "float", "date": "date"}
_SEARCHED = (Role.BRAND, Role.AUTHOR, Role.CATEGORY, Role.COLOUR, Role.CODE, Role.DESCRIPTION, Role.INGREDIENTS)


def sample_profile() -> Profile:
    schema = {name: Field(name, "text", name, splits_words=True, stems=True) for name in _TEXTS}
    schema |= {name: Field(name, kind, name) for name, kind in _NUMBERS.items()}
    fields = {role: (name,) for name, role in _TEXTS.items()} | {Role.RATING: ("rating",), Role.DATE: ("date",)}
    return Profile(schema=schema, roles=Roles(dict(fields), (PriceField("price"),)))


def sample_request(profile: Profile, text: str) -> Json:
    def names(*roles: Role) -> list[str]:
        sources = {source for role in roles for source in profile.roles.of(role)}
        fields = (field for field in profile.schema.values() if field.source in sources and not field.nested_path)
        usable = [field for field in fields if field.searchable and field.type == "text" and not field.makes_grams]
        return list({field.source: field.name for field in reversed(usable)}.values())[::-1]

    fields = [f"{name}^3" for name in names(Role.TITLE)] + names(*_SEARCHED)
    return {"query": {"multi_match": {"query": text, **({"fields": fields} if fields else {})}}}
