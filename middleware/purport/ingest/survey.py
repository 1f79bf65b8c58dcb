"""All the columns of a file: first shown every product, then asked to type each one."""

from collections import Counter
from typing import Any

from purport.ingest.cells import currency_of
from purport.ingest.columns import Column, Formats
from purport.ingest.rows import MAX_COLUMNS, FileFault
from purport.model.json import Json


class Survey:
    def __init__(self, has_types: bool) -> None:
        self._has_types = has_types
        self.columns: dict[str, Column] = {}  # by dotted path
        self.currency: str | None = None
        self._mixed: list[Column] = []  # prices in several currencies

    def see(self, node: Any, line: int, path: str = "") -> None:
        if type(node) is dict:
            for name, value in node.items():
                self.see(value, line, f"{path}.{name}" if path else name)
        elif type(node) is list:
            for item in node:
                self.see(item, line, path)
        elif node is not None:
            (self.columns.get(path) or self._new_column(path, line)).see(node, line)

    def _new_column(self, path: str, line: int) -> Column:
        if len(self.columns) == MAX_COLUMNS:
            raise FileFault(
                f"{path[:80]!r} takes the file past {MAX_COLUMNS:,} different fields. "
                "Turn objects whose keys vary into lists of names and values.",
                line,
            )
        self.columns[path] = Column(path, self._has_types)
        return self.columns[path]

    def settle(self, options: Formats, notes: list[str]) -> None:
        numbers = [column for column in self.columns.values() if column.kind == "number"]
        prices = [column for column in numbers if column.is_price] or [
            column for column in numbers if column.currencies
        ]
        marks = _marks(prices) or _marks(numbers)
        orders = {way for column in self.columns.values() if column.kind == "date" for way in column.orders.shown}
        for column in self.columns.values():
            column.settle(options, marks, orders, notes)
        currencies = sum((column.currencies for column in prices), Counter[str]())
        in_names = (currency_of(sign) for column in prices for sign in column.name if not sign.isalnum())
        self.currency = max(currencies, key=currencies.__getitem__, default=next(filter(None, in_names), None))
        self._mixed = [column for column in prices if len(column.currencies) > 1]
        notes += [
            f"{column.name} mixes {', '.join(sorted(column.currencies))}. Each amount is searched as it stands, "
            f"as if in {self.currency}; convert them to one currency for price limits to be right."
            for column in self._mixed
        ]

    def convert(self, fields: Json) -> Json:
        """Raises `BadValue`."""
        source: Json = self._convert(fields, "")
        for column in self._mixed:
            if (amount := column.amount(fields.get(column.name))) and amount.currency:
                source.setdefault(f"{column.name}_currency", amount.currency)
        return source

    def _convert(self, node: Any, path: str) -> Any:
        if type(node) is dict:
            prefix = f"{path}." if path else ""
            return {
                name: typed
                for name, value in node.items()
                if (typed := self._convert(value, prefix + name)) is not None or value is None
            }
        if type(node) is list:
            return [self._convert(item, path) for item in node]
        return convert(node) if node is not None and (convert := self.columns[path].convert) else node


def _marks(columns: list[Column]) -> set[str]:
    return {mark for column in columns for mark in column.marks.shown}
