"""Stretches of whole days, and the arithmetic on them."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from dateutil.relativedelta import MO, relativedelta

DAY = timedelta(days=1)
UNITS = {
    "hour": relativedelta(),
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "weekend": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


class Days(NamedTuple):
    """Both ends belong to it. `date.min` and `date.max` are open ends."""

    first: date
    last: date

    def widened(self, days: int) -> "Days":
        return Days(self.first - days * DAY, self.last + days * DAY)

    def part(self, start: float, end: float) -> "Days":
        length = (self.last - self.first).days + 1
        return Days(self.first + int(start * length) * DAY, self.first + max(round(end * length) - 1, 0) * DAY)

    def midnights(self, zone: tzinfo | None) -> tuple[str | None, str | None]:
        """Where it starts and ends. A limit of whole days is the same for every page of one search."""
        low = None if self.first == date.min else datetime.combine(self.first, time(), zone).isoformat()
        return low, None if self.last == date.max else datetime.combine(self.last + DAY, time(), zone).isoformat()

    def __str__(self) -> str:
        first, last = (f"{day.day} {day:%b %Y}" for day in self)
        if self.first == date.min or self.last == date.max:
            return f"until {last}" if self.first == date.min else f"from {first}"
        return first if first == last else f"{first} to {last}"


def shifted(day: date, unit: str, count: int) -> date:
    return day + UNITS[unit] * count


def lasting(first: date, unit: str, count: int = 1) -> Days:
    return Days(first, shifted(first, unit, count) - DAY)


def holding(day: date, unit: str, shift: int = 0) -> Days:
    """The calendar's week, month, quarter or year that holds a day, or one some way from it. Weeks start on Monday."""
    day = shifted(day, unit, shift)
    if unit in ("hour", "day"):
        return Days(day, day)
    if months := UNITS[unit].months + 12 * UNITS[unit].years:
        return lasting(date(day.year, day.month - (day.month - 1) % months, 1), unit)
    monday = day + relativedelta(weekday=MO(-1))
    return lasting(monday + 5 * DAY, "day", 2) if unit == "weekend" else lasting(monday, unit)
