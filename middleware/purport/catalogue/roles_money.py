"""A price's unit, its currency, and the rows that nested prices keep for different shoppers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from purport.catalogue.product import values_at
from purport.catalogue.roles_columns import Column, as_number, filled
from purport.catalogue.roles_names import Names
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.roles import Doubt, Overrides, PriceField
from purport.model.schema import INTEGER_TYPES, KEYWORD_TYPES

_ISO_CODE = re.compile(r"[A-Za-z]{3}")
_SHOWN_AMOUNT = re.compile(r"(\d[\d,. ]{0,15})[.,](\d\d)(?!\d)")
_NO_MINOR_UNIT = frozenset({"JPY", "KRW", "VND", "CLP", "ISK", "PYG", "UGX", "XAF", "XOF"})
# Read as cents, a price below 100 is less than one whole unit, and few shops sell much for so little.
_SHARE_UNDER_100 = 0.15
_MOST_AUDIENCES = 200

Where = dict[str, str | int | bool]


def named_currency(column: Column) -> str | None:
    return next((term.text.upper() for term in column.terms if term.meaning == "currency_code"), None)


def catalogue_currency(columns: list[Column]) -> str | None:
    codes = {str(value).upper() for column in columns if _holds_currencies(column) for value in column.values}
    return codes.pop() if len(codes) == 1 else None


def _holds_currencies(column: Column) -> bool:
    return column.means("currency") and all(_ISO_CODE.fullmatch(str(value)) for value in column.values)


def price_scale(price: Column, columns: list[Column], samples: Sequence[Json], currency: str | None) -> int:
    """Only a field that was mapped to hold whole numbers, and holds large ones, leaves room for doubt."""
    if currency in _NO_MINOR_UNIT:
        return 1
    if price.means("cents"):
        return 100
    amounts = sorted(amount for amount in price.numbers() if amount > 0)
    if not all(amount.is_integer() for amount in amounts):
        return 1
    if scale := _scale_by_shown_price(price, columns, samples):
        return scale
    if price.type not in INTEGER_TYPES or (amounts and mean(amount < 100 for amount in amounts) >= _SHARE_UNDER_100):
        return 1
    typical = int(amounts[len(amounts) // 2]) if amounts else 1999
    raise Doubt(
        f"{price.path!r} holds whole numbers. Is {typical} a price of {typical / 100:,.2f} or of {typical:,}.00?",
        "--price-unit",
        {"cents": Overrides(price_scale=100), "whole": Overrides(price_scale=1)},
    )


def _scale_by_shown_price(price: Column, columns: list[Column], samples: Sequence[Json]) -> int | None:
    """A price written out for display, such as `$19.99`, shows what the number beside it means."""
    for shown in (column for column in columns if column.means("price") and column is not price):
        ratios = [
            amount * 100 / cents
            for sample in samples
            for value, text in zip(filled(sample, price.path)[:1], filled(sample, shown.path), strict=False)
            if (amount := as_number(value)) and (cents := _shown_cents(str(text)))
        ]
        for scale in (1, 100):
            if ratios and mean(abs(ratio / scale - 1) < 0.01 for ratio in ratios) > 0.5:
                return scale
    return None


def _shown_cents(text: str) -> int | None:
    match = _SHOWN_AMOUNT.search(text)
    return int(re.sub(r"\D", "", match[0])) if match else None


def audiences(
    price: PriceField, columns: list[Column], samples: Sequence[Json], overrides: Overrides, names: Names
) -> list[PriceField]:
    """The price once for each kind of shopper that its nested rows tell apart, the public's first."""
    if price.nested_path is None:
        return [price]
    keys = _row_keys(price.nested_path, columns, overrides, names)
    amounts: dict[tuple[tuple[str, str | int | bool], ...], list[float]] = {}
    start = len(price.nested_path) + 1
    for row in (row for sample in samples for row in values_at(sample, price.nested_path)):
        where = tuple((name, value) for name, key in keys.items() for value in filled(row, key.path[start:])[:1])
        values = filled(row, (price.otherwise or price.name)[start:])
        amounts.setdefault(where, []).extend(filter(None, map(as_number, values)))

    def publicity(where: Where) -> tuple[object, ...]:
        currency = _row_currency(where, keys)
        meanings = [meaning for value in where.values() for meaning in names.meanings(str(value))]
        paid = amounts[tuple(where.items())]
        return (
            any(str(where.get(name)) != str(value) for name, value in overrides.price_where.items()),
            0 if currency in (None, overrides.currency) else 1 if currency == "USD" else 2,
            "trade" in meanings,
            -sum(str(value) == "0" for value in where.values()) - meanings.count("public") - meanings.count("list"),
            # Every product has a public price, and other groups get reductions from it.
            -len(paid),
            -sum(paid),
        )

    rows = sorted((dict(where) for where in amounts if where), key=publicity)[:_MOST_AUDIENCES]
    if overrides.price_where.keys() <= keys.keys() and (not rows or publicity(rows[0])[0]):
        rows.insert(0, overrides.price_where)
    return [replace(price, where=row, currency=_row_currency(row, keys) or price.currency) for row in rows] or [price]


def _row_keys(nested_path: str, columns: list[Column], overrides: Overrides, names: Names) -> dict[str, Column]:
    """The fields that say whose price a row holds, under the names that a term query needs."""
    keys = {}
    for column in columns:
        exact = next((field for field in column.fields if field.type in KEYWORD_TYPES | INTEGER_TYPES), None)
        if exact is None or exact.nested_path != nested_path:
            continue
        meanings = set(names.meanings(column.path.removeprefix(nested_path)))
        is_key = meanings & {"audience", "currency"} and not meanings & {"price", "amount", "cents", "stock"}
        if (is_key and len(set(column.values)) > 1) or exact.name in overrides.price_where:
            keys[exact.name] = column
    return keys


def _row_currency(where: Where, keys: dict[str, Column]) -> str | None:
    return next((str(value).upper() for name, value in where.items() if _holds_currencies(keys[name])), None)


def check_where(default: PriceField, overrides: Overrides) -> None:
    for name in overrides.price_where.keys() - default.where.keys():
        raise PurportError(f"--price-where: {name!r} is not a keyword or integer nested beside {default.name!r}.")
