"""A price's unit and its currency."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from purport.catalogue.roles_columns import Column, as_number, filled
from purport.catalogue.roles_names import Term
from purport.model.json import Json
from purport.model.roles import Doubt, Overrides
from purport.model.schema import INTEGER_TYPES

_ISO_CODE = re.compile(r"[A-Za-z]{3}")
_SHOWN_AMOUNT = re.compile(r"(\d[\d,. ]{0,15})[.,](\d\d)(?!\d)")
_NO_MINOR_UNIT = frozenset({"JPY", "KRW", "VND", "CLP", "ISK", "PYG", "UGX", "XAF", "XOF"})
# Read as cents, a price below 100 is less than one whole unit, and few shops sell much for so little.
_SHARE_UNDER_100 = 0.15


def named_currency(column: Column) -> str | None:
    return next((term.text.upper() for term in column.terms if term.meaning == "currency_code"), None)


def catalogue_currency(columns: list[Column]) -> str | None:
    codes = {str(value).upper() for column in columns if holds_currencies(column) for value in column.values}
    return codes.pop() if len(codes) == 1 else None


def with_currencies(columns: list[Column]) -> list[Column]:
    """Where currencies differ, `prices.us.amount` is in the one that `prices.us.currency` names."""
    beside = {
        column.path.rpartition(".")[0]: Term("currency_code", str(column.values[0]).lower())
        for column in columns
        if holds_currencies(column) and len(set(column.values)) == 1 and "." in column.path
    }
    if len(set(beside.values())) < 2:
        return columns
    return [
        replace(column, terms=[*column.terms, term]) if (term := beside.get(column.path.rpartition(".")[0])) else column
        for column in columns
    ]


def holds_currencies(column: Column) -> bool:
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
