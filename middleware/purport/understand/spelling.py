"""Corrections, splits and joins, drawn from the catalogue's own words."""

import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from string import ascii_lowercase
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from purport.model.vocabulary import Vocabulary
from purport.understand.tokens import stem

# Only the commonest words are offered as corrections, so that a larger catalogue takes no longer.
MOST_CANDIDATES = 40_000
LONGEST_WORD = 30
SHORTEST_ROOT = 4
MOST_RELATIVES = 3
# A word that this many products have is taken to be spelled right.
SETTLED_COUNT = 12
# In natural-log units, against how common a candidate is and how well it fits its neighbours.
EDIT_COST = 4.0
CONTEXT_GAIN = 2.5
# A word that the catalogue has is only corrected to something this much likelier.
KNOWN_WORD_MARGIN = 3.0

_SOUNDS = {"ph": "f", "ck": "k", "ce": "s", "ci": "s", "cy": "s", "c": "k", "q": "k", "z": "s", "x": "ks"}
_SOUND = re.compile("|".join(_SOUNDS))
_SILENT = re.compile(r"(?<=.)[aeiouyh]")
_DOUBLED = re.compile(r"(.)\1+")


class Correction(NamedTuple):
    words: str
    likelihood: float


def _sound(word: str) -> str:
    """The consonants that a word is heard by: `vynal` and `vinyl` are both `vnl`."""
    return _DOUBLED.sub(r"\1", _SILENT.sub("", _SOUND.sub(lambda match: _SOUNDS[match[0]], word)))


def _allowed_edits(word: str) -> float:
    return 0.75 if len(word) < 4 else 1 if len(word) < 5 else 1.5 if len(word) < 6 else 2 if len(word) < 10 else 2.5


def _edits(typed: str, word: str) -> float:
    """Edit distance, less for the slips that people make most: a wrong vowel, a letter left out, two swapped."""
    distance = OSA.distance(typed, word)
    if _sound(typed) == _sound(word):
        return 0.6 * distance
    if len(word) - len(typed) == distance or sorted(typed) == sorted(word):
        return 0.8 * distance
    return distance + (0.25 if typed[0] != word[0] else 0)


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        counts = vocabulary.words
        for word in nlargest(MOST_CANDIDATES, filter(str.isalpha, counts), key=counts.__getitem__):
            if len(word) > 2:
                self._by_initial[word[0]].append(word)
                self._by_sound[_sound(word)].append(word)
                self._by_stem[stem(word)].append(word)
        self._stems = sorted(self._by_stem)

    def count(self, word: str) -> int:
        return max(self._vocabulary.words.get(word, 0), self._vocabulary.title_stems.get(stem(word), 0))

    def inflections(self, word: str) -> list[str]:
        """`benches` for `bench`, for a field that does not stem."""
        return [other for other in self._by_stem.get(stem(word), ())[:MOST_RELATIVES] if other != word]

    def relatives(self, word: str) -> list[str]:
        """Words that start with this one, or that it starts with: `repellent` for `repel`, `bath` for `bathroom`."""
        root = stem(word)
        if len(root) < SHORTEST_ROOT:
            return []
        after = bisect(self._stems, root)
        longer = [other for other in self._stems[after : after + 8] if other.startswith(root)]
        shorter = [
            root[:cut] for cut in range(SHORTEST_ROOT, min(len(root), LONGEST_WORD)) if root[:cut] in self._by_stem
        ]
        return nlargest(MOST_RELATIVES, (self._by_stem[other][0] for other in longer + shorter), key=self.count)

    def splits(self, word: str) -> Iterator[str]:
        """`snowblower` as `snow blower`, where titles write it so."""
        for cut in range(2, min(len(word), LONGEST_WORD) - 1):
            left, right = word[:cut], word[cut:]
            if left in self._vocabulary.words and self._pair(left, right):
                yield f"{left} {right}"

    def correct(self, word: str, before: str = "", after: str = "") -> list[str]:
        """What was likely meant between these neighbours, the best first; nothing where the word seems right."""
        count = self.count(word)
        if count >= SETTLED_COUNT or not 2 < len(word) <= LONGEST_WORD:
            return []
        floor = self._likelihood(word, count, before, after) + KNOWN_WORD_MARGIN if count else -math.inf
        candidates = [*self._near(word, before, after), *(() if count else self._run_together(word, before, after))]
        likely = nlargest(2, (one for one in candidates if one.likelihood > floor), key=lambda one: one.likelihood)
        return [one.words for one in likely if one.likelihood > likely[0].likelihood - 1]

    def _near(self, typed: str, before: str, after: str) -> Iterator[Correction]:
        same_initial = process.extract(
            typed, self._by_initial.get(typed[0], ()), scorer=OSA.distance, score_cutoff=2, limit=30
        )
        other_initial = [letter + rest for letter in ("", *ascii_lowercase) for rest in (typed, typed[1:])]
        words = {word for word, _, _ in same_initial}
        words.update(self._vocabulary.words.keys() & [*other_initial, typed[1] + typed[0] + typed[2:]])
        words.update(self._by_sound.get(_sound(typed), [])[:20])
        best: dict[str, Correction] = {}
        for word in sorted(words):
            edits = _edits(typed, word)
            if len(word) > 2 and edits <= _allowed_edits(typed) and stem(word) != stem(typed):
                found = Correction(word, self._likelihood(word, self.count(word), before, after) - EDIT_COST * edits)
                if stem(word) not in best or found.likelihood > best[stem(word)].likelihood:
                    best[stem(word)] = found
        return iter(best.values())

    def _run_together(self, typed: str, before: str, after: str) -> Iterator[Correction]:
        for cut in range(2, len(typed) - 1):
            left, right = typed[:cut], typed[cut:]
            if left not in self._vocabulary.words:
                continue
            together = self._pair(left, right)
            apart = min(self.count(left), self.count(right)) if min(cut, len(right)) > 2 else 0
            if together or apart >= SETTLED_COUNT:
                words = f"{left} {right}"
                edits = 0.6 if together else 2
                yield Correction(words, self._likelihood(words, together or apart, before, after) - EDIT_COST * edits)

    def _likelihood(self, words: str, count: int, before: str, after: str) -> float:
        parts = words.split()
        fits = (self._pair(before, parts[0]), self._pair(parts[-1], after))
        return 0.6 * math.log(count + 0.5) + sum(CONTEXT_GAIN + 0.3 * math.log(fit) for fit in fits if fit)

    def _pair(self, left: str, right: str) -> int:
        return self._vocabulary.title_pairs.get(f"{stem(left)} {stem(right)}", 0)
