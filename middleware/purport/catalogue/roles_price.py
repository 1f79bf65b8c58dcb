"""Which field holds the price that a shopper pays, and which others a request may show to apply instead."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from purport.catalogue.roles_columns import Column, as_number, filled
from purport.catalogue.roles_money import catalogue_currency, named_currency, price_scale, with_currencies
from purport.catalogue.roles_names import SERIAL, UNKNOWN, Names
from purport.catalogue.roles_rows import attribute_rows, audiences, check_where
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.roles import Doubt, Overrides, PriceField
from purport.model.schema import DECIMAL_TYPES, INTEGER_TYPES, KEYWORD_TYPES, Field

_NOT_A_PRICE = ("not_price", "id", "count", "date", "changed", "stock")
_SELDOM_A_PRICE = ("name", "number", "category", "attribute", "internal")
_TYPE_ORDER = (DECIMAL_TYPES, INTEGER_TYPES, KEYWORD_TYPES)


def detect_prices(
    columns: list[Column], samples: Sequence[Json], overrides: Overrides, names: Names
) -> tuple[tuple[PriceField, ...], str | None]:
    """The prices, the default first, and the catalogue's currency."""
    currency, columns = overrides.currency or catalogue_currency(columns), with_currencies(columns)
    candidates = _best_first(_candidates(columns), overrides)
    if overrides.price_where or not (candidates or overrides.price_field):
        rows = list(attribute_rows(columns, samples, overrides, names))
        if among := _among_attributes(rows, overrides, currency):
            return among, overrides.currency or among[0].currency or currency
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
        price = PriceField(_name(column), _scale(column, default, scale), column.nested_path)
        if not (column is default and overrides.price_field):
            price = _with_sale(price, column, candidates, samples)
        prices += audiences(replace(price, currency=named_currency(column)), columns, samples, overrides, names)
    check_where(prices[0], overrides)
    return tuple(prices), overrides.currency or prices[0].currency or currency


def low_price(columns: list[Column], price: PriceField) -> float:
    """The fifth percentile; 0 where it is not known."""
    amounts = sorted(amount for column in columns if _name(column) == price.name for amount in column.numbers())
    return amounts[len(amounts) // 20] / price.scale if amounts and not price.is_attribute else 0


def _among_attributes(rows: list[Column], overrides: Overrides, currency: str | None) -> tuple[PriceField, ...]:
    rows = [column for column in rows if overrides.price_field in (None, column.path, _name(column))]
    chosen = [column for column in rows if [column.row] == list(overrides.price_where.items())]
    ranked = chosen if overrides.price_where else _best_first(_candidates(rows), overrides)
    if not ranked:
        return ()
    scale = overrides.price_scale or price_scale(ranked[0], [], [], named_currency(ranked[0]) or currency)
    return tuple(
        PriceField(_name(one), scale, one.nested_path, dict([one.row]), is_attribute=True, currency=named_currency(one))
        for one in ranked
        if one.row and (one is ranked[0] or _may_be_shown(one, ranked[0]))
    )


def _best_first(columns: list[Column], overrides: Overrides) -> list[Column]:
    return sorted(columns, key=lambda column: (_rank(column, overrides), _tie_break(column)))


def _candidates(columns: list[Column]) -> list[Column]:
    numeric = [column for column in columns if _holds_amounts(column) and not column.means(*_NOT_A_PRICE)]
    priced = [one for one in numeric if one.means("price") and not one.means("cost") and not _is_a_key(one)]
    vague = {"amount", "cost", "cents", "list", "currency_code"}
    return (
        [column for column in priced if not column.means(*_SELDOM_A_PRICE)]
        or [column for column in numeric if column.terms and set(column.meanings) <= vague]
        # A shop's price is one, and a shipping price is not.
        or [column for column in priced if column.meanings.count("internal") <= column.meanings.count("audience")]
    )


def _holds_amounts(column: Column) -> bool:
    if not column.fields:
        return bool(column.numbers())
    field = _field(column)
    return field is not None and (bool(column.numbers()) or (not column.values and field.type not in KEYWORD_TYPES))


def _is_a_key(column: Column) -> bool:
    """`prices.customer_group` says whose price its row is."""
    return column.nested_path is not None and column.meanings[-1:] in (["audience"], ["currency"])


def _field(column: Column) -> Field | None:
    """The best field to compare amounts in. Strings can be compared only by a script, which reads doc values."""
    usable = [f for f in column.fields if f.doc_values or (f.searchable and f.type not in KEYWORD_TYPES)]
    return next((field for types in _TYPE_ORDER for field in usable if field.type in types), None)


def _name(column: Column) -> str:
    return field.name if (field := _field(column)) else column.path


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
        column.nested_path is not None,
        column.means(SERIAL, "audience"),
    )


def _tie_break(column: Column) -> tuple[object, ...]:
    """The most exact type, then the lowest numbers in the name: platforms give 0 to guests and 1 to the first shop."""
    field = _field(column)
    exactness = next((at for at, types in enumerate(_TYPE_ORDER) if field and field.type in types), 0)
    serials = [term.text.zfill(36) for term in column.terms if term.meaning == SERIAL]
    is_abroad = "us" not in re.split("[._-]", column.path.lower())  # as among currencies, the dollar goes first
    return exactness, bool(field and not field.searchable), serials, is_abroad, -len(column.values), len(column.path)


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
    return column.terms != default.terms or column.nested_path != default.nested_path


def _scale(column: Column, default: Column, scale: int) -> int:
    if column.means("cents") != default.means("cents"):
        return 100 if column.means("cents") else 1
    return scale


def _with_sale(price: PriceField, column: Column, candidates: list[Column], samples: Sequence[Json]) -> PriceField:
    """Puts a sale price before this one, unless this one already shows the reductions."""
    if column.means("sale", "current"):
        return price
    for sale in candidates:
        if sale.means("sale") and _qualifiers(sale) == _qualifiers(column) and sale.nested_path == price.nested_path:
            pairs = _pairs(column, sale, samples)
            has_list = any(other.means("list") for other in candidates if other is not column)
            is_reduced = all(usual <= reduced for usual, reduced in pairs) if pairs else has_list
            return price if is_reduced else replace(price, name=_name(sale), otherwise=price.name)
    return price


def _qualifiers(column: Column) -> set[str]:
    return {term.text for term in column.terms if term.meaning not in ("price", "amount", "sale", "list")}
