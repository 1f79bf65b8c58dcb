"""What each field of a catalogue is for, from its name, its type and its values."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from statistics import mean

from purport.catalogue.product import TEXT_ROLES
from purport.catalogue.roles_columns import Column, filled, read_columns
from purport.catalogue.roles_content import content_roles, epochs, whole_days
from purport.catalogue.roles_names import SERIAL, UNKNOWN, Names
from purport.catalogue.roles_price import detect_prices, low_price
from purport.catalogue.schema import is_listed
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.roles import DATES, Overrides, Role, Roles
from purport.model.schema import DATE_TYPES, DECIMAL_TYPES, INTEGER_TYPES, TEXT_TYPES, Schema
from purport.understand.tokens import fold

_WORDED_ROLES = frozenset(TEXT_ROLES)
_DATES = ("released", "created", "date")
_MACHINE_TEXT = re.compile(
    r"(?:https?:)?//.*|/\S+|[0-9a-f-]{24,}|[\[{].*|[a-z]:\d+:.*|[^\s@]+@[\w.-]+|\w+(?:\\\w+)+", re.S
)
_PACKED = re.compile(r"\w+=[^,|]*[,|]\w+=")
_CODE = re.compile(r"(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])[A-Za-z0-9][A-Za-z0-9./-]{4,29}|\d{12,14}")
_PROSE_WORDS = 20  # text that is longer on average is a description
_TOP_RATING = 5  # on any other scale, `4 stars and up` would filter wrongly


def detect_roles(schema: Schema | None, samples: Sequence[Json], overrides: Overrides, lexicon: Lexicon) -> Roles:
    """With no schema, the samples are rows of a file. Raises `Doubt` where only the user can settle a price."""
    names = Names(lexicon)
    columns = read_columns(schema, samples, names)
    _check_paths(overrides, columns)
    chosen = {path for paths in overrides.fields.values() for path in paths}
    free = [column for column in columns if column.path not in chosen and not is_listed(column.path, overrides.ignore)]
    copies = {target for field in (schema or {}).values() for target in field.copy_to}
    found: dict[Role, list[Column]] = {role: [] for role in Role}
    found |= content_roles(free, overrides, lexicon)
    placed = {column.path for role in (Role.AUTHOR, *DATES) for column in found[role]}
    for column in (column for column in free if column.path not in placed):
        if (column.values or column.path not in copies) and (role := _role(column, names)):
            found[role].append(column)
    if not found[Role.TITLE] and Role.TITLE not in overrides.fields:
        _promote_title(found)
    fields = {role: tuple(column.path for column in sorted(found[role], key=_prominence)) for role in Role}
    priced = free if overrides.price_field else _of_parents(free, samples)
    prices, currency = detect_prices(priced, samples, overrides, names)
    fields = {role: paths for role, paths in (fields | overrides.fields).items() if paths}
    dated = [column for column in columns if any(column.path in fields.get(role, ()) for role in DATES)]
    return Roles(
        fields, prices, currency, whole_days(dated), low_price(columns, prices[0]) if prices else 0, epochs(dated)
    )


def _of_parents(columns: list[Column], samples: Sequence[Json]) -> list[Column]:
    """Less the fields that only the children of a `join` have: a filter on one would leave out every parent."""
    join = next((column.path for column in columns if column.type == "join"), None)
    parents = [sample for sample in samples if join and not filled(sample, f"{join}.parent")]
    return [one for one in columns if not parents or any(filled(parent, one.path) for parent in parents)]


def _check_paths(overrides: Overrides, columns: list[Column]) -> None:
    known = [column.path for column in columns]
    for role, paths in overrides.fields.items():
        for path in paths:
            if path not in known:
                near = get_close_matches(path, known, n=1)
                fix = f"Change it to {near[0]!r}" if near else "Name a field as it stands in the documents"
                raise PurportError(f"The {role} field {path!r} is not in the catalogue. {fix}.")


def _role(column: Column, names: Names) -> Role | None:
    if column.is_date:
        return Role.DATE if _tells_age(column) else None
    if column.means("price", "currency", "count"):
        return None
    if column.means("variant_group"):
        is_key = set(column.meanings) <= {"variant_group", "id", "number"} and column.type != "boolean"
        return Role.VARIANT_GROUP if is_key else None
    if column.means("image"):
        is_picture = column.is_string and column.mostly(lambda text: "." in text or "/" in text)
        return Role.IMAGE if is_picture and not column.means("name", "description", "title") else None
    if column.means("internal", "id", "changed"):
        return None
    if column.means("rating"):
        return Role.RATING if _is_rating(column) else None
    if column.means("stock") and not column.means("colour", "attribute"):
        return Role.STOCK if set(column.meanings) <= {"stock", "number"} else None
    return _text_role(column, names)


def _text_role(column: Column, names: Names) -> Role | None:
    named = _named_role(column)
    if named is Role.CODE:
        is_barcode = bool(column.values) and column.type in INTEGER_TYPES | {None}
        return named if column.is_string or is_barcode else None
    if not column.is_string:
        return None
    if named in (Role.TITLE, Role.DESCRIPTION):
        return named
    if column.values and column.mostly(lambda text: _is_machine_text(text, names)):
        return None
    if named is Role.ATTRIBUTE and column.meanings[-2:] == [SERIAL, "name"]:
        return None  # `Option1 Name` holds a label, such as "Color"
    if named or not column.values:
        return named
    if column.path.rpartition(".")[2].startswith("_") or column.means("audience"):
        return None
    if column.mostly(_CODE.fullmatch) and _variety(column) > 0.9 and len(column.values) > 2:
        return Role.CODE
    if column.numbers() or column.means("number"):
        return None
    return Role.DESCRIPTION if _length(column) > _PROSE_WORDS else Role.ATTRIBUTE


def _named_role(column: Column) -> Role | None:
    """`name` and `code` mean the product's own only when nothing else in the path says whose they are."""
    meanings = [meaning for meaning in column.meanings if meaning not in (SERIAL, "public")]
    roles = [Role(meaning) for meaning in meanings if meaning in _WORDED_ROLES]
    own = [role for role in roles if role not in (Role.TITLE, Role.ATTRIBUTE)]
    if Role.CODE in own:
        return Role.ATTRIBUTE if "name" in meanings else Role.CODE
    if Role.DESCRIPTION in own and len(set(own)) > 1:
        # A brand's or a category's description is prose, not a name.
        return Role.INGREDIENTS if Role.INGREDIENTS in own else Role.DESCRIPTION
    if own:
        return own[0] if own[-1] is Role.CATEGORY else own[-1]
    if Role.ATTRIBUTE in roles:
        return Role.ATTRIBUTE
    said = set(meanings) - {"catch_all"}
    if said and said <= {"name", "title"}:
        return Role.TITLE
    if said == {"number"}:
        return Role.CODE
    return Role.DESCRIPTION if meanings and not said else None


def _promote_title(found: dict[Role, list[Column]]) -> None:
    """Where no name says "title", it is the short text that differs most between products."""
    worded = [
        (role, column)
        for role in (Role.ATTRIBUTE, Role.DESCRIPTION)
        for column in found[role]
        if column.values and not column.means("attribute")
    ]
    if worded:
        role, column = max(worded, key=lambda pair: _title_likeness(pair[1]))
        found[role].remove(column)
        found[Role.TITLE].append(column)


def _title_likeness(column: Column) -> tuple[bool, bool, float]:
    distinct = len(set(map(str, column.values)))
    return column.means("name", "title"), 1.5 <= _length(column) <= _PROSE_WORDS, distinct


def _prominence(column: Column) -> tuple[object, ...]:
    """Sorts a role's main field first."""
    return (
        not column.values,
        min((_DATES.index(meaning) for meaning in column.meanings if meaning in _DATES), default=len(_DATES)),
        column.means("catch_all"),
        column.meanings.count(UNKNOWN),
        column.nested_path is not None,
        # A product whose variants hold the stock has a quantity of 0, so a flag says more.
        not {str(value).lower() for value in column.values} <= {"0", "1", "true", "false"},
        column.path.count("."),
        not any(field.type in TEXT_TYPES for field in column.fields),
        -len(column.values),
        len(column.path),
    )


def _tells_age(column: Column) -> bool:
    is_comparable = column.type is None or column.type in DATE_TYPES
    return is_comparable and column.means(*_DATES, "stock") and not column.means("changed", "price", "sale", "internal")


def _is_rating(column: Column) -> bool:
    is_numeric = column.type in INTEGER_TYPES | DECIMAL_TYPES or (column.type is None and bool(column.numbers()))
    return is_numeric and not column.means("number") and max(column.numbers(), default=0) <= _TOP_RATING


def _is_machine_text(text: str, names: Names) -> bool:
    if _MACHINE_TEXT.fullmatch(text) or _PACKED.match(text):
        return True
    return all(fold(p.strip()) in names.system_values for p in text.split(","))


def _variety(column: Column) -> float:
    return len(set(map(str, column.values))) / len(column.values)


def _length(column: Column) -> float:
    return mean(len(str(value).split()) for value in column.values)
