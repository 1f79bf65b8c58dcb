"""What a recogniser is given, and what it gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from purport.model.profile import Profile
from purport.model.reading import Meaning, Reading
from purport.model.settings import Settings
from purport.model.text import Text
from purport.understand.parser import Parse


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = field(default_factory=Profile)
    settings: Settings = field(default_factory=Settings)
    now: datetime = field(default_factory=lambda: datetime.now(UTC))  # in the caller's zone
    user: str | None = None  # who `I` and `my` are
    parse: Parse | None = None
    strangers: frozenset[str] = frozenset()  # words of names that only items hidden from the caller list


@dataclass(frozen=True, slots=True)
class Triggers:
    """Tokens of which a text must hold one for a recogniser to find anything in it."""

    words: frozenset[str] = frozenset()
    patterns: tuple[str, ...] = ()  # regular expressions that match at the start of a token's text
    lone_word: bool = False  # any text of one token will do too

    @staticmethod
    def of_phrases(phrases: Iterable[Sequence[str]]) -> "Triggers":
        """A word of each phrase: one that is a trigger already, or else its longest, which is likely to be rare."""
        chosen: set[str] = set()
        for words in sorted(phrases, key=len):
            if chosen.isdisjoint(words):
                chosen.add(max(words, key=len))
        return Triggers(frozenset(chosen))

    def __or__(self, other: "Triggers") -> "Triggers":
        return Triggers(self.words | other.words, self.patterns + other.patterns, self.lone_word or other.lone_word)


DIGITS = Triggers(patterns=(r"\d",))


class Recogniser(Protocol):
    """Built once from the lexicon. It proposes readings, which may overlap; the resolver chooses.

    One that has an attribute `triggers` is called only for texts that hold one of them.
    """

    def __call__(self, text: Text, context: Context) -> Iterable[Reading[Meaning]]: ...
