"""Settles each column's type and format from all of its values, and converts them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from purport.ingest.cells import LONGEST_CELL, Amount, read_amount, read_moment
from purport.ingest.names import hints, listed
from purport.ingest.rows import FileFault

ROUNDED_CODE = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)  # what a spreadsheet makes of a long barcode
_FLAGS = {"true": True, "false": False}
_WORDY = frozenset({"code", "title", "text", "option", "image"})
_NUMERIC = frozenset({"price", "measure", "stock"})
_POINT_CURRENCIES = frozenset({"USD", "GBP", "INR", "JPY", "CNY", "AUD"})
_GUARDED_CODE = re.compile(r"""="(.*)"|'(\d+)""")  # how exports stop a spreadsheet from dropping zeros
_PART_OF_DATE = re.compile(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?")


class BadValue(ValueError):
    """A value that its column cannot hold."""


class Formats(NamedTuple):
    decimal: str | None = None  # "." or ","
    dates: str | None = None  # "dmy" or "mdy"


class Votes:
    """Which of two ways of writing a column's values have shown themselves."""

    def __init__(self, one: str, other: str) -> None:
        self.ways = one, other
        self.shown: set[str] = set()
        self.doubt: tuple[int, str] | None = None  # the first value that reads both ways, with its line
        self.choice: str | None = None

    def add(self, one: object, other: object, line: int, text: str) -> None:
        if one is None or other is None:
            self.shown.add(self.ways[one is None])
        elif one != other and not self.doubt:
            self.doubt = line, text

    def settle(self, option: str | None, elsewhere: set[str]) -> None:
        shown = self.shown or elsewhere
        self.choice = option or (next(iter(shown)) if len(shown) == 1 else None)

    def pick(self, one: Any, other: Any) -> Any:
        """None where the value reads both ways and nothing has settled which."""
        if one is None or other is None or one == other:
            return other if one is None else one
        return None if self.choice is None else (one, other)[self.choice == self.ways[1]]


class Column:
    def __init__(self, name: str, has_types: bool) -> None:
        """`has_types`: the file tells text from numbers, as JSON does, so text is read only where that is needed."""
        self.name, self._has_types = name, has_types
        # In JSON, the `amount` inside a `price` is a price, but the `sku` inside `variants` is only a code.
        parent, _, own = name.rpartition(".") if has_types else ("", "", name)
        self._hints = hints(own) or hints(parent.rpartition(".")[2]) & {"price"}
        self.is_price = "price" in self._hints and not self._hints & {"date", "code", "aside"}
        self._is_date = "date" in self._hints and not self._hints & {"code", "measure"}
        self._is_wordy = bool(self._hints & _WORDY and not self._hints & _NUMERIC) and not self._is_date
        self._seen: Counter[str] = Counter()
        self._has_typed_values = False
        self.marks, self.orders = Votes(".", ","), Votes("dmy", "mdy")
        self.currencies: Counter[str] = Counter()
        self._rounded: tuple[int, str] | None = None
        self.convert: Callable[[Any], Any] | None = None  # None: values stay as they are

    def see(self, value: Any, line: int) -> None:
        if self._is_date and not self._has_types and type(value) is not str and read_moment(str(value), True):
            self._seen["date"] += 1
        elif type(value) is not str:
            self._has_typed_values = True
            self._seen["flag" if isinstance(value, bool) else "whole" if isinstance(value, int) else "fraction"] += 1
        elif "code" in self._hints and self._is_wordy:
            self._seen["pointed" if value.endswith(".0") and value[:-2].isdigit() else "text"] += 1
            if not self._rounded and ROUNDED_CODE.fullmatch(value):
                self._rounded = line, value
        elif self._is_wordy or len(value) > LONGEST_CELL or ("text" in self._seen and not self._is_strict):
            self._seen["text"] += 1
        else:
            self._seen[self._classify(value.strip(), line)] += 1

    @property
    def _is_strict(self) -> bool:
        """A stray word in a price or date column refuses its row. In any other, it makes the column text."""
        return self.is_price or self._is_date

    def _classify(self, text: str, line: int) -> str:
        if text.lower() in listed("missing"):
            return "missing"
        if text.lower() in _FLAGS:
            return "flag"
        amount = read_amount(text)
        if (self._is_date or not amount) and (moment := read_moment(text, self._is_date)):
            self.orders.add(*moment, line, text)
            return "date"
        if not amount or (amount.is_padded and not self.is_price):
            return "text"
        self.marks.add(amount.with_point, amount.with_comma, line, text)
        if amount.currency:
            self.currencies[amount.currency] += 1
        return "whole" if amount.is_whole else "fraction"

    @property
    def kind(self) -> str:
        seen = self._seen
        filled = seen.total() - seen["missing"]
        if self._is_wordy or not filled:
            return "empty" if not filled and self._is_strict else "text"
        counts = {"date": seen["date"], "number": seen["whole"] + seen["fraction"], "flag": seen["flag"]}
        for kind, count in counts.items():
            expected = self._is_date if kind == "date" else kind == "number" and self.is_price
            if count == filled or (expected and count * 2 >= filled):
                return kind
        return "text"

    def settle(self, options: Formats, marks: set[str], orders: set[str], notes: list[str]) -> None:
        """`marks` and `orders` are the ways of writing that the file's other columns show."""
        kind = self.kind
        if self._has_types and not (self._has_typed_values or self._hints & _NUMERIC or self._is_date):
            return
        if kind == "date":
            self._settle_dates(options.dates, orders)
        elif kind == "empty" or (kind == "number" and self._settle_numbers(options.decimal, marks, notes)):
            self.convert = self._number
        elif kind == "flag":
            self.convert = lambda value: _FLAGS.get(value.strip().lower()) if isinstance(value, str) else value
        elif not self._has_types:
            self.convert = self._code if "code" in self._hints else _text if self._has_typed_values else None
        notes += self._warnings()

    def _warnings(self) -> Iterator[str]:
        holds_prices = self._seen["whole"] or self._seen["fraction"] or self.name.lower() == "price"
        if self.is_price and holds_prices and self.kind == "text":
            yield f"{self.name} is kept as text, as most of it is not numbers. Write prices as 12.50."
        if self._rounded:
            line, value = self._rounded
            yield (
                f"line {line}: {self.name} is {value!r}, a code that a spreadsheet has rounded, so it cannot be found. "
                "Export the column as text."
            )

    def _settle_dates(self, option: str | None, elsewhere: set[str]) -> None:
        self.orders.settle(option, elsewhere)
        if self.orders.doubt and not self.orders.choice:
            line, text = self.orders.doubt
            raise FileFault(
                f"{self.name} is {text!r}, and the file does not show whether the day or the month comes first. "
                "Add --dates dmy or --dates mdy.",
                line,
            )
        self.convert = self._date

    def _settle_numbers(self, option: str | None, elsewhere: set[str], notes: list[str]) -> bool:
        marks = self.marks
        if not self._hints & _NUMERIC and not self.currencies and len(marks.shown | elsewhere) > 1:
            return False  # such as `12,34` for two ids, in a file whose prices have points
        if not elsewhere and self.currencies and self.currencies.keys() <= _POINT_CURRENCIES:
            elsewhere = {"."}
        marks.settle(option, elsewhere)
        if not marks.doubt or marks.choice:
            return True
        line, text = marks.doubt
        doubt = f"{self.name} is {text!r}, and the file does not show whether its decimal mark is a point or a comma"
        fix = "Add --decimal . or --decimal , to say which."
        if self.is_price:
            raise FileFault(f"{doubt}. {fix}", line)
        notes.append(f"line {line}: {doubt}, so the column is kept as text. {fix}")
        return False

    def amount(self, value: Any) -> Amount | None:
        return read_amount(value.strip()) if isinstance(value, str) and len(value) <= LONGEST_CELL else None

    def _number(self, value: Any) -> float | None:
        if isinstance(value, str) and value.strip().lower() in listed("missing"):
            return None
        if amount := self.amount(value):
            value = self.marks.pick(amount.with_point, amount.with_comma)
        elif type(value) not in (int, float):
            raise BadValue(f"{self.name} is {str(value)[:LONGEST_CELL]!r}, which is not a number. Write it as 12.50")
        elif self._has_types:
            return value  # type: ignore[no-any-return]
        return float(value) if self.is_price or self._seen["fraction"] else int(value)

    def _date(self, value: Any) -> str | None:
        text = str(value).strip()[: LONGEST_CELL + 1]
        if text.lower() in listed("missing"):
            return None
        if moment := read_moment(text, self._is_date):
            return str(self.orders.pick(*moment))
        if _PART_OF_DATE.fullmatch(text):
            return f"{text}-01-01"[: len("2024-01-31")]
        raise BadValue(f"{self.name} is {text!r}, which is not a date. Write it as 2024-01-31")

    def _code(self, value: Any) -> str:
        text = _text(value)
        if self._seen["pointed"] and not self._seen["text"]:
            return text.removesuffix(".0")
        guarded = _GUARDED_CODE.fullmatch(text)
        return guarded[1] or guarded[2] or "" if guarded else text


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
