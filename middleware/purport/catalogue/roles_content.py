"""The fields that say what an item is, who had to do with it, and when. They keep any other role that they have."""

from purport.catalogue.content_types import ContentTypes
from purport.catalogue.roles_columns import Column
from purport.catalogue.roles_names import pieces
from purport.model.lexicon import Lexicon
from purport.model.roles import DATES, PEOPLE, Overrides, Role
from purport.model.schema import DATE_TYPES
from purport.model.sentence import SHOP_INTENTS
from purport.understand.patterns import expanded_list, expanded_table

_TYPED_SHARE = 0.8  # of a type field's values are known types; a shop's `type` holds `Drill` beside `Calendar`
_CORRESPONDENTS = (Role.SENDER, Role.RECIPIENT, Role.SHARED_WITH, Role.ATTENDEES)


def content_roles(columns: list[Column], overrides: Overrides, lexicon: Lexicon) -> dict[Role, list[Column]]:
    """A shop's `owner` and `updated_at` are none of its shoppers' business, so only an office's count."""
    types, names = ContentTypes(lexicon), _FieldNames(lexicon)
    found: dict[Role, list[Column]] = {role: [] for role in (Role.TYPE, *PEOPLE, *DATES)}
    for column in columns:
        role = names.role(column)
        if column.is_date:
            if role in DATES and column.type in DATE_TYPES | {None}:
                found[role].append(column)
        elif column.is_string and role in PEOPLE and not column.numbers():
            found[role].append(column)
        elif column.is_string and _holds_types(column, types, is_named=role is Role.TYPE):
            found[Role.TYPE].append(column)
    kinds = {types.kind(str(value)) for column in found[Role.TYPE] for value in set(column.values)}
    is_an_office = (
        len({kind.intent for kind in kinds if kind} - SHOP_INTENTS) > 1
        or sum(bool(found[role]) for role in _CORRESPONDENTS) > 1
        or not overrides.fields.keys().isdisjoint((*_CORRESPONDENTS, Role.PEOPLE))
        or (
            any(kind and kind.intent not in SHOP_INTENTS for kind in kinds)
            and not any(c.means("price") for c in columns)
        )
    )
    return found if is_an_office else {Role.TYPE: found[Role.TYPE]}


def whole_days(columns: list[Column]) -> tuple[str, ...]:
    """The date fields that hold no time of day, and so belong to no time zone."""
    dated = (column for column in columns if column.is_date and column.values)
    return tuple(one.path for one in dated if all(isinstance(day, str) and len(day) <= 10 for day in one.values))


def _holds_types(column: Column, types: ContentTypes, is_named: bool) -> bool:
    values = [str(value) for value in column.values]
    if not values or len(set(values)) > len(values) // 2 + 20:
        return False
    known = {value for value in set(values) if types.is_known(value)}
    kinds = set(filter(None, map(types.kind, known)))
    return sum(value in known for value in values) >= _TYPED_SHARE * len(values) and len(kinds) > (not is_named)


class _FieldNames:
    def __init__(self, lexicon: Lexicon) -> None:
        self._fillers = expanded_list(lexicon, "types", "field_fillers")
        self._roles = [
            {tuple(name.split()): Role(role) for name, role in expanded_table(lexicon, "types", table)}
            for table in ("fields", "date_fields")
        ]

    def role(self, column: Column) -> Role | None:
        """`toRecipients.emailAddress.name` is read as `to recipients`, and `mail.from` as `from`."""
        roles, parts = self._roles[column.is_date], column.path.split(".")
        names = (tuple(pieces(".".join(parts[at:]))) for at in range(len(parts)))
        said = (one for name in names for one in (name, tuple(word for word in name if word not in self._fillers)))
        return next((roles[name] for name in said if name in roles), None)
