"""Many words, searched by edit distance."""

from collections.abc import Iterable

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein


class NearWords:
    """Each edit changes a word's length and its set of characters by one at most, which rules out most words."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = np.array(sorted(sorted(words), key=len), dtype=object)
        self._lengths = np.array([len(word) for word in self._words], dtype=np.int64)
        self._characters = np.array([_characters(word) for word in self._words], dtype=np.uint64)

    def near(self, word: str, edits: int) -> list[str]:
        start, end = self._lengths.searchsorted([len(word) - edits, len(word) + edits + 1])
        ours = np.uint64(_characters(word))
        places = start + np.flatnonzero(np.bitwise_count(ours & ~self._characters[start:end]) <= edits)
        words = self._words[places[np.bitwise_count(self._characters[places] & ~ours) <= edits]].tolist()
        found = process.extract(word, words, scorer=Levenshtein.distance, score_cutoff=edits, limit=None)
        return [other for other, _, _ in found]

    def holding(self, word: str, may_slip: bool) -> list[str]:
        """The longer words that have this one somewhere inside, perhaps with one edit."""
        start = self._lengths.searchsorted(len(word) + 2)
        may_be = np.bitwise_count(np.uint64(_characters(word)) & ~self._characters[start:]) <= may_slip
        words = self._words[start:][may_be].tolist()
        if not may_slip:
            return [other for other in words if word in other]
        left, right = word[: len(word) // 2], word[len(word) // 2 :]  # one edit leaves one of them whole
        words = [other for other in words if left in other or right in other]
        least = 99 * (1 - 1 / len(word))
        found = process.extract(word, words, scorer=fuzz.partial_ratio, score_cutoff=least, limit=None)
        return [other for other, _, _ in found]


def _characters(word: str) -> int:
    return sum({1 << ord(character) % 37 for character in word})
