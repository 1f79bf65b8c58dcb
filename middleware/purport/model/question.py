"""What a question asks for."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple


class Expected(StrEnum):
    PERSON = "person"  # or an organisation
    PLACE = "place"
    DATE = "date"
    AMOUNT = "amount"  # of money
    QUANTITY = "quantity"
    COLOUR = "colour"
    REASON = "reason"
    HOW_TO = "how-to"


class Verb(NamedTuple):
    at: int  # its token
    forms: tuple[str, ...]  # itself first, then its irregular forms and verbs that mean the same
    doers: tuple[str, ...] = ()  # those of the forms that are nouns for who does it, such as `founder`


class Voices(NamedTuple):
    """Phrases in which `{x}` has one part in `{verb}`."""

    always: tuple[str, ...]
    with_stop_words: tuple[str, ...]  # these say something else once stop words are dropped


class Relation(NamedTuple):
    """One party to the verb is named, and the other is asked for."""

    known: tuple[str, ...]  # the words that name it
    asks_doer: bool  # true of `who acquired X`, false of `who did X acquire`
    right: Voices  # how a text that answers puts it
    wrong: Voices


@dataclass(frozen=True, slots=True)
class Question:
    kind: ClassVar[str] = "question"
    expects: Expected
    nouns: tuple[str, ...] = ()  # what texts and fields call the answer, such as `width`
    measures: tuple[str, ...] = ()  # the dimensions that a quantity may have
    axis: str | None = None
    counted: str | None = None  # the `people` of `how many people`
    field: str | None = None  # the role of a field that may hold the answer
    cues: tuple[str, ...] = ()  # words that stand near such an answer
    shape: str | None = None  # a pattern for a word that such an answer holds
    verb: Verb | None = None
    relation: Relation | None = None

    def __str__(self) -> str:
        detail = self.counted or (self.nouns[0] if self.measures and self.nouns else None)
        return f"answer: {self.expects}" + (f" ({detail})" if detail else "")
