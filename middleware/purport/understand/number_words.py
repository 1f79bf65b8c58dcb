"""Spelled-out numbers: `two hundred and fifty`, `treinta y dos`, `quatre-vingt-dix`, `zweihundertfünfzig`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.understand.recogniser import Triggers
from purport.understand.tokens import fold

_MOST_WORDS = 24
_LONGEST_COMPOUND = 60


@dataclass(frozen=True, slots=True)
class Language:
    values: dict[str, float]
    links: frozenset[str]  # stand between the parts of a number
    articles: frozenset[str]  # mean one before a scale or a fraction, as in `a hundred`, and nothing alone
    scores: bool  # counts in twenties
    ones_first: bool  # five-and-twenty
    compound: re.Pattern[str] | None  # cuts a number that is written as one word

    def parts(self, word: str) -> list[str]:
        if word in self.values or self.compound is None or len(word) > _LONGEST_COMPOUND:
            return [word]
        parts = self.compound.findall(word)
        return parts if "".join(parts) == word else [word]

    def add(self, total: float, group: float, value: float) -> tuple[float, float] | None:
        """The thousands so far and the group below them after one more word; None where it cannot follow."""
        small = group % 100
        if value >= 1000:
            return (total + (group or 1) * value, 0) if total % (1000 * value) == 0 else None
        if value == 100 and group < 100:
            return total, (group or 1) * 100
        if value < 1:
            return total, group + value
        if self.scores and value == 20 and small == 4:
            return total, group + 76
        fits = (
            group == 0
            or (small == 0 and value < 100)
            or (small % 10 == 0 and small >= (10 if self.scores else 20) and value < 10)
            or (self.scores and small in (60, 80) and value < 20)
            or (self.ones_first and small < 10 and 20 <= value < 100)
        )
        return (total, group + value) if fits else None

    def read(self, words: Sequence[str], at: int) -> tuple[float, int] | None:
        found, total, group, linked = None, 0.0, 0.0, False
        before_link = None  # where `between two hundred and three hundred` has to be cut
        for index in range(at, min(at + _MOST_WORDS, len(words))):
            for part in self.parts(words[index]):
                if part not in self.values:
                    if part not in self.articles and (part not in self.links or not total + group):
                        return found
                    linked = linked or part != "-"
                    before_link = found if linked and total + group >= 100 else before_link
                    continue
                value = self.values[part]
                if found is None and index > at and 1 <= value < 12:
                    return None
                if value == 0:
                    return found or ((value, index + 1) if index == at else None)
                if value < 1 and group and not linked:  # `three quarters`, unlike `two and a half`
                    group, value = 0, group * value
                if (state := self.add(total, group, value)) is None:
                    return before_link or found
                (total, group), linked = state, False
                before_link = None if value >= 100 else before_link
            if part in self.values:
                found = total + group, index + 1
        return found


def _language(entry: Json, inventory: Json) -> Language:
    values = {fold(word): float(value) for word, value in (entry["values"] | inventory.get("numbers", {})).items()}
    links = frozenset(map(fold, entry["links"])) | {"-"}
    pieces = sorted(values.keys() | links, key=len, reverse=True)
    compound = re.compile("|".join(map(re.escape, pieces))) if entry.get("compounds") else None
    articles = frozenset(entry.get("articles", ()))
    return Language(values, links, articles, entry.get("scores", False), entry.get("ones_first", False), compound)


def whole_numbers(lexicon: Lexicon, name: str) -> Language:
    language = _language(lexicon["numbers"][name], lexicon["inventory"].get(name, {}))
    return replace(language, values={word: value for word, value in language.values.items() if value.is_integer()})


class NumberWords:
    def __init__(self, lexicon: Lexicon) -> None:
        entries = lexicon["numbers"].values()
        self._languages = [
            _language(entry, lexicon["inventory"].get(name, {})) for name, entry in lexicon["numbers"].items()
        ]
        self._first_words = {word for one in self._languages for word in one.values.keys() | one.articles}
        self.articles = {word for one in self._languages for word in one.articles}
        self._compound_starts = {word[:3] for one in self._languages if one.compound for word in one.values}
        self.scales = {fold(word): float(value) for entry in entries for word, value in entry["after_digits"].items()}
        stems = "|".join(sorted(word for one in self._languages if one.compound for word in one.values))
        self.triggers = Triggers(
            frozenset(self._first_words - self.articles).union(*(one.values for one in self._languages), self.scales),
            (f"(?:{stems}).*(?:{stems})$",),
        )

    def may_start(self, word: str) -> bool:
        return word in self._first_words or word[:3] in self._compound_starts

    def at(self, words: Sequence[str], at: int) -> tuple[float, int] | None:
        """The value of the longest number that starts at a word, and the place after it."""
        if not self.may_start(words[at]):
            return None
        found = [number for language in self._languages if (number := language.read(words, at))]
        return max(found, key=lambda number: number[1], default=None)
