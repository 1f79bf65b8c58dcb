"""Limits and orders on dates: `released in 2023`, `since march 2021`, `in the last 30 days`, `newest`."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.text import Text
from purport.understand.comparators import Bound, Comparators, Relation
from purport.understand.limits import Orders, has_field, is_title
from purport.understand.number import Numbers
from purport.understand.phrases import Phrases, listed_phrases, tabled_phrases
from purport.understand.recogniser import Context

_FIRST_YEAR = 1800
_MOST_UNITS = 1000
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}


class _Period(NamedTuple):
    first: int
    last: int
    start: date
    end: date  # the day after it
    name: str


class Dates:
    def __init__(self, lexicon: Lexicon) -> None:
        self._numbers = Numbers(lexicon)
        self._comparators = Comparators(lexicon, "dates")
        self._orders = Orders(lexicon, "dates", "date")
        self._of_time = Phrases(pair for side in ("before", "after") for pair in tabled_phrases(lexicon, "dates", side))
        self._cues = listed_phrases(lexicon, "dates", "cues")
        self._relative = listed_phrases(lexicon, "dates", "recent", "current", "previous")
        self._units = Phrases(tabled_phrases(lexicon, "dates", "units"))
        self._months = Phrases(
            (f"{name} {link}", month)
            for entry in lexicon["dates"].values()
            for month, names in enumerate(entry["months"], 1)
            for name in names.split()
            for link in ("", *entry.get("month_links", ()))
        )

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        if not has_field(context.profile, "date"):
            return
        yield from self._orders(text, context.profile)
        for reading in (*self._absolute(text, context), *self._from_today(text, context.now.date())):
            if not is_title(text, reading.first, reading.last, context.profile):
                yield reading

    def _periods(self, text: Text, last_year: int) -> Iterator[_Period]:
        for at, word in enumerate(text.words):
            if len(word) == 4 and word.isdecimal() and _FIRST_YEAR <= int(word) <= last_year:
                month = self._months.before(text.words, at)
                start = date(int(word), month.value if month else 1, 1)
                end = _shifted(start, "month" if month else "year", 1)
                yield _Period(month.first if month else at, at + 1, start, end, f"{start:%B %Y}" if month else word)

    def _absolute(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        periods = list(self._periods(text, context.now.year + 2))
        if not periods:
            return
        alone = [Bound(period.first, period.last, Relation.AROUND, (period,)) for period in periods]
        for bound in (*self._comparators.bounds(text, periods), *alone):
            if cue := self._cues.before(text.words, bound.first):
                yield Reading(cue.first, bound.last, _limit(bound))
            elif bound.relation not in (Relation.AROUND, Relation.BETWEEN) and self._speaks_of_time(text, bound):
                # `wiper blades after 2015` may speak of the shopper's car.
                yield Reading(bound.first, bound.last, _limit(bound), Evidence.GUESS)

    def _speaks_of_time(self, text: Text, bound: Bound[_Period]) -> bool:
        """`before 2000` does, and `under 2000` does not."""
        return any(self._of_time.find(text.words[bound.first : bound.last]))

    def _from_today(self, text: Text, today: date) -> Iterator[Reading[Meaning]]:
        """Whole days, so that every page of one search has the same limit."""
        for first, last, kind in self._relative.find(text.words):
            count = self._numbers.at(text, last)
            unit = self._units.at(text.words, count.last if count else last)
            if unit is None or (count and (kind == "current" or not 1 <= count.value <= _MOST_UNITS)):
                continue
            cue = self._cues.before(text.words, first)
            if count and kind == "previous" and not cue:  # `batteries that last 10 years`
                continue
            label = text.typed(first, unit.last).lower()
            if count or kind == "recent":
                limit = Limit("date", label, low=str(_shifted(today, unit.value, -int(count.value if count else 1))))
            else:
                start = _shifted(_start_of(today, unit.value), unit.value, -(kind == "previous"))
                limit = Limit("date", label, str(start), str(_shifted(start, unit.value, 1)), high_included=False)
            evidence = Evidence.WORDING if cue or kind == "recent" else Evidence.GUESS
            yield Reading(cue.first if cue else first, unit.last, limit, evidence)


def _start_of(day: date, unit: str) -> date:
    if unit in _MONTHS:
        return date(day.year, day.month if unit == "month" else 1, 1)
    return day - timedelta(days=day.weekday() if unit == "week" else 0)


def _shifted(day: date, unit: str, count: int) -> date:
    if unit in _DAYS:
        return day + timedelta(days=count * _DAYS[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS[unit], 12)
    return date(year, month + 1, 1) + timedelta(days=day.day - 1)


def _limit(bound: Bound[_Period]) -> Limit:
    periods = sorted(bound.amounts, key=lambda period: period.start)
    start, end, name = str(periods[0].start), str(periods[-1].end), " to ".join(period.name for period in periods)
    label, low, high = {
        Relation.BELOW: (f"before {name}", None, start),
        Relation.AT_MOST: (f"until {name}", None, end),
        Relation.ABOVE: (f"after {name}", end, None),
        Relation.AT_LEAST: (f"since {name}", start, None),
        Relation.AROUND: (f"in {name}", start, end),
        Relation.BETWEEN: (name, start, end),
    }[bound.relation]
    return Limit("date", label, low, high, high_included=False)
