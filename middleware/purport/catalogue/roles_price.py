"""Which field holds the price that a shopper pays, and which others a request may show to apply instead."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from purport.catalogue.roles_columns import Column, as_number, filled
from purport.catalogue.roles_money import audiences, catalogue_currency, check_where, named_currency, price_scale
from purport.catalogue.roles_names import SERIAL, UNKNOWN, Names
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.roles import Doubt, Overrides, PriceField
from purport.model.schema import DECIMAL_TYPES, INTEGER_TYPES, KEYWORD_TYPES, Field

_NOT_A_PRICE = ("not_price", "id", "count", "date", "changed", "stock", "name", "number", "category", "attribute")
_TYPE_ORDER = (DECIMAL_TYPES, INTEGER_TYPES, KEYWORD_TYPES)


def detect_prices(
    columns: list[Column], samples: Sequence[Json], overrides: Overrides, names: Names
) -> tuple[tuple[PriceField, ...], str | None]:
    """The prices, the default first, and the catalogue's currency."""
    candidates = sorted(_candidates(columns), key=lambda column: (_rank(column, overrides), _tie_break(column)))
    currency = overrides.currency or catalogue_currency(columns)
    if overrides.price_field:
        default = _chosen(overrides.price_field, columns)
    elif candidates:
        default = _default(candidates, samples, overrides)
    else:
        return (), currency
    currency = overrides.currency or named_currency(default) or currency
    scale = overrides.price_scale or price_scale(default, columns, samples, currency)
    shown = [default, *(column for column in candidates if _may_be_shown(column, default))]
    prices: list[PriceField] = []
    for column in shown:
        price = PriceField(_name(column), _scale(column, default, scale), _nested_path(column))
        if not (column is default and overrides.price_field):
            price = _with_sale(price, column, candidates, samples)
        prices += audiences(replace(price, currency=named_currency(column)), columns, samples, overrides, names)
    check_where(prices[0], overrides)
    return tuple(prices), overrides.currency or prices[0].currency or currency


def _candidates(columns: list[Column]) -> list[Column]:
    numeric = [column for column in columns if _holds_amounts(column) and not column.means(*_NOT_A_PRICE)]
    numeric = [column for column in numeric if not column.means("internal") and not _is_a_key(column)]
    priced = [column for column in numeric if column.means("price") and not column.means("cost")]
    vague = {"amount", "cost", "cents", "list", "currency_code"}
    return priced or [column for column in numeric if column.terms and set(column.meanings) <= vague]


def _holds_amounts(column: Column) -> bool:
    if not column.fields:
        return bool(column.numbers())
    field = _field(column)
    return field is not None and (bool(column.numbers()) or (not column.values and field.type not in KEYWORD_TYPES))


def _is_a_key(column: Column) -> bool:
    """`prices.customer_group` says whose price its row is."""
    return _nested_path(column) is not None and column.meanings[-1:] in (["audience"], ["currency"])


def _field(column: Column) -> Field | None:
    """The best field to compare amounts in. Strings can be compared only by a script, which reads doc values."""
    usable = [f for f in column.fields if f.doc_values or (f.searchable and f.type not in KEYWORD_TYPES)]
    return next((field for types in _TYPE_ORDER for field in usable if field.type in types), None)


def _name(column: Column) -> str:
    return field.name if (field := _field(column)) else column.path


def _nested_path(column: Column) -> str | None:
    return column.fields[0].nested_path if column.fields else None


def _rank(column: Column, overrides: Overrides) -> tuple[int, ...]:
    """Lower for the price that any shopper pays. Prices of equal rank are equally likely by their names."""
    currency = named_currency(column)
    return (
        not column.values,
        column.means("trade"),
        0 if currency in (None, overrides.currency) else 1 if currency == "USD" else 2,
        column.means("highest"),
        column.means("sale"),
        column.means("list"),
        column.meanings.count(UNKNOWN),
        not column.means("current"),
        column.means("net") - column.means("gross"),
        not column.means("public"),
        column.means("lowest"),
        _nested_path(column) is not None,
        column.means(SERIAL, "audience"),
    )


def _tie_break(column: Column) -> tuple[object, ...]:
    """The most exact type, then the lowest numbers in the name: platforms give 0 to guests and 1 to the first shop."""
    field = _field(column)
    exactness = next((at for at, types in enumerate(_TYPE_ORDER) if field and field.type in types), 0)
    serials = [term.text.zfill(36) for term in column.terms if term.meaning == SERIAL]
    return exactness, bool(field and not field.searchable), serials, -len(column.values), len(column.path)


def _default(candidates: list[Column], samples: Sequence[Json], overrides: Overrides) -> Column:
    best = candidates[0]
    rivals = [
        column
        for column in candidates[1:]
        if _rank(column, overrides) == _rank(best, overrides)
        and _wording(column) != _wording(best)
        and any(one != other for one, other in _pairs(best, column, samples))
    ]
    if rivals:
        choices = {_name(column): Overrides(price_field=_name(column)) for column in (best, *rivals)}
        raise Doubt("Which price does a shopper pay who is not logged in?", "--price-field", choices)
    return best


def _wording(column: Column) -> set[str]:
    return {term.text for term in column.terms if term.meaning not in (SERIAL, "price", "amount", "cents")}


def _pairs(one: Column, other: Column, samples: Sequence[Json]) -> list[tuple[float, float]]:
    """Both amounts, for each product that has both."""
    lowest = (
        [min(filter(None, map(as_number, filled(sample, column.path))), default=0) for column in (one, other)]
        for sample in samples
    )
    return [(first, second) for first, second in lowest if first and second]


def _chosen(name: str, columns: list[Column]) -> Column:
    for column in columns:
        if name == column.path or any(field.name == name for field in column.fields):
            if not _holds_amounts(column):
                raise PurportError(f"--price-field: {name!r} is not indexed as a number. Name a numeric field.")
            return column
    numeric = [column.path for column in columns if _holds_amounts(column)]
    near = get_close_matches(name, numeric, n=3, cutoff=0.4) or numeric[:10]
    raise PurportError(f"--price-field: there is no field {name!r}. Numeric fields: {', '.join(near) or 'none'}.")


def _may_be_shown(column: Column, default: Column) -> bool:
    """A request that mentions a list price, or a rounded copy of the price, does not make it the shopper's."""
    if column is default or column.means("highest", "sale") or column.means("list") > default.means("list"):
        return False
    return column.terms != default.terms or _nested_path(column) != _nested_path(default)


def _scale(column: Column, default: Column, scale: int) -> int:
    if column.means("cents") != default.means("cents"):
        return 100 if column.means("cents") else 1
    return scale


def _with_sale(price: PriceField, column: Column, candidates: list[Column], samples: Sequence[Json]) -> PriceField:
    """Puts a sale price before this one, unless this one already shows the reductions."""
    if column.means("sale", "current"):
        return price
    for sale in candidates:
        if sale.means("sale") and _qualifiers(sale) == _qualifiers(column) and _nested_path(sale) == price.nested_path:
            pairs = _pairs(column, sale, samples)
            has_list = any(other.means("list") for other in candidates if other is not column)
            is_reduced = all(usual <= reduced for usual, reduced in pairs) if pairs else has_list
            return price if is_reduced else replace(price, name=_name(sale), otherwise=price.name)
    return price


def _qualifiers(column: Column) -> set[str]:
    return {term.text for term in column.terms if term.meaning not in ("price", "amount", "sale", "list")}
