"""Whether a catalogue came through OCR, and with which slips: both show in the spellings of its common words."""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from statistics import median

from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product
from purport.model.scans import Scans
from purport.understand.misreadings import slips_between
from purport.understand.near_words import NearWords

MOST_WORDS = 400_000
WINDOW = 10_000  # products; the words of a clean window are forgotten, so a clean catalogue takes no memory
# Of a long word, clean text has under one slip in a hundred, and text with 10% of its characters damaged about fifty.
DAMAGED = 0.04
_TESTED_WORDS = 25
_STUDIED_WORDS = 300
_LONG = 6
_RARER = 4  # a spelling that is not this much rarer is a word of its own
_PRIOR_CHANCES = 200
# As the standard tokenizer cuts: a stray point or apostrophe between two letters leaves them one word.
_WORD = re.compile(r"\w+(?:(?<=[^\W\d])[.':](?=[^\W\d])\w+)*")


class ScanAspect:
    def __init__(self, lexicon: Lexicon) -> None:
        self._products = 0
        self._words: Counter[str] = Counter()
        self._is_damaged = False

    def read(self, product: Product) -> None:
        return None

    def facts(self, found: None) -> Json:
        return {}

    def count(self, product: Product, found: None) -> None:
        if self._products and self._products % WINDOW == 0 and not self._has_damage():
            self._words.clear()
        self._products += 1
        words = set(_WORD.findall(" ".join([passage.text.raw for passage in product.passages]).lower()))
        self._words.update(words if len(self._words) < MOST_WORDS else filter(self._words.__contains__, words))

    def summary(self) -> Scans:
        if not self._has_damage():
            return Scans()
        seen: Counter[tuple[str, str]] = Counter()
        chances: Counter[str] = Counter()
        for word, spellings in self._misspelled(_STUDIED_WORDS, edits=2):
            for at in range(len(word)):
                chances.update(dict.fromkeys({word[at], word[at : at + 2]}, self._words[word]))
            for spelling in spellings:
                slip, *more = slips_between(word, spelling)
                seen[slip] += self._words[spelling] * (bool(slip[0]) and not more)
        slips = {f"{a}>{b}": count / (chances[a] + _PRIOR_CHANCES) for (a, b), count in seen.items() if count > 1}
        return Scans(dict(self._words), slips)

    def _has_damage(self) -> bool:
        if not self._is_damaged:
            count = self._words.__getitem__
            shares = [sum(map(count, others)) / count(word) for word, others in self._misspelled(_TESTED_WORDS, 1)]
            self._is_damaged = len(shares) > 2 and median(shares) >= DAMAGED
        return self._is_damaged

    def _misspelled(self, most: int, edits: int) -> Iterator[tuple[str, list[str]]]:
        """The commonest long words, each with the rare spellings near it that are not its inflections."""
        counts = self._words
        long = NearWords(word for word in counts if len(word) >= _LONG - edits)
        common = (word for word in counts if len(word) >= _LONG and word.isalpha() and counts[word] >= _RARER)
        for word in nlargest(most, common, key=counts.__getitem__):
            rare = (other for other in long.near(word, edits) if _RARER * counts[other] <= counts[word])
            yield word, [other for other in rare if not (other.startswith(word) or word.startswith(other))]
