"""Names for stretches of days: `last Tuesday`, `a few weeks ago`, `the second half of January`.

The lexicon turns a text into a line of symbols, and each rule is a pattern over that line.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from purport.understand.calendar import DAY, UNITS, Days, holding, lasting, shifted


class Tense(IntEnum):
    PAST = -1
    OPEN = 0  # what lies ahead, or only just behind
    FUTURE = 1


class Clock(NamedTuple):
    today: date
    tense: Tense
    month_first: bool = False  # `3/4` is in March


class Period(NamedTuple):
    end: int  # in the line of symbols
    days: Days
    is_a_name: bool = False  # `March`, `Q3` and `2025` also name things, as in `Q3 budget`


Found = re.Match[str]
_SHIFTS = {"before_last": -2, "last": -1, "past": -1, "this": 0, "next": 1, "after_next": 2}
# How many are `a few`, at the least and at the most.
_VAGUE = {"few": (2, 5), "couple": (2, 3), "a": (1, 1)}
# How far from the very day `so many of these ago` may lie.
_LEEWAY = {"week": 3, "weekend": 3, "fortnight": 4, "month": 10, "quarter": 30, "year": 45}
_JUST_BEHIND = 75 * DAY
_UNIT = f"(?P<unit>{'|'.join(UNITS)}) "
_COUNT = r"(?P<count>\d{1,3}|few|couple|a) (?:(?:or|to) (?P<most>\d{1,3}) )?"
_WHICH = r"(?:(?:this (?=past))?(?P<which>last|past|this|next) )?"
_YEAR = r"(?:(?:of |in )?(?:(?P<year>(?:19|20)\d\d) |(?P<years>last|this|next) year ))?"
_WEEKDAY = r"(?:weekday:\d )?"
_DAY = r"(?:the )?(?P<day>\d\d?) (?:th )?"
_LAST_DAY = r"(?:(?:to|and|until) (?:the )?(?P<last>\d\d?) (?:th )?(?!month:))?"
_PART = re.compile(
    r"(?:the )?(?P<part>part:\S+|nth_week:\S+|last week(?= of| in)|week(?= of)|so_far|rest) (?:of |in |to |on )?"
)
_TIME_OF_DAY = re.compile(
    r"(?:daytime )?(?:(?:on |around )?\d\d? (?:colon \d\d? (?:clock )?|clock )|on \d\d? (?!\S*month|th))?"
)
_RULES: list[tuple[re.Pattern[str], Callable[[Found, Clock], Days], bool]] = []


def period_at(line: str, at: int, clock: Clock) -> Period | None:
    """The longest period that starts at a place in a line."""
    found = [_whole(line, at, clock), _part(line, at, clock)]
    period = max(filter(None, found), key=lambda one: one.end, default=None)
    if period and period.days.first == period.days.last and (time := _TIME_OF_DAY.match(line, period.end)):
        return period._replace(end=time.end())
    return period


def _whole(line: str, at: int, clock: Clock) -> Period | None:
    matches = [(found, read, is_a_name) for rule, read, is_a_name in _RULES if (found := rule.match(line, at))]
    for found, read, is_a_name in sorted(matches, key=lambda match: -match[0].end()):
        try:
            return Period(found.end(), read(found, clock), is_a_name and not found.groupdict().get("which"))
        except (ValueError, OverflowError):  # 31 February
            continue
    return None


def _part(line: str, at: int, clock: Clock) -> Period | None:
    if not (found := _PART.match(line, at)):
        return None
    if unit := re.compile(f"(?:the )?{_UNIT}(?!before_last|after_next)").match(line, found.end()):
        whole: Period | None = Period(unit.end(), holding(clock.today, unit["unit"]))
    else:
        whole = _whole(line, found.end(), clock)
    if whole is None or whole.days.first == date.min or whole.days.last == date.max:
        return None
    name, *numbers = found["part"].split(":")
    first, last = whole.days
    if name == "part":
        start, end = (int(number) / 100 for number in numbers)
        days = whole.days.part(start, end)
        if last - first > 200 * DAY and (start == 0 or end == 1):
            # A year's halves are whole months, and its end is no third of it.
            months = 6 if end - start > 0.4 else 3
            days = lasting(shifted(first, "month", 12 - months) if start else first, "month", months)
    elif name in ("so_far", "rest") and first <= clock.today <= last:
        days = Days(first, clock.today) if name == "so_far" else Days(clock.today, last)
    elif name in ("so_far", "rest"):
        days = whole.days
    elif name == "week":
        days = holding(first, "week")
    else:
        nth = int(numbers[0]) if numbers else -1
        days = lasting(last - 6 * DAY if nth < 0 else shifted(first, "week", nth), "week")
    return Period(whole.end, days)


def _rule(*patterns: str, is_a_name: bool = False) -> Callable[[Callable[[Found, Clock], Days]], None]:
    return lambda read: _RULES.extend((re.compile(pattern), read, is_a_name) for pattern in patterns)


def _chosen(options: Iterable[Days], which: str | None, clock: Clock) -> Days:
    """One of the times that something comes round, given in order."""
    today, options = clock.today, list(options)
    if which in ("last", "past"):
        return max(one for one in options if one.last < today)
    if which == "next":
        return min(one for one in options if one.first > today)
    if clock.tense is Tense.PAST:
        return max(one for one in options if one.first <= today)
    return min(one for one in options if one.last >= (today if clock.tense else today - _JUST_BEHIND))


def _yearly(found: Found, clock: Clock, in_year: Callable[[int], Days]) -> Days:
    said, year = found.groupdict(), clock.today.year
    if said.get("year") or said.get("years"):
        return in_year(
            int(said["year"]) % 100 + 2000
            if len(said["year"] or "") == 2
            else int(said["year"] or year + _SHIFTS[said["years"]])
        )
    return _chosen(map(in_year, range(year - 2, year + 2)), said.get("which"), clock)


def _counts(found: Found) -> tuple[int, int]:
    count = found["count"] or "few"
    least, most = _VAGUE.get(count) or (int(count), int(count))
    return least, max(most, int(found["most"] or 0))


@_rule(r"days:(?P<first>-?\d*):(?P<last>-?\d*) ")
def _named_days(found: Found, clock: Clock) -> Days:
    first, last = (clock.today + int(days) * DAY if days else None for days in found.groups())
    return Days(first or date.min, last or date.max)


@_rule(
    _WHICH + r"weekday:(?P<day>\d) (?:daytime )?(?:(?:of )?(?P<week>last|this|next) week )?",
    r"(?P<week>last|this|next) week (?:on )?weekday:(?P<day>\d) ",
    r"(?:the )?weekday:(?P<day>\d) (?P<week>before_last|after_next) ",
)
def _weekday(found: Found, clock: Clock) -> Days:
    def in_week(shift: int) -> Days:
        return lasting(holding(clock.today, "week", shift).first + int(found["day"]) * DAY, "day")

    which = found.groupdict().get("which")
    if found["week"] or which == "next":
        return in_week(_SHIFTS[found["week"] or "next"])
    return _chosen(map(in_week, (-1, 0, 1)), which, clock._replace(tense=clock.tense or Tense.FUTURE))


@_rule(
    f"(?P<which>last|this|next) {_UNIT}",
    f"(?:the )?{_UNIT}(?P<which>before_last|after_next) ",
    r"(?:this |the )?(?P<which>past) (?P<unit>weekend) ",
)
def _calendar_unit(found: Found, clock: Clock) -> Days:
    return holding(clock.today, found["unit"], _SHIFTS[found["which"]])


@_rule(r"(?P<count>a|\d) (?P<most>)week (?:from|on) weekday:(?P<day>\d) ")
def _weeks_after_a_weekday(found: Found, clock: Clock) -> Days:
    day = clock.today + (int(found["day"]) - clock.today.weekday()) % 7 * DAY
    return lasting(shifted(day, "week", _counts(found)[0]), "day")


@_rule("the weekend ")
def _weekend(found: Found, clock: Clock) -> Days:
    weekends = (holding(clock.today, "weekend", shift) for shift in (-1, 0))
    return _chosen(weekends, None, clock._replace(tense=clock.tense or Tense.FUTURE))


@_rule(
    f"(?:the |this )?(?P<which>last|past|next) {_COUNT}{_UNIT}",
    f"(?:the (?=last|next)|(?:the |this )?(?=past))(?P<which>last|past|next) (?P<count>)(?P<most>){_UNIT}",
    f"(?P<which>within) {_COUNT}{_UNIT}(?:ago )?",
)
def _up_to_or_from_today(found: Found, clock: Clock) -> Days:
    unit, today = found["unit"], clock.today
    count = _counts(found)[1] if found["count"] else 1
    if found["count"] in _VAGUE and unit != "day":
        count = max(count - 1, 1)
    is_ahead = found["which"] == "next" or (found["which"] == "within" and clock.tense >= 0 and "ago" not in found[0])
    unit, count = ("day", -(-count // 24)) if unit == "hour" else (unit, count)
    return Days(today, shifted(today, unit, count)) if is_ahead else Days(shifted(today, unit, -count), today)


@_rule(
    f"(?P<roughly>roughly |around )?(?:{_COUNT})?{_UNIT}(?:or (?P<or>\\d) )?(?P<way>ago|ahead|from days:0:0) ",
    f"(?P<way>in) (?P<roughly>roughly |around )?{_COUNT}{_UNIT}(?P<or>)(?:ahead )?",
)
def _so_long_from_today(found: Found, clock: Clock) -> Days:
    unit, way = found["unit"], -1 if found["way"] == "ago" else 1
    least, most = _counts(found)
    most = max(most, int(found["or"] or 0))
    days = Days(*sorted(shifted(clock.today, unit, way * count) for count in (least, most)))
    if least == most or found["count"] == "couple":
        days = days.widened(_LEEWAY.get(unit, bool(found["roughly"]) and unit == "day"))
    return days


@_rule(
    _WHICH + _WEEKDAY + _DAY + _LAST_DAY.replace("(?!month:)", "") + r"(?:of )?month:(?P<month>\d+) " + _YEAR,
    _WHICH + _WEEKDAY + r"month:(?P<month>\d+) " + _DAY + _LAST_DAY + _YEAR,
    r"(?P<year>(?:19|20)\d\d) to (?P<month>\d\d?) to (?P<day>\d\d?) ",
)
def _day_of_a_month(found: Found, clock: Clock) -> Days:
    month, days = int(found["month"]), (found["day"], found.groupdict().get("last") or found["day"])
    return _yearly(found, clock, lambda year: Days(*sorted(date(year, month, int(day)) for day in days)))


@_rule(r"(?P<one>\d\d?) slash (?P<other>\d\d?) (?:slash (?P<year>(?:19|20)?\d\d) )?", is_a_name=True)
def _day_in_figures(found: Found, clock: Clock) -> Days:
    day, month = int(found["one"]), int(found["other"])
    if month > 12 or (clock.month_first and day <= 12):
        day, month = month, day
    return _yearly(found, clock, lambda year: lasting(date(year, month, day), "day"))


@_rule(_WEEKDAY + r"the (?P<day>\d\d?) th ", is_a_name=True)
def _day_of_this_month(found: Found, clock: Clock) -> Days:
    months = (holding(clock.today, "month", shift) for shift in range(-2, 3))
    day = int(found["day"])
    options = (lasting(month.first.replace(day=day), "day") for month in months if day <= month.last.day)
    return _chosen(options, None, clock._replace(tense=clock.tense or Tense.FUTURE))


@_rule(_WHICH + r"(?:the month of )?month:(?P<month>\d+) " + _YEAR, is_a_name=True)
def _month(found: Found, clock: Clock) -> Days:
    return _yearly(found, clock, lambda year: lasting(date(year, int(found["month"]), 1), "month"))


@_rule(
    "(?:the )?" + _WHICH + r"yearly:(?P<month>\d+):(?P<day>\d+):(?P<count>\d)(?P<unit>[md]) " + _YEAR, is_a_name=True
)
def _season(found: Found, clock: Clock) -> Days:
    month, day, count = (int(found[name]) for name in ("month", "day", "count"))
    unit = "month" if found["unit"] == "m" else "day"
    return _yearly(found, clock, lambda year: lasting(date(year, month, day), unit, count))


@_rule(r"(?:the year )?(?P<year>(?:19|20)\d\d) ", is_a_name=True)
def _year(found: Found, clock: Clock) -> Days:
    return lasting(date(int(found["year"]), 1, 1), "year")
