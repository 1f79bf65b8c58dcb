"""The spellings that OCR may have left of a word, each with the chance that it stands for that word and no other."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from purport.model.scans import Scans
from purport.understand.tokens import stem

LONGEST_WORD = 30
MOST_RIVALS = 200
_SOURCE = 3  # products; a spelling that so many have may be what another was misread from
_COMMON = 10
# The chance of a slip that the catalogue has not shown, for each character.
_ANY_SWAP = 0.002
_ANY_LOSS = 0.02  # also that of a word's being cut in two at some place
_LEAST_CHANCE = 0.03


def near(word: str, words: Sequence[str], edits: int) -> list[str]:
    found = process.extract(word, words, scorer=Levenshtein.distance, score_cutoff=edits, limit=None)
    return [other for other, _, _ in found]


def slips_between(word: str, spelling: str) -> list[tuple[str, str]]:
    """Each stretch that differs, as it was and as it was read: `lamp` and `larnp` give `m` and `rn`."""
    slips, here, there = [], 0, 0
    for start, other_start, size in Levenshtein.editops(word, spelling).as_matching_blocks():
        if start > here or other_start > there:
            slips.append((word[here:start], spelling[there:other_start]))
        here, there = start + size, other_start + size
    return slips


def _edits(word: str) -> int:
    return 1 if len(word) < 4 else 2 if len(word) < 9 else 3


class Misreadings:
    """A noisy channel: a spelling is shared among the words that it may come from, by their counts and the slips."""

    def __init__(self, scans: Scans) -> None:
        counts = self._counts = scans.words
        self._slips = scans.slips
        self._sources = [word for word, count in counts.items() if count >= _SOURCE]
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(self._sources, key=counts.__getitem__, reverse=True):
            self._by_stem[stem(word)].append(word)
        self._joined: defaultdict[str, list[str]] = defaultdict(list)
        for word in counts:
            for piece in self._pieces(word):
                self._joined[piece].append(word)
        self._by_length: defaultdict[int, list[str]] = defaultdict(list)
        for word in counts.keys() | self._joined.keys():
            self._by_length[len(word)].append(word)
        self._chance_of_slip = lru_cache(maxsize=20_000)(self._slip)
        self.of = lru_cache(maxsize=2000)(self._of)

    def _pieces(self, word: str) -> Iterator[str]:
        """What is left of a word that ran into a much commoner one."""
        counts = self._counts
        least = max(_COMMON, 5 * counts[word])
        for cut in range(1, len(word)) if len(word) <= LONGEST_WORD else ():
            left, right = word[:cut], word[cut:]
            is_seam = left[-1].isdecimal() != right[0].isdecimal()
            for known, rest in ((left, right), (right, left)):
                if counts.get(known, 0) >= least and (min(cut, len(right)) > 1 or (is_seam and rest.isdecimal())):
                    yield rest

    def _of(self, word: str) -> dict[str, float]:
        if len(word) > LONGEST_WORD:
            return {}
        counts, edits = self._counts, _edits(word)
        forms = {
            word,
            *(one for one in self._by_stem.get(stem(word), ())[:2] if 10 * counts[one] > counts.get(word, 0)),
        }
        others = (one for one in near(word, self._sources, min(edits + 1, 3)) if one not in forms)
        rivals = nlargest(MOST_RIVALS, others, key=counts.__getitem__)
        chances = dict.fromkeys((joined for form in forms for joined in self._joined.get(form, ())), 1.0)
        if len(word) < 4:
            chances = dict.fromkeys(chances, 0.4)
        for spelling, expected in self._expected(forms, edits).items():
            if (chance := self._share(spelling, expected, rivals)) >= _LEAST_CHANCE:
                wholes = self._joined.get(spelling, ()) if len(spelling) > 3 else ()
                for one in (spelling, *wholes):
                    chances[one] = max(chances.get(one, 0), chance)
        return {
            spelling: chance for spelling, chance in chances.items() if spelling in counts and spelling not in forms
        }

    def _expected(self, forms: set[str], edits: int) -> dict[str, float]:
        """How many products should have each spelling by way of these words."""
        expected: defaultdict[str, float] = defaultdict(float)
        for form in sorted(forms):
            count = self._counts.get(form, 0) + 1
            for length in range(max(1, len(form) - edits), len(form) + edits + 1):
                for spelling in near(form, self._by_length.get(length, ()), edits):
                    expected[spelling] += count * self._chance(form, spelling)
            for cut in range(3, len(form)):
                expected[form[:cut]] += count * _ANY_LOSS
                expected[form[-cut:]] += count * _ANY_LOSS
        return expected

    def _share(self, spelling: str, expected: float, rivals: list[str]) -> float:
        counts = self._counts
        count = counts.get(spelling, 0)
        # What the word cannot account for, and the chance that anything at all was read so.
        other = max(count - 2 * expected - 2, 0)
        noise: float = 30 * 0.08 ** len(spelling)
        if expected < _LEAST_CHANCE * (other + noise):
            return 0
        sources = (rival for rival in near(spelling, rivals, 1 + (len(spelling) > 4)) if counts[rival] > count)
        other = max(other, sum(counts[rival] * self._chance(rival, spelling) for rival in sources))
        return expected / (expected + other + noise)

    def _chance(self, word: str, spelling: str) -> float:
        return math.prod([self._chance_of_slip(*slip) for slip in slips_between(word, spelling)])

    def _slip(self, was: str, read: str) -> float:
        unseen: float = _ANY_SWAP ** max(len(was), len(read)) if read else _ANY_LOSS ** len(was)
        if len(was) == len(read) > 1:
            unseen = math.prod(map(self._chance_of_slip, was, read))
        return max(unseen, self._slips.get(f"{was}>{read}", 0))
