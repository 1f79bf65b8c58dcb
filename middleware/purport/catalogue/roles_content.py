"""The fields that say what an item is, who had to do with it, and when. They keep any other role that they have."""

from purport.catalogue.content_types import ContentTypes
from purport.catalogue.roles_columns import Column
from purport.catalogue.roles_names import pieces
from purport.model.lexicon import Lexicon
from purport.model.roles import CORRESPONDENTS, DATES, PEOPLE, Overrides, Role
from purport.model.schema import DATE_TYPES
from purport.model.sentence import SHOP_INTENTS
from purport.understand.patterns import expanded_list, expanded_table

_TYPED_SHARE = 0.8  # of a type field's values are known types; a shop's `type` holds `Drill` beside `Calendar`
_EPOCH_SECONDS = (6e8, 4e9)  # from 1989 to 2096


def content_roles(columns: list[Column], overrides: Overrides, lexicon: Lexicon) -> dict[Role, list[Column]]:
    """A shop's `owner` and `updated_at` are none of its shoppers' business, so only an office's count."""
    types, names = ContentTypes(lexicon), _FieldNames(lexicon)
    found: dict[Role, list[Column]] = {role: [] for role in (Role.TYPE, *PEOPLE, *DATES)}
    for column in columns:
        is_an_epoch = bool(_epoch_units(column))
        role = names.role(column, is_a_date=column.is_date or is_an_epoch)
        if column.is_date or is_an_epoch:
            if role in DATES and (is_an_epoch or column.type in DATE_TYPES | {None}):
                found[role].append(column)
        elif column.is_string and role in PEOPLE and not column.numbers():
            found[role].append(column)
        elif column.is_string and _holds_types(column, types, is_named=role is Role.TYPE):
            found[Role.TYPE].append(column)
    kinds = {types.kind(str(value)) for column in found[Role.TYPE] for value in set(column.values)}
    intents = {kind.intent for kind in kinds if kind} - SHOP_INTENTS
    correspondents = [role for role in CORRESPONDENTS if found[role]]
    is_an_office = (
        max(len(intents), len(correspondents)) > 1
        or not overrides.fields.keys().isdisjoint((*CORRESPONDENTS, Role.PEOPLE))
        or (
            (intents or (correspondents and found[Role.AUTHOR]))
            and not any(column.means("price") for column in columns)
        )
    )
    return found if is_an_office else {Role.TYPE: found[Role.TYPE]}


def epochs(columns: list[Column]) -> dict[str, int]:
    return {column.path: units for column in columns if (units := _epoch_units(column))}


def _epoch_units(column: Column) -> int | None:
    """How many make a second, where a field that is not mapped as a date counts from 1970."""
    numbers = [] if column.type in DATE_TYPES else sorted(filter(None, column.numbers()))
    low, high = _EPOCH_SECONDS
    return next((units for units in (1, 1000) if numbers and low < numbers[len(numbers) // 2] / units < high), None)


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

    def role(self, column: Column, is_a_date: bool) -> Role | None:
        """`toRecipients.emailAddress.name` is read as `to recipients`, and `mail.from` as `from`."""
        roles, parts = self._roles[is_a_date], column.path.split(".")
        names = (tuple(pieces(".".join(parts[at:]))) for at in range(len(parts)))
        said = (one for name in names for one in (name, tuple(word for word in name if word not in self._fillers)))
        return next((roles[name] for name in said if name in roles), None)
