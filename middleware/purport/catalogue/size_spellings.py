"""Counts the spellings of each size in bounded memory, and finds those that an analyzer would confuse."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from purport.catalogue.counts import keep_commonest
from purport.understand.size_terms import shadow, skeleton

# Past this many, the rarest are forgotten. A size that the profile lacks is still matched as it was typed.
_MOST_ENTRIES = 200_000
_MOST_SPELLINGS = 5
_MOST_RIVALS = 5
_LONGEST_SPELLING = 80
_LONE_TERM = re.compile(r"([\d.]+)([^\d.]*)")
_UNIT_BEFORE_X = re.compile(r"(?<=\d )[a-z]{2,}(?= (?:\w+ )?x )")


def _confusions(words: list[str]) -> Iterator[tuple[str, str]]:
    """Shadows that also match these words, each with enough of the words to tell the two apart."""
    for start in (1, 2):
        if len(words) > start and all(word[0].isdecimal() for word in words[: start + 1]):
            yield shadow(words[start:]), shadow(words[start - 1 :])
    for end in range(max(1, len(words) - 4), len(words)):
        if words[end - 1].isdecimal() and words[end] not in ("in", "x"):
            yield " ".join(words[:end]), " ".join(words[: end + 1])
    whole = " ".join(words)
    if (blanked := _UNIT_BEFORE_X.sub("in", whole)) != whole:
        # A dropped stop word leaves a gap that any word fills, so `2 in. x 4 in.` matches `2 ft. x 4 ft.`.
        yield blanked.rpartition(" ")[0] if words[-1].isalpha() else blanked, shadow(words)


class SpellingCounts:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()  # by term and spelling, with a tab between them

    def add(self, entries: set[tuple[str, str | None]]) -> None:
        """One product's terms, with their spellings."""
        self._counts.update(
            f"{term}\t{' '.join(spelling.split())}"
            for term, spelling in entries
            if spelling and len(spelling) <= _LONGEST_SPELLING
        )
        if len(self._counts) > _MOST_ENTRIES:
            keep_commonest(self._counts, _MOST_ENTRIES * 2 // 3)

    def _entries(self) -> Iterator[tuple[str, str, int]]:
        for entry in sorted(self._counts, key=self._counts.__getitem__, reverse=True):
            term, _, spelling = entry.partition("\t")
            yield term, spelling, self._counts[entry]

    def terms(self) -> dict[str, str]:
        totals: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for term, spelling, products in self._entries():
            totals[term] += products
            kept = spellings.get(term, "")
            if kept.count("\t") < _MOST_SPELLINGS and skeleton(spelling) not in map(skeleton, kept.split("\t")):
                spellings[term] = f"{kept}\t{spelling}"
        return {term: f"{totals[term]}{kept}" for term, kept in spellings.items()}

    def _exact(self) -> Iterator[tuple[list[str], int]]:
        return ((skeleton(spelling), products) for term, spelling, products in self._entries() if _is_exact(term))

    def rivals(self) -> dict[str, str]:
        shadows = {shadow(words) for words, _ in self._exact()}
        rivals: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for words, products in self._exact():
            for matched, rival in _confusions(words):
                # Any number may be typed alone, whether the catalogue has it as a size or not.
                if matched in shadows or " " not in matched:
                    rivals[matched][rival] += products
        return {key: "\t".join(rival for rival, _ in held.most_common(_MOST_RIVALS)) for key, held in rivals.items()}

    def values(self) -> dict[str, list[float]]:
        values: defaultdict[str, set[float]] = defaultdict(set)
        for entry in self._counts:
            if lone := _LONE_TERM.fullmatch(entry.partition("\t")[0]):
                values[lone[2]].add(float(lone[1]))
        return {family: sorted(amounts) for family, amounts in values.items()}


def _is_exact(term: str) -> bool:
    return not term[-1].isdecimal() and "=" not in term
