"""The spellings that OCR may have left of a word, each with the chance that it stands for that word and no other."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import starmap

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from purport.model.scans import Scans
from purport.understand.near_words import NearWords
from purport.understand.tokens import stem

LONGEST_WORD = 30
MOST_RIVALS = 100
_SOURCE = 3  # products; a spelling that so many have may be what another was misread from
_COMMON = 10
_SHORT_SHARES = {1: 0.4, 2: 0.1, 3: 0.005}  # of the commonest word's count, by length
# The chance of a slip that the catalogue has not shown, for each character.
_ANY_SWAP = 0.002
_TWO_SLIPS = 0.00005  # any two, taken together
_ANY_LOSS = 0.02  # also that of a word's being cut in two at some place
# How many products have a given spelling for no reason that is known here, for each word of the catalogue.
_NOISE, _NOISE_PER_CHARACTER = 0.001, 0.11
_LEAST_CHANCE = 0.03
_LIKELY = 0.4
# The chance that a word is meant where a one-off spelling holds it: by its length, and for a long one with a slip.
_INSIDE, _INSIDE_LONG, _INSIDE_WITH_SLIP = {3: 0.1, 4: 0.3}, 0.6, 0.3
_LONG = 6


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
        self._sources = NearWords(sources)
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(sources, key=counts.__getitem__, reverse=True):
            self._by_stem[stem(word)].append(word)
        self._joined: defaultdict[str, list[str]] = defaultdict(list)
        for word in counts:
            for piece in self._pieces(word):
                self._joined[piece].append(word)
        self._spellings = NearWords(counts.keys() | self._joined.keys())
        self._chance_of_slip = lru_cache(maxsize=20_000)(self._slip)
        self.of = lru_cache(maxsize=2000)(self._of)

    def commonest(self, words: list[str]) -> list[str]:
        """The spellings of these words, by how many products have one of the words so."""
        products = {one: chance * self._counts[one] for word in words for one, chance in self.of(word).items()}
        return sorted(products, key=products.__getitem__, reverse=True)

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
        for spelling, chance in self._shares(self._expected(forms, edits), rivals):
            if chance >= _LEAST_CHANCE:
                chances[spelling] = max(chances.get(spelling, 0), chance)
                # Many words end or start alike by chance, so a piece must be the likelier reading.
                for whole in self._joined.get(spelling, ()) if len(spelling) > 3 and chance > _LIKELY else ():
                    chances[whole] = max(chances.get(whole, 0), chance * (counts[whole] <= _SOURCE))
        return {one: chance for one, chance in chances.items() if chance and one not in forms and self._is_apart(one)}

    def _run_together(self, word: str, forms: set[str]) -> Iterator[tuple[str, float]]:
        """Rare spellings that hold the word, the least likely first."""
        counts = self._counts
        for one in self._spellings.holding(word, len(word) >= _LONG) if len(word) > 2 else ():
            if counts.get(one) == 1:
                yield one, _INSIDE.get(len(word), _INSIDE_LONG) if word in one else _INSIDE_WITH_SLIP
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

    def _shares(self, expected: dict[str, float], rivals: list[str]) -> Iterator[tuple[str, float]]:
        """For each spelling, what is expected of the word as a share of all that may explain it."""
        counts = self._counts
        spellings = [one for one in expected if not one.isdecimal()]
        ours = np.array([expected[one] for one in spellings])
        seen = np.array([counts.get(one, 0) for one in spellings])
        lengths = np.array([len(one) for one in spellings])
        # What the word cannot account for, and the chance that anything at all was read so.
        unexplained = np.maximum(seen - 2 * ours - 2, 0)
        noise = _NOISE * len(counts) * _NOISE_PER_CHARACTER**lengths
        distances = process.cdist(spellings, rivals, scorer=Levenshtein.distance, score_cutoff=2)
        sizes = np.array([counts[rival] for rival in rivals])
        may_be = (sizes > seen[:, None]) & (ours >= _LEAST_CHANCE * (unexplained + noise))[:, None]
        theirs = (may_be & (distances == 2)) @ sizes * _TWO_SLIPS * (lengths > 3)
        for row, column in np.argwhere(may_be & (distances == 1)).tolist():
            theirs[row] += counts[rivals[column]] * self._chance(rivals[column], spellings[row])
        return zip(spellings, (ours / (ours + np.maximum(unexplained, theirs) + noise)).tolist(), strict=True)

    def _chance(self, word: str, spelling: str) -> float:
        return math.prod(starmap(self._chance_of_slip, slips_between(word, spelling)))

    def _slip(self, was: str, read: str) -> float:
        unseen: float = _ANY_SWAP ** max(len(was), len(read)) if read else _ANY_LOSS ** len(was)
        if len(was) == len(read) > 1:
            unseen = math.prod(map(self._chance_of_slip, was, read))
        return max(unseen, self._slips.get(f"{was}>{read}", 0))
