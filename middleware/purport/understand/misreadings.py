"""The spellings that OCR may have left of a word, each with the chance that it stands for that word and no other."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from purport.model.scans import Scans
from purport.understand.tokens import stem

LONGEST_WORD = 30
MOST_RIVALS = 100
_SOURCE = 3  # products; a spelling that so many have may be what another was misread from
_COMMON = 10
_SHORT_SHARES = {1: 0.4, 2: 0.1, 3: 0.005}  # of the commonest word's count, by length
# The chance of a slip that the catalogue has not shown, for each character.
_ANY_SWAP = 0.002
_ANY_LOSS = 0.02  # also that of a word's being cut in two at some place
# How many products have a given spelling for no reason that is known here, for each word of the catalogue.
_NOISE, _NOISE_PER_CHARACTER = 0.001, 0.11
_LEAST_CHANCE = 0.03
_LIKELY = 0.4
# A least length, a number of edits, and the chance that such a word is meant where a one-off spelling holds it.
_INSIDE = ((3, 0, 0.1), (6, 1, 0.3), (4, 0, 0.3), (5, 0, 0.6))


class Spellings:
    """Words, searched by edit distance. Each edit changes a word's length and its set of characters by one at most."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = np.array(sorted(words, key=len), dtype=object)
        self._lengths = np.array([len(word) for word in self._words], dtype=np.int64)
        self._characters = np.array([_characters(word) for word in self._words], dtype=np.uint64)

    def near(self, word: str, edits: int) -> list[str]:
        start, end = self._lengths.searchsorted([len(word) - edits, len(word) + edits + 1])
        theirs, ours = self._characters[start:end], np.uint64(_characters(word))
        may_be = (np.bitwise_count(theirs & ~ours) <= edits) & (np.bitwise_count(ours & ~theirs) <= edits)
        return _near(word, self._words[start:end][may_be].tolist(), edits)

    def holding(self, word: str, edits: int) -> list[str]:
        """The longer words that have this one somewhere inside."""
        start = self._lengths.searchsorted(len(word) + 2)
        may_be = np.bitwise_count(np.uint64(_characters(word)) & ~self._characters[start:]) <= edits
        words = self._words[start:][may_be].tolist()
        if not edits:
            return [other for other in words if word in other]
        least = 99 * (1 - edits / len(word))
        found = process.extract(word, words, scorer=fuzz.partial_ratio, score_cutoff=least, limit=None)
        return [other for other, _, _ in found]


def _characters(word: str) -> int:
    return sum({1 << ord(character) % 37 for character in word})


def _near(word: str, words: Sequence[str], edits: int) -> list[str]:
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
        self._most = max(counts.values())
        sources = [word for word, count in counts.items() if count >= _SOURCE]
        self._sources = Spellings(sources)
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(sources, key=counts.__getitem__, reverse=True):
            self._by_stem[stem(word)].append(word)
        self._joined: defaultdict[str, list[str]] = defaultdict(list)
        for word in counts:
            for piece in self._pieces(word):
                self._joined[piece].append(word)
        self._spellings = Spellings(counts.keys() | self._joined.keys())
        self._chance_of_slip = lru_cache(maxsize=20_000)(self._slip)
        self.of = lru_cache(maxsize=2000)(self._of)

    def _pieces(self, word: str) -> Iterator[str]:
        """What is left of a word that ran into a much commoner one."""
        counts = self._counts
        least = max(_COMMON, 5 * counts[word])
        for cut in range(1, len(word)) if len(word) <= LONGEST_WORD else ():
            left, right = word[:cut], word[cut:]
            if left[-1].isdecimal() and right[0].isdecimal():
                continue
            for known, rest in ((left, right), (right, left)):
                # Damage leaves every short run of letters somewhere, so only the commonest count as words.
                is_known = counts.get(known, 0) >= (
                    least if len(known) > 3 else max(least, self._most * _SHORT_SHARES[len(known)])
                )
                if is_known and (len(rest) > 2 or rest.isdecimal()):
                    yield rest

    def _of(self, word: str) -> dict[str, float]:
        if len(word) > LONGEST_WORD:
            return {}
        counts, edits = self._counts, _edits(word)
        forms = {
            word,
            *(one for one in self._by_stem.get(stem(word), ())[:2] if 10 * counts[one] > counts.get(word, 0)),
        }
        others = (one for one in self._sources.near(word, min(edits + 1, 3)) if one not in forms)
        rivals = nlargest(MOST_RIVALS, others, key=counts.__getitem__)
        chances = dict(self._run_together(word, forms))
        for spelling, expected in self._expected(forms, edits).items():
            if (chance := self._share(spelling, expected, rivals)) >= _LEAST_CHANCE:
                chances[spelling] = max(chances.get(spelling, 0), chance)
                # Many words end or start alike by chance, so a piece must be the likelier reading.
                for whole in self._joined.get(spelling, ()) if len(spelling) > 3 and chance > _LIKELY else ():
                    chances[whole] = max(chances.get(whole, 0), chance * (counts[whole] <= _SOURCE))
        return {one: chance for one, chance in chances.items() if chance and one not in forms and self._is_apart(one)}

    def _run_together(self, word: str, forms: set[str]) -> Iterator[tuple[str, float]]:
        """Rare spellings that hold the word, the least likely first."""
        counts = self._counts
        for shortest, edits, chance in _INSIDE:
            if len(word) >= shortest:
                yield from ((one, chance) for one in self._spellings.holding(word, edits) if counts.get(one) == 1)
        rare = max(_SOURCE, counts.get(word, 0) / 10)
        joined = (whole for form in forms for whole in self._joined.get(form, ()) if counts[whole] <= rare)
        yield from ((whole, 1 if len(word) > 3 else _LIKELY) for whole in joined)

    def _is_apart(self, spelling: str) -> bool:
        """Whether products have it, and a stemmer does not make it a much commoner word, as it makes `balle` a ball."""
        commonest = self._by_stem.get(stem(spelling), (spelling,))[0]
        return spelling in self._counts and self._counts[commonest] <= _COMMON * self._counts[spelling]

    def _expected(self, forms: set[str], edits: int) -> dict[str, float]:
        """How many products should have each spelling by way of these words."""
        expected: defaultdict[str, float] = defaultdict(float)
        for form in sorted(forms):
            count = self._counts.get(form, 0) + 1
            for spelling in self._spellings.near(form, edits):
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
        noise: float = _NOISE * len(counts) * _NOISE_PER_CHARACTER ** len(spelling)
        if expected < _LEAST_CHANCE * (other + noise) or spelling.isdecimal():
            return 0
        sources = (rival for rival in _near(spelling, rivals, 1 + (len(spelling) > 3)) if counts[rival] > count)
        other = max(other, sum(counts[rival] * self._chance(rival, spelling) for rival in sources))
        return expected / (expected + other + noise)

    def _chance(self, word: str, spelling: str) -> float:
        return math.prod([self._chance_of_slip(*slip) for slip in slips_between(word, spelling)])

    def _slip(self, was: str, read: str) -> float:
        unseen: float = _ANY_SWAP ** max(len(was), len(read)) if read else _ANY_LOSS ** len(was)
        if len(was) == len(read) > 1:
            unseen = math.prod(map(self._chance_of_slip, was, read))
        return max(unseen, self._slips.get(f"{was}>{read}", 0))
