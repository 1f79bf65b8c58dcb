"""Finds periods in a text, with the words that bound them: `since Monday`, `between March and May`."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from itertools import accumulate
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.roles import Role
from purport.model.text import Text
from purport.understand.calendar import DAY, Days
from purport.understand.number import Numbers
from purport.understand.patterns import expanded, expanded_table
from purport.understand.periods import Clock, Period, Tense, period_at
from purport.understand.phrases import Match, Phrases

_OPENING = re.compile(
    r"(?:(?:from|for|in) (?=before|after|between|around|beyond|within|in |on ))?"
    r"(?:(?P<word>in|on|for|from|of|within|around|between|since|before|after|until|beyond) )?"
    r"(?P<roughly>around |roughly )?"
)
_SECOND_END = re.compile(r"(?:and|to|until|or) (?:in |on )?")
_OPEN_END = re.compile(r"(onwards|backwards) ")
_AGE = re.compile(r"beyond (?:\d+|a|few|couple) (?:day|week|month|year) (?!ago)")
_AROUND = 4  # days either way
_MONTH_FIRST = ("America/", "US/", "Pacific/Honolulu")


class Stretch(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    days: Days
    opening: str  # the symbol of the word that leads into it, if any
    symbols: str
    is_a_name: bool

    def limit(self, now: datetime, roles: tuple[Role, ...]) -> Limit:
        label = f"{'date' if roles[1:] else roles[0]}: {self.days}"
        return Limit("date", label, *self.days.midnights(now.tzinfo), high_included=False, dates=roles)


class Stretches:
    def __init__(self, lexicon: Lexicon) -> None:
        self._numbers = Numbers(lexicon)
        entries = list(expanded_table(lexicon, "times", "symbols"))
        for language, entry in lexicon["times"].items():
            months = enumerate(lexicon["dates"][language]["months"], 1)
            entries += [(name, f"month:{month}") for month, names in months for name in names.split()]
            ordinals = enumerate(expanded(entry["ordinals"]), 1)
            entries += [(word.replace(" ", link), f"{day} th") for day, word in ordinals for link in " -"]
        self._symbols = Phrases(entries)

    def is_a_count(self, word: str) -> bool:
        return (word.isdigit() and len(word) < 3) or self._numbers.may_start(word)

    def may_start(self, word: str) -> bool:
        return word in self._symbols.starts or self.is_a_count(word)

    def find(self, text: Text, first: int, last: int, now: datetime, tense: Tense) -> Iterator[Stretch]:
        """Left to right among some tokens, none overlapping another."""
        symbols = list(self._symbols_in(text, first, last))
        line = "".join(f"{symbol.value} " for symbol in symbols)
        places = list(accumulate((len(symbol.value) + 1 for symbol in symbols), initial=0))
        ends = {place: symbol.last for place, symbol in zip(places[1:], symbols, strict=True)}
        clock, reached = Clock(now.date(), tense, str(now.tzinfo).startswith(_MONTH_FIRST)), 0
        for symbol, at in zip(symbols, places, strict=False):
            if at >= reached and symbol.value != "?" and (found := _bounded(line, at, clock)) and found[0].end in ends:
                (reached, days, is_a_name), opening = found
                yield Stretch(symbol.first, ends[reached], days, opening, line[at:reached], is_a_name)

    def _symbols_in(self, text: Text, at: int, last: int) -> Iterator[Match[str]]:
        while at < last:
            word, symbol = text.words[at], self._symbols.at(text.words[:last], at)
            if word.count(".") == 2:
                symbol = Match(at, at + 1, word.replace(".", " slash "))
            elif not symbol and word.isalpha() and (number := self._numbers.at(text, at)) and number.value % 1 == 0:
                symbol = Match(at, number.last, str(int(number.value)))
            symbol = symbol or Match(at, at + 1, word if word.isascii() and word.isdigit() else "?")
            if word != ",":
                yield symbol
            at = symbol.last


def _bounded(line: str, at: int, clock: Clock) -> tuple[Period, str] | None:
    if (age := _AGE.match(line, at)) and (aged := _bounded(f"{age[0]}ago ", 0, clock)):  # `older than a year`
        return aged[0]._replace(end=age.end()), aged[1]
    opening = _OPENING.match(line, at)
    assert opening is not None
    if opening["word"] == "since":
        clock = clock._replace(tense=Tense.PAST)
    starts = dict.fromkeys((at, opening.end("word") + 1, opening.end()) if opening["word"] else (at,))
    periods = [(period, start) for start in starts if (period := period_at(line, start, clock))]
    if not periods:
        return None
    period, start = max(periods, key=lambda pair: pair[0].end)
    word = (opening["word"] or "") if start > at or opening["word"] in ("in", "within") else ""
    if (link := _SECOND_END.match(line, period.end)) and (other := _second_end(line, link.end(), period.days, clock)):
        days = Days(min(*period.days, *other.days), max(*period.days, *other.days))
        return Period(other.end, days, period.is_a_name and other.is_a_name), word
    if link := _OPEN_END.match(line, period.end):
        word, period = "since" if link[1] == "onwards" else "until", period._replace(end=link.end())
    is_rough = start == opening.end() > at and bool(word == "around" or opening["roughly"])
    return period._replace(days=_related(period.days, "around" if is_rough else word)), word


def _related(days: Days, word: str) -> Days:
    if days.first == date.min or days.last == date.max:
        return days
    return {
        "since": Days(days.first, date.max),
        "after": Days(days.last + DAY, date.max),
        "before": Days(date.min, days.first - DAY),
        "beyond": Days(date.min, days.part(0.5, 1).first),
        "until": Days(date.min, days.last),
        "around": days.widened(_AROUND if days.last > days.first else 2),
    }.get(word, days)


def _second_end(line: str, at: int, first: Days, clock: Clock) -> Period | None:
    """`from Monday to Friday` ends on the Friday after that Monday."""
    period = period_at(line, at, clock)
    comes_round = line.startswith(("weekday:", "month:"), at)
    if period and comes_round and period.days.last < first.first:
        return period_at(line, at, Clock(first.first, Tense.FUTURE))
    return period
