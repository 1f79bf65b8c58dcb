"""Reads one written value as a number or a date, in every way that it could be meant."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from purport.resources import load_lexicon

LONGEST_CELL = 48  # no number or date is longer
_DIGITS_IN_A_FLOAT = 15
_AMOUNT = re.compile(
    r"(?P<minus>[-−])?(?P<before>[^\d\s.,+−-]{1,4}|[^\d\s.,+−-]{2,3}\.)? ?(?P<sign>[-−+])?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ’]*\d)?)(?P<exponent>[eE][+-]\d\d?)?(?:[.,][-–]{1,2})?"
    r"(?: ?(?P<after>[^\d\s.,+−-]{1,4}\.?))?",
    re.ASCII,
)
_GROUPED = r"(?:[1-9]\d{{0,2}}(?:[{0}' ’]\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}}|\d*)(?:{1}\d+)?"
_WITH_POINT = re.compile(_GROUPED.format(",", r"\."))
_WITH_COMMA = re.compile(_GROUPED.format(r"\.", ","))
_TIME = re.compile(
    r"(?:,? |T)(\d\d?):(\d\d)(?::(\d\d)(\.\d{1,9})?)? ?([AP]M)? ?(Z|UTC|[+-]\d\d:?\d\d)?$", re.IGNORECASE | re.ASCII
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_MONTH_NAMED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_SERIAL = re.compile(r"[2-6]\d{4}(?:\.\d+)?", re.ASCII)  # a spreadsheet's count of days, for 1954 to 2091


class Amount(NamedTuple):
    with_point: float | None  # if `.` is the decimal mark
    with_comma: float | None
    currency: str | None
    is_whole: bool  # written with digits alone
    is_padded: bool  # with a leading zero, as codes are


class Moment(NamedTuple):
    dmy: str | None  # in ISO 8601, if the day comes before the month
    mdy: str | None


@lru_cache(maxsize=4096)
def read_amount(text: str) -> Amount | None:
    found = _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text))
    if not found or len(found["digits"]) > 2 * _DIGITS_IN_A_FLOAT:
        return None
    digits = found["digits"]
    currencies = [currency_of(sign) for sign in (found["after"], found["before"]) if sign]
    if None in currencies or (digits.isdigit() and len(digits) > _DIGITS_IN_A_FLOAT):
        return None
    sign = "-" if found["minus"] or found["sign"] in ("-", "−") else ""
    point, comma = (
        float(sign + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + (found["exponent"] or ""))
        if pattern.fullmatch(digits)
        else None
        for mark, pattern in ((".", _WITH_POINT), (",", _WITH_COMMA))
    )
    if point is None and comma is None:
        return None
    is_whole = digits.isdigit() and not found["exponent"]
    return Amount(point, comma, next(iter(currencies), None), is_whole, digits[0] == "0" and digits[1:2].isdigit())


def currency_of(sign: str) -> str | None:
    return _currencies().get(sign.lower().rstrip("."))


@cache
def _currencies() -> dict[str, str]:
    """A sign that several currencies share, such as `$`, stands for the first of them."""
    signs = load_lexicon()["currencies"]["en"]["signs"]
    named = {sign.rstrip("."): codes.split()[0] for codes, written in signs.items() for sign in written}
    return named | {code.lower(): code for codes in signs for code in codes.split()}


@lru_cache(maxsize=4096)
def read_moment(text: str, in_date_column: bool) -> Moment | None:
    """Two-digit years and counts of days are dates only in a column whose name says so."""
    text = unicodedata.normalize("NFKC", text)
    if in_date_column and _SERIAL.fullmatch(text):
        text = (datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400))).isoformat()
        text = text.removesuffix("T00:00:00")
    clock = _TIME.search(text)
    day, time = (text[: clock.start()], _iso_time(clock)) if clock else (text, "")
    if found := _YEAR_FIRST.fullmatch(day):
        dmy = mdy = _iso(found[1], found[3], found[4], time)
    elif (found := _YEAR_LAST.fullmatch(day)) and (in_date_column or len(found[4]) == 4):
        year = found[4] if len(found[4]) == 4 else str(datetime.strptime(found[4], "%y").year)
        dmy, mdy = _iso(year, found[3], found[1], time), _iso(year, found[1], found[3], time)
        if found[2] == "." and dmy:  # nobody writes the month first between points
            mdy = dmy
    elif named := _with_month_name(day):
        dmy = mdy = _iso(named.year, named.month, named.day, time)
    else:
        return None
    return Moment(dmy, mdy) if dmy or mdy else None


def _iso_time(clock: re.Match[str]) -> str:
    hour, minute, second, fraction, half, zone = clock.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    return f"T{hours:02}:{minute}:{second or '00'}{fraction}{zone.upper().replace('UTC', 'Z')}"


def _iso(year: int | str, month: int | str, day: int | str, time: str) -> str | None:
    written = f"{year}-{int(month):02}-{int(day):02}{time}"
    try:
        datetime.fromisoformat(written)
    except ValueError:
        return None
    return written


def _with_month_name(text: str) -> date | None:
    parts = re.findall(r"\w+", text)
    if len(parts) != 3 or not parts[2].isdigit():
        return None
    for pattern in _MONTH_NAMED:
        try:
            return datetime.strptime(" ".join(parts), pattern).date()
        except ValueError:
            continue
    return None
