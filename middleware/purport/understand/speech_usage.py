"""What a catalogue's titles say for one spelling of some tokens, against another."""

from collections.abc import Sequence
from itertools import pairwise

from purport.model.profile import Profile
from purport.model.text import Shape, Text
from purport.understand.tokens import stem, tokenize


class Usage:
    def __init__(self, text: Text, profile: Profile) -> None:
        self.text = text
        self.profile = profile
        self._vocabulary = profile.vocabulary

    def titles(self, *words: str) -> int:
        """At most so many titles have these words in a row."""
        stems = [stem(word) for word in words]
        if len(stems) == 1:
            return self._vocabulary.title_stems.get(stems[0], 0)
        return min(
            (self._vocabulary.title_pairs.get(f"{left} {right}", 0) for left, right in pairwise(stems)), default=0
        )

    def word(self, at: int, step: int) -> str:
        """The token at a place, or the next one that way if it is a hyphen."""
        words = self.text.words
        at += step * (0 <= at < len(words) and words[at] == "-")
        return words[at] if 0 <= at < len(words) else ""

    def as_said(self, first: int, last: int) -> int:
        """How many titles have the tokens beside one of their neighbours."""
        return self._in_place(_unmarked(self.text, first, last), first, last)

    def as_written(self, spelling: str, first: int, last: int) -> int:
        text = tokenize(spelling)
        return self._in_place(_unmarked(text, 0, len(text.tokens)), first, last)

    def _in_place(self, words: Sequence[str], first: int, last: int) -> int:
        if last - first == len(self.text.words):
            return self.titles(*words)
        return self.titles(self.word(first - 1, -1), *words) + self.titles(*words, self.word(last, 1))


def _unmarked(text: Text, first: int, last: int) -> list[str]:
    return [token.text for token in text.tokens[first:last] if token.shape is not Shape.MARK]
