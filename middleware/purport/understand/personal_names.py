"""Where a person's name starts and ends, whether or not the index lists it and however it is capitalised."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.sentence import ME
from purport.model.text import Shape
from purport.understand.draft import MARK, POSSESSIVE, WORD, Draft, Tagger
from purport.understand.patterns import expanded_list
from purport.understand.tokens import phrase

_MOST_WORDS = 4
_MAY_BE_A_NAME = frozenset({WORD, "will"})


class Likeness(IntEnum):
    NONE = 0
    UNUSUAL = 1  # no everyday word, or one with a capital
    NAME = 2


class Slot(Enum):
    """How sure a sentence is that a person comes next."""

    PERSON = auto()  # `sent by`
    LISTED = auto()  # `with Tom and`, `I sent`
    LIKELY = auto()  # `photos from`
    OPEN = auto()  # `a document with`


class Who(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    name: str


class PersonalNames:
    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        def spaced(key: str) -> frozenset[str]:
            return frozenset(word for entry in lexicon["people"].values() for word in entry[key].split())

        self._given, self._given_or_word, self._common = spaced("given"), spaced("given_or_word"), spaced("common")
        self._places = spaced("places")
        self._endings = tuple(spaced("endings"))
        self._titles = expanded_list(lexicon, "people", "titles")
        self._particles = expanded_list(lexicon, "people", "particles")
        self._verbs = tagger.verbs

    def likeness(self, draft: Draft, at: int) -> Likeness:
        """Of the word at a place, as the first of a name."""
        if (
            draft.tag(at) not in _MAY_BE_A_NAME
            or draft.text.tokens[at].shape is not Shape.WORD
            or draft.is_inside_a_word(at)
        ):
            return Likeness.NONE
        word, has_capital = draft.words[at], at > 0 and draft.is_capitalised(at)
        if word in self._given or word in self._titles or "@" in draft.words[at : _word_end(draft, at)]:
            return Likeness.NAME
        if word in self._given_or_word:
            return Likeness.NAME if has_capital or draft.words[at + 1 : at + 2] == ("'",) else Likeness.UNUSUAL
        if word in self._places and not draft.as_a_person(word):
            return Likeness.NONE
        if self._is_everyday(draft, at):
            return Likeness.UNUSUAL if has_capital and word not in self._common else Likeness.NONE
        return Likeness.NAME if draft.as_a_person(word) else Likeness.UNUSUAL

    def in_slot(self, draft: Draft, at: int, slot: Slot) -> Who | None:
        if draft.tag(at) == "me":
            return Who(at, at + 1, ME) if draft.tag(at - 1) in ("and", "or") or not draft.is_a(at, "subjects") else None
        likeness = self.likeness(draft, at)
        last = self.end(draft, at) if likeness else at
        if not likeness or draft.tag(last) == POSSESSIVE:
            return None
        is_taken = likeness is Likeness.NAME or slot is Slot.PERSON or _fits(draft, at, last, slot)
        return self.who(draft, at, last) if is_taken else None

    def is_a_title(self, draft: Draft, at: int) -> bool:
        return draft.words[at] in self._titles and draft.tag(draft.after(at, frozenset({MARK}))) == WORD

    def is_vouched_for(self, draft: Draft, name: str) -> bool:
        word = phrase(name).partition(" ")[0]
        return word not in self._given and draft.as_a_person(word) > 0

    def end(self, draft: Draft, first: int, verb: int | None = None) -> int:
        at = _word_end(draft, first)
        at += draft.words[first] in self._titles and draft.words[at : at + 1] == (".",)
        for _ in range(_MOST_WORDS - 1):
            is_led_in = draft.words[first] in self._titles and at <= first + 2
            if at == verb or draft.tag(at) != WORD or not (is_led_in or self._goes_on(draft, first, at)):
                break
            at = _word_end(draft, at)
        return at

    def who(self, draft: Draft, first: int, last: int) -> Who:
        """Its name is without a title, which indexes leave out."""
        start = first
        if draft.words[first] in self._titles and last > first + 1:
            start += 1 + (draft.words[first + 1] == "." and last > first + 2)
        return Who(first, last, draft.text.typed(start, last))

    def _goes_on(self, draft: Draft, first: int, at: int) -> bool:
        word = draft.words[at]
        if draft.as_a_person(f"{draft.words[at - 1]} {word}"):
            return True
        if (
            not word.isalpha()
            or draft.is_acronym(at)
            or self._verbs.at(draft.words, at)
            or "@" in draft.words[first:at]
        ):
            return False
        if word in self._particles and _word_end(draft, at) == at + 1:
            return draft.tag(at + 1) == WORD
        if draft.is_capitalised(first) and (first > 0 or draft.is_capitalised(at)):
            return draft.is_capitalised(at) and word not in self._common
        is_a_lone_word = draft.tag(_word_end(draft, at)) != WORD or self._verbs.at(draft.words, at + 1) is not None
        return not self._is_everyday(draft, at) and (is_a_lone_word or word in self._given or at == first + 1)

    def _is_everyday(self, draft: Draft, at: int) -> bool:
        token, vocabulary = draft.text.tokens[at], draft.context.profile.vocabulary
        word = token.text
        if word in self._given:
            return False
        if (
            word in self._common
            or word in self._places
            or word.removesuffix("s") in self._common
            or token.stem in self._common
        ):
            return True
        if as_a_person := draft.as_a_person(word):
            return vocabulary.title_stems.get(token.stem, 0) > as_a_person
        if vocabulary.words.get(word, 0) > vocabulary.people.get(word, 0):
            return True
        return (len(word) > 5 and word.removesuffix("s").endswith(self._endings)) or word in self._verbs.starts


def _fits(draft: Draft, first: int, last: int, slot: Slot) -> bool:
    """Whether an unusual word is a name. The parser, where there is one, knows more places, things and people."""
    if draft.is_acronym(first) or draft.tag(last) == WORD:
        return False
    if slot is Slot.LISTED:
        return True
    token = draft.parsed(first)
    return not token.is_a_place if slot is Slot.LIKELY else token.is_a_person


def _word_end(draft: Draft, at: int) -> int:
    """`Hyun-woo`, `O'Brien` and `ann.lee@example.com` are one word each."""
    tokens, end = draft.text.tokens, at + 1
    while end < len(tokens) and tokens[end].glued and draft.tag(end) != POSSESSIVE:
        is_a_link = tokens[end].text in "-'.@_" and end + 1 < len(tokens) and tokens[end + 1].glued
        if tokens[end].shape is Shape.MARK and not is_a_link:
            break
        end += 1
    return end
