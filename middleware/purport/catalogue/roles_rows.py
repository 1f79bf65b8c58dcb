"""Prices in nested rows: a row for each kind of shopper, or one among the rows of a product's attributes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from purport.catalogue.product import values_at
from purport.catalogue.roles_columns import Column, as_number, filled
from purport.catalogue.roles_money import holds_currencies
from purport.catalogue.roles_names import Names
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.roles import Overrides, PriceField
from purport.model.schema import INTEGER_TYPES, KEYWORD_TYPES, Field

_MOST_AUDIENCES = 200

Where = dict[str, str | int | bool]


def attribute_rows(
    columns: list[Column], samples: Sequence[Json], overrides: Overrides, names: Names
) -> Iterator[Column]:
    """Each row such as `{name: price, value: 20}`, as if it were a field of that name."""
    nested = [column for column in columns if column.nested_path]
    numeric = [column for column in nested if column.numbers() and not column.means("price")]
    for key, column in product(nested, numeric):
        path, exact = column.nested_path, _exact(key)
        if not path or key is column or key.nested_path != path or not exact or key.means("audience", "currency"):
            continue
        for name in dict.fromkeys(map(str, key.values)):
            if "price" in names.meanings(name) or name == overrides.price_where.get(exact.name):
                rows = (row for row in _rows(samples, path) if name in _cells(row, key))
                if values := [value for row in rows for value in _cells(row, column)]:
                    yield replace(column, terms=names.read(name), values=values, row=(exact.name, name))


def audiences(
    price: PriceField, columns: list[Column], samples: Sequence[Json], overrides: Overrides, names: Names
) -> list[PriceField]:
    """The price once for each kind of shopper that its nested rows tell apart, the public's first."""
    if price.nested_path is None:
        return [price]
    keys = {
        exact.name: column
        for column in columns
        if (exact := _exact(column)) and exact.nested_path == price.nested_path
        if exact.name in overrides.price_where or _is_key(column, samples, names)
    }
    amounts: dict[tuple[tuple[str, str | int | bool], ...], list[float]] = {}
    for row in _rows(samples, price.nested_path):
        where = tuple((name, value) for name, key in keys.items() for value in _cells(row, key)[:1])
        values = filled(row, (price.otherwise or price.name)[len(price.nested_path) + 1 :])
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


def check_where(default: PriceField, overrides: Overrides) -> None:
    for name in overrides.price_where.keys() - default.where.keys():
        raise PurportError(f"--price-where: {name!r} is not a keyword or integer nested beside {default.name!r}.")


def _is_key(column: Column, samples: Sequence[Json], names: Names) -> bool:
    """Whether it says whose price a row holds. One that never differs within a product has nothing to choose."""
    path = column.nested_path or ""
    meanings = set(names.meanings(column.path.removeprefix(path)))
    if meanings & {"price", "amount", "cents"} and column.numbers():
        return False
    if "currency" in meanings:
        return len(set(column.values)) > 1
    by_product = [values for sample in samples if (values := set(map(str, filled(sample, column.path))))]
    if all(len(values) == 1 for values in by_product):
        return False
    if "audience" in meanings:
        return "stock" not in meanings
    # Under any other name, such as `prices.tier`, it shows itself by a row that every product has.
    commonest = max(Counter(value for values in by_product for value in values).values())
    is_a_price_list = "price" in names.meanings(path.rpartition(".")[2])
    return is_a_price_list and commonest == len(by_product) > 1 and not meanings & {"attribute", "colour", "date"}


def _exact(column: Column) -> Field | None:
    """The field that a term query needs."""
    return next((field for field in column.fields if field.type in KEYWORD_TYPES | INTEGER_TYPES), None)


def _rows(samples: Sequence[Json], path: str) -> Iterator[Json]:
    return (row for sample in samples for row in values_at(sample, path))


def _cells(row: Json, column: Column) -> list[str | int | bool]:
    return filled(row, column.path.removeprefix(f"{column.nested_path}."))


def _row_currency(where: Where, keys: dict[str, Column]) -> str | None:
    return next((str(value).upper() for name, value in where.items() if holds_currencies(keys[name])), None)
