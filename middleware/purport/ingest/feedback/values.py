"""Reads the single values of a log or of judgments."""

import re
from datetime import datetime
from functools import cache, lru_cache
from math import isfinite
from sys import intern
from typing import Any

from purport.ingest.cells import LONGEST_CELL, read_amount, read_moment
from purport.ingest.columns import ROUNDED_CODE, BadValue
from purport.ingest.names import listed, squeezed
from purport.ingest.table import tidy
from purport.model.feedback import Action

ANONYMOUS = "anonymous"
_ACTIONS = {
    Action.IMPRESSION: "impression impressions shown seen displayed skip",
    Action.CLICK: "click clicks clicked clickthrough productclick resultclick selectitem view viewed viewitem "
    "productview detailpageview watch",
    Action.CART: "addtocart addedtocart cart addcart cartadd atc addtobasket basket addtobag",
    Action.PURCHASE: "purchase purchases purchased purchasecomplete buy bought order ordered transaction conversion",
}
_ACTION_OF = {name: action for action, names in _ACTIONS.items() for name in names.split()}
# The labels of the WANDS and ESCI collections, and plain ones.
_LABELS = {"exact": 2, "e": 2, "partial": 1, "substitute": 1, "s": 1, "complement": 0, "c": 0, "irrelevant": 0, "i": 0}
_FLAGS = {"true": 1, "yes": 1, "relevant": 1, "false": 0, "no": 0, "not relevant": 0}
_EPOCH = re.compile(r"(\d{9,10})((?:\d{3}){0,3})(?:\.(\d+))?", re.ASCII)  # in seconds, or down to nanoseconds
_START = datetime(1970, 1, 1)
_ID_IN_A_LIST = re.compile(r"""[^\s,;|\[\]{}"']+""")
_GUARDED_ID = re.compile(r"""="(.*)"|'(\d+)|(\d+)\.0""")  # what spreadsheets and data frames make of ids


class DayOrMonth(BadValue):
    """A date that reads both ways."""


def read_text(value: Any, name: str) -> str:
    if type(value) is str:
        return value.strip()
    if type(value) not in (int, float):
        raise BadValue(f"the {name} is {_quoted(value)}, which is not a text")
    return str(value).removesuffix(".0")


def read_query(value: Any) -> str:
    return _tidied(read_text("" if value is None else value, "query"))


@lru_cache(maxsize=50_000)
def _tidied(text: str) -> str:
    """Cached, so that a million events share the strings of their few thousand queries."""
    return " ".join(tidy(text).split())


def read_id(value: Any) -> str:
    text = read_text(value, "product id")
    if text.isalnum():
        return intern(text)
    if ROUNDED_CODE.fullmatch(text):
        raise BadValue(f"the product id is {text!r}, which a spreadsheet has rounded. Export the column as text")
    guarded = _GUARDED_ID.fullmatch(text)
    return intern(guarded[guarded.lastindex or 0] if guarded else text)


def read_ids(value: Any) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple([read_id(id) for id in value if id is not None])
    return tuple(map(intern, _ID_IN_A_LIST.findall(str(value))))


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.lower() in listed("missing")))


def read_client(value: Any) -> str | None:
    """None for the names that logs give to everybody who is not signed in."""
    if value is None or (name := str(value)).lower() in _nobody():
        return None
    return name.removesuffix(".0")


@cache
def _nobody() -> frozenset[str]:
    return frozenset({ANONYMOUS, "guest", "unknown", "undefined", "0", "-1", "(not set)", *listed("missing")})


def read_number(value: Any, name: str) -> float:
    """Grades and counts are never written with a thousands point, so `1.333` is a fraction."""
    number: float | None = None
    if isinstance(value, str):
        number = _number_in(value.strip()) if len(value) <= LONGEST_CELL else None
    elif isinstance(value, int | float) and abs(value) < 1e15:
        number = value
    if number is None or not isfinite(number):
        raise BadValue(f"the {name} is {_quoted(value)}, which is not a number")
    return float(number)


@lru_cache(maxsize=4096)
def _number_in(text: str) -> float | None:
    if amount := read_amount(text):
        return amount.with_comma if amount.with_point is None else amount.with_point
    return _FLAGS.get(text.lower())


def read_grade(value: Any) -> float:
    if isinstance(value, str):
        value = _LABELS.get(value.lower(), value.replace(",", "."))
    return read_number(value, "grade")


def read_count(value: Any, name: str) -> int:
    number = read_number(value, name)
    if number < 0 or not number.is_integer():
        raise BadValue(f"the {name} is {_quoted(value)}, which is not a whole number from 0 up")
    return int(number)


def read_position(value: Any) -> int | None:
    """Trackers write -1 for a product that was not in a list."""
    if type(value) is str and value.isdecimal() and len(value) < 10:
        return int(value)
    return None if is_missing(value) or value in (-1, "-1") else read_count(value, "position")


def read_action(value: Any) -> Action | None:
    """None for one that says nothing of relevance, such as a hover."""
    return _ACTION_OF.get(squeezed(str(value)))


class Clock:
    """Reads times, as UTC where they name no zone, and learns from them whether the day or the month comes first."""

    def __init__(self, order: str | None = None) -> None:
        self.order = order  # "dmy" or "mdy"

    def read(self, value: Any) -> float | None:
        text = str(value)
        if text[4:5] == "-":
            try:
                return _seconds(text)
            except ValueError:
                pass
        if is_missing(value):
            return None
        if epoch := _EPOCH.fullmatch(text):
            return float(f"{epoch[1]}.{epoch[2]}{epoch[3] or ''}")
        if len(text) == 8 and text.isdigit():
            text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
        moment = read_moment(text, True) if len(text) <= LONGEST_CELL else None
        if moment is None:
            raise BadValue(f"the time is {_quoted(value)}, which is not a date. Write it as 2024-01-31T14:30:00Z")
        if not (moment.dmy and moment.mdy):
            self.order = self.order or ("dmy" if moment.dmy else "mdy")
        elif moment.dmy != moment.mdy and not self.order:
            raise DayOrMonth(
                f"the time is {text!r}, and the file does not show whether the day or the month comes first. "
                "Add --dates dmy or --dates mdy."
            )
        return _seconds((moment.mdy if self.order == "mdy" else moment.dmy) or moment.dmy or moment.mdy or "")


def _seconds(iso: str) -> float:
    moment = datetime.fromisoformat(iso)
    return (moment - _START).total_seconds() if moment.tzinfo is None else moment.timestamp()


def _quoted(value: Any) -> str:
    return repr(str(value)[:LONGEST_CELL])
