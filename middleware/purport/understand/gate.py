"""Chooses the recognisers that a text can concern. Most texts are a few plain words, and concern almost none."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from purport.understand.memo import Memo
from purport.understand.recogniser import Recogniser

Named = tuple[str, Recogniser]


class Gate:
    """A set of recognisers is an integer, with a bit for each."""

    def __init__(self, recognisers: dict[str, Recogniser]) -> None:
        self._all = [(name, recognise.__call__) for name, recognise in recognisers.items()]
        self._always = self._lone = 0
        self._by_word: defaultdict[str, int] = defaultdict(int)
        by_pattern: defaultdict[str, int] = defaultdict(int)
        for place, recogniser in enumerate(recognisers.values()):
            if (triggers := getattr(recogniser, "triggers", None)) is None:
                self._always |= 1 << place
                continue
            self._lone |= triggers.lone_word << place
            for word in triggers.words:
                self._by_word[word] |= 1 << place
            for pattern in triggers.patterns:
                by_pattern[pattern] |= 1 << place
        self._patterns = [(re.compile(pattern).match, bits) for pattern, bits in by_pattern.items()]
        self._matches_any = re.compile("|".join(f"(?:{pattern})" for pattern in by_pattern)).match
        self._of_word = Memo(self._woken_by_word, 30_000)
        self._members = lru_cache(maxsize=5_000)(self._listed)

    def woken_by(self, words: Sequence[str]) -> tuple[Named, ...]:
        bits, of_word = self._always | (self._lone if len(words) == 1 else 0), self._of_word
        for word in words:
            bits |= of_word[word]
        return self._members(bits)

    def _woken_by_word(self, word: str) -> int:
        bits = self._by_word.get(word, 0)
        if self._matches_any(word):
            for matches, theirs in self._patterns:
                bits |= theirs if matches(word) else 0
        return bits

    def _listed(self, bits: int) -> tuple[Named, ...]:
        return tuple(named for place, named in enumerate(self._all) if bits >> place & 1)
