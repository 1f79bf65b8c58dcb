"""Dates, reasons, instructions and places in a passage, told by the words that they are written with."""

import re
from collections.abc import Iterator

from purport.model.lexicon import Lexicon
from purport.model.question import Question
from purport.model.text import Text
from purport.results.mention import Mention, mention_at
from purport.results.passages import Passage
from purport.understand.phrases import listed_phrases, listed_words

WEAK = 0.6  # the fit of a wording that often means something else
_CLAUSE_ENDS = frozenset(",;:")


def _patterns(lexicon: Lexicon, key: str) -> re.Pattern[str]:
    """Each `{name}` in a pattern stands for any word of the list with that name."""

    def filled(pattern: str, lists: dict[str, list[str]]) -> str:
        return re.sub(r"\{([a-z_]+)}", lambda name: f"(?:{'|'.join(lists[name[1]])})", pattern)

    patterns = [filled(pattern, entry) for entry in lexicon["answers"].values() for pattern in entry[key]]
    return re.compile(rf"(?<![\w$£€.,/-])(?:{'|'.join(patterns)})(?![\w%]|[.,]\d)")


class Wordings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._dates, self._times, self._spots = (_patterns(lexicon, key) for key in ("dates", "times", "spots"))
        self._reasons = listed_phrases(lexicon, "answers", "reasons", "weak_reasons")
        self._results = listed_phrases(lexicon, "answers", "results")
        self._means = listed_phrases(lexicon, "answers", "means")
        self._orders = listed_words(lexicon, "answers", "imperatives")
        self._openers = listed_words(lexicon, "answers", "step_openers")
        self._purposes = listed_words(lexicon, "answers", "purposes")

    def dates(self, text: Text, question: Question) -> Iterator[Mention]:
        for pattern, fit in ((self._dates, WEAK if question.measures else 1), (self._times, 1)):
            yield from (mention_at(text, *found.span(), fit) for found in pattern.finditer(text.raw))

    def spots(self, text: Text) -> Iterator[Mention]:
        """Places that have no name, such as `room 12`."""
        return (mention_at(text, *found.span()) for found in self._spots.finditer(text.raw))

    def reasons(self, text: Text) -> Iterator[Mention]:
        end = _end(text)
        for first, last, key in self._reasons.find(text.words):
            comma = next((at for at in range(last, end) if text.words[at] in _CLAUSE_ENDS), end)
            is_weak = key == "weak_reasons"
            # `since 2019` and `as a guest` give no reason.
            if last + is_weak < end and not (is_weak and text.words[last][0].isdecimal()):
                yield Mention(first, end if first else comma, WEAK if is_weak else 1)
        yield from (Mention(0, first, WEAK) for first, _, _ in self._results.find(text.words) if first)

    def instructions(self, passage: Passage) -> Iterator[Mention]:
        text, end = passage.text, _end(passage.text)
        comma = text.words.index(",") + 1 if "," in text.words else end
        if passage.is_title:
            return
        if text.words[0] in self._purposes and comma < end:
            yield Mention(comma, end)
        elif self.is_a_step(text):
            yield Mention(0, end, 1 if text.words[0].isdecimal() else WEAK)
        yield from (Mention(first, end) for first, last, _ in self._means.find(text.words) if last < end)

    def is_a_step(self, text: Text) -> bool:
        """A lone word, such as the category `email`, is none."""
        words = text.words
        return len(words) > 1 and (words[0] in self._orders or words[0] in self._openers or _is_numbered(words))


def _is_numbered(words: tuple[str, ...]) -> bool:
    return words[0].isdecimal() and words[1:2] in ((".",), (")",))


def _end(text: Text) -> int:
    return len(text.words) - (text.words[-1] in (".", "!"))
