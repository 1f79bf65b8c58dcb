"""Corrections, splits and joins, drawn from the catalogue's own words."""

import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import chain
from operator import itemgetter
from string import ascii_lowercase
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from Stemmer import Stemmer

from purport.model.scans import Scans
from purport.model.vocabulary import Vocabulary
from purport.understand.misreadings import Misreadings
from purport.understand.tokens import stem

# Only the commonest words are offered as corrections, so that a larger catalogue takes no longer.
MOST_WORDS = 30_000
MOST_PAIRS = 6000
LONGEST_WORD = 30
SHORTEST_ROOT = 4
MOST_RELATIVES = 3
# A word that this many products have is taken to be spelled right.
SETTLED_COUNT = 25
# In natural-log units, against how common a candidate is and how well it fits its neighbours.
EDIT_COST = 4.0
CONTEXT_GAIN = 2.5
# A word that the catalogue has is only corrected to something this much likelier.
KNOWN_WORD_MARGIN = 0.3
CLOSE_SECOND = 1.5
UNFINISHED_EDITS = 1.3  # what `refrig` is from `refrigerator`

_SOUNDS = {"ph": "f", "ck": "k", "ce": "s", "ci": "s", "cy": "s", "c": "k", "q": "k", "z": "s", "x": "ks"}
_SOUND = re.compile("|".join(_SOUNDS))
_SILENT = re.compile(r"(?<=.)[aeiouyh]")
_DOUBLED = re.compile(r"(.)\1+")


class Correction(NamedTuple):
    words: str
    likelihood: float


@lru_cache(maxsize=50_000)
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


def _grouped(words: Iterable[str], key: Callable[[str], str]) -> dict[str, tuple[str, ...]]:
    """Tuples of strings, which the collector passes over: a worker answers nothing while it runs."""
    groups = defaultdict(list)
    for word in words:
        groups[key(word)].append(word)
    return {name: tuple(group) for name, group in groups.items()}


def _confused(by_stem: dict[str, tuple[str, ...]], counts: dict[str, int]) -> set[str]:
    """Stems that Porter's stemmer cuts short and merges with another that is not much rarer."""
    porter = Stemmer("porter")
    merged = _grouped(by_stem, lambda root: porter.stemWord(by_stem[root][0]))
    return {
        root
        for shared, roots in merged.items()
        for root in roots
        if len(root) > len(shared) + 1
        and any(other != root and 5 * counts[by_stem[other][0]] >= counts[by_stem[root][0]] for other in roots)
    }


class Speller:
    def __init__(self, vocabulary: Vocabulary, scans: Scans | None = None) -> None:
        self.misreadings = Misreadings(scans) if scans and scans.words else None
        self._vocabulary = vocabulary
        counts = vocabulary.words
        words = [word for word in nlargest(MOST_WORDS, filter(str.isalpha, counts), key=counts.__getitem__) if word[2:]]
        self._by_stem = _grouped(words, stem)
        self._stems = sorted(self._by_stem)
        self._confused = _confused(self._by_stem, counts)
        self._run_together = self._common_pairs()
        self._by_initial = _grouped([*words, *self._run_together], itemgetter(0))
        self._by_sound = _grouped([*words, *self._run_together], _sound)

    def _common_pairs(self) -> dict[str, str]:
        """`frenchdoor` for `french door`, so that words which are run together may be misspelt as well."""
        pairs, found = self._vocabulary.title_pairs, {}
        for pair in nlargest(MOST_PAIRS, pairs, key=pairs.__getitem__):
            spelled = [self._by_stem[root][0] for root in pair.split() if root in self._by_stem]
            if len(spelled) == 2 and pairs[pair] > 2 and "".join(spelled) not in self._vocabulary.words:
                found["".join(spelled)] = " ".join(spelled)
        return found

    def count(self, words: str) -> int:
        """About how many products have a word, or the start of a phrase."""
        first, _, rest = words.partition(" ")
        if rest:
            return self._pair(first, rest.split()[0])
        return max(self._vocabulary.words.get(first, 0), self._vocabulary.title_stems.get(stem(first), 0))

    def inflections(self, word: str) -> list[str]:
        """`benches` for `bench`, for a field that does not stem."""
        return [other for other in self._by_stem.get(stem(word), ())[:MOST_RELATIVES] if other != word]

    def is_confused(self, word: str) -> bool:
        """Whether the `english` analyzer makes one word of this and another, as of `generator` and `general`."""
        return stem(word) in self._confused

    def relatives(self, word: str) -> list[str]:
        """Words that start with this one, or that it starts with: `repellent` for `repel`, `bath` for `bathroom`."""
        root = stem(word)
        if len(root) < SHORTEST_ROOT or root.endswith("less"):
            return []
        longer = [other for other in self._starting(root, 8) if not other.endswith("less")]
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
        written = self._vocabulary.words.get(word, 0)
        if written >= SETTLED_COUNT or not 2 < len(word) <= LONGEST_WORD:
            return []
        count = self.count(word)
        # A word that only shares a stem with the catalogue's, as `celling` does with `cell`, may itself be a slip.
        is_inflected = (
            written or word.removesuffix("s") in self._vocabulary.words or word + "s" in self._vocabulary.words
        )
        doubt = KNOWN_WORD_MARGIN if is_inflected else -EDIT_COST / 2
        floor = self._likelihood(word, count, before, after) + doubt if count else -math.inf
        best: dict[str, Correction] = {}
        for words, edits in chain(self._near(word), () if count else self._cut_or_joined(word)):
            found = Correction(
                words, self._likelihood(words, self.count(words) or 1, before, after) - EDIT_COST * edits
            )
            if found.likelihood > best.get(stem(words), Correction("", floor)).likelihood and stem(words) != stem(word):
                best[stem(words)] = found
        likely = nlargest(2, best.values(), key=lambda one: one.likelihood)
        return [one.words for one in likely if one.likelihood > likely[0].likelihood - CLOSE_SECOND]

    def _near(self, typed: str) -> Iterator[tuple[str, float]]:
        same_initial = self._by_initial.get(typed[0], ())
        words = {
            word for word, _, _ in process.extract(typed, same_initial, scorer=OSA.distance, score_cutoff=2, limit=20)
        }
        other_initial = [letter + rest for letter in ("", *ascii_lowercase) for rest in (typed, typed[1:])]
        words.update(self._vocabulary.words.keys() & [*other_initial, typed[1] + typed[0] + typed[2:]])
        words.update(self._by_sound.get(_sound(typed), ())[:20])
        allowed = _allowed_edits(typed)
        for word in sorted(words):
            edits = _edits(typed, word)
            if typed.endswith("s"):
                edits = min(edits, _edits(typed[:-1], word) + 0.1)
            if len(word) > 2 and edits <= allowed:
                yield self._run_together.get(word, word), edits + (0.5 if word in self._run_together else 0)

    def _cut_or_joined(self, typed: str) -> Iterator[tuple[str, float]]:
        for root in self._starting(typed, 20):
            yield self._by_stem[root][0], UNFINISHED_EDITS
        for cut in range(2, len(typed) - 1):
            left, right = typed[:cut], typed[cut:]
            if left not in self._vocabulary.words:
                continue
            if self._pair(left, right):
                yield f"{left} {right}", 0.6
            elif min(cut, len(right)) > 2 and min(self.count(left), self.count(right)) >= SETTLED_COUNT:
                yield f"{left} {right}", 1.6

    def _starting(self, start: str, most: int) -> list[str]:
        after = bisect(self._stems, start)
        return [root for root in self._stems[after : after + most] if root.startswith(start)]

    def _likelihood(self, words: str, count: int, before: str, after: str) -> float:
        parts = words.split()
        fits = (self._pair(before, parts[0]), self._pair(parts[-1], after))
        return 0.6 * math.log(count + 0.5) + sum(CONTEXT_GAIN + 0.3 * math.log(fit) for fit in fits if fit)

    def _pair(self, left: str, right: str) -> int:
        return self._vocabulary.title_pairs.get(f"{stem(left)} {stem(right)}", 0)
