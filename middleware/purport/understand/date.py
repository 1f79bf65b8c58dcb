"""Limits and orders on dates: `released in 2023`, `since march 2021`, `in the last 30 days`, `newest`."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.roles import Role
from purport.model.text import Text
from purport.understand.calendar import Days, holding, shifted
from purport.understand.comparators import Bound, Comparators, Relation
from purport.understand.intent import sells
from purport.understand.limits import Orders, has_field, is_title
from purport.understand.number import Numbers
from purport.understand.periods import Tense
from purport.understand.phrases import Phrases, listed_phrases, tabled_phrases
from purport.understand.recogniser import Context, Triggers
from purport.understand.stretches import Stretches

_FIRST_YEAR = 1800
_MOST_UNITS = 1000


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
        self._stretches = Stretches(lexicon)
        self.triggers = (
            Triggers(patterns=(r"[12]\d{3}$",)) | self._orders.triggers | self._units.triggers | self._cues.triggers
        )

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        if not has_field(context.profile, "date"):
            return
        yield from self._orders(text, context.profile)
        if context.profile.vocabulary.is_an_office and not sells(context.profile):
            return  # the reader of sentences knows which dates are meant, and when none is
        found = (
            *self._absolute(text, context),
            *self._from_today(text, context.now),
            *self._cued(text, context),
        )
        for reading in found:
            if not is_title(text, reading.first, reading.last, context.profile):
                yield reading

    def _periods(self, text: Text, last_year: int) -> Iterator[_Period]:
        for at, word in enumerate(text.words):
            if len(word) == 4 and word.isdecimal() and _FIRST_YEAR <= int(word) <= last_year:
                month = self._months.before(text.words, at)
                start = date(int(word), month.value if month else 1, 1)
                end = shifted(start, "month" if month else "year", 1)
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

    def _cued(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        """`added yesterday`, `released a few weeks ago`, but not `new summer dresses`."""
        for first, last, _ in self._cues.find(text.words):
            if last < len(text.words) and self._stretches.may_start(text.words[last]):
                stretch = next(self._stretches.find(text, last, len(text.words), context.now, Tense.PAST), None)
                is_a_time = (
                    stretch
                    and stretch.first == last
                    and (("month:" in stretch.symbols and stretch.opening) or not stretch.is_a_name)
                )
                if stretch and is_a_time and stretch.opening != "for":
                    yield Reading(first, stretch.last, stretch.limit(context.now, (Role.DATE,)))

    def _from_today(self, text: Text, now: datetime) -> Iterator[Reading[Meaning]]:
        for first, last, kind in self._relative.find(text.words):
            count = self._numbers.at(text, last)
            unit = self._units.at(text.words, count.last if count else last)
            if unit is None or (count and (kind == "current" or not 1 <= count.value <= _MOST_UNITS)):
                continue
            cue = self._cues.before(text.words, first)
            is_plural = self._units.at((text.words[unit.first][:-1],), 0)
            # `batteries that last 10 years`, `the last days of Pompeii`
            if kind == "previous" and not cue and (count or is_plural):
                continue
            label = text.typed(first, unit.last).lower()
            if count or kind == "recent":
                days = Days(shifted(now.date(), unit.value, -int(count.value if count else 1)), date.max)
            else:
                days = holding(now.date(), unit.value, -(kind == "previous"))
            limit = Limit("date", label, *days.midnights(now.tzinfo), high_included=False)
            evidence = Evidence.WORDING if cue or kind == "recent" else Evidence.GUESS
            yield Reading(cue.first if cue else first, unit.last, limit, evidence)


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
