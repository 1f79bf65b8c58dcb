"""Names for the groups of a map, from the words of their own members and nothing else."""

import re
from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from purport.examples.layout import Floats

_WORD_AND_GAP = re.compile(r"\b([^\W\d_][\w'’-]*\w)( (?=[^\W\d_]\w))?")
_UNIT = re.compile(r"\d ?[a-z]{1,3}\b")
_LONGEST_TEXT = 300
_MOST_PARTS = 2
_ENOUGH_BESIDE = 0.5  # of the best phrase's merit, for another to join the label
_BONUS_A_WORD = 0.25
Phrases = dict[str, str]  # in lower case, and as written


def phrases_in(texts: Sequence[str], fillers: Container[str]) -> Phrases:
    """Each run of up to three words, in the order of their ends."""
    found: Phrases = {}
    for text in texts:
        run: list[str] = []
        for word, gap in _WORD_AND_GAP.findall(_UNIT.sub("0", text[:_LONGEST_TEXT])):
            run = [] if word.lower() in fillers else [*run[-2:], word]
            for phrase in (" ".join(run[at:]) for at in range(len(run))):
                found.setdefault(phrase.lower(), phrase)
            run = run if gap else []
    return found


def word_rows(products: Sequence[Phrases]) -> Floats:
    """TF-IDF of the words that products share, counted among these products alone."""
    counts = Counter(word for phrases in products for word in phrases if " " not in word)
    shared = {word: at for at, word in enumerate(word for word, count in counts.items() if count > 1)}
    rows = np.zeros((len(products), len(shared)), np.float32)
    for row, phrases in zip(rows, products, strict=True):
        row[[shared[word] for word in phrases if word in shared]] = 1
    # The root, since the usual weight makes groups of the two products that share a rare word.
    weighted: Floats = rows * np.sqrt(np.log((len(products) + 1) / np.maximum(rows.sum(axis=0), 1)))
    return weighted


def labels_of(groups: Sequence[Sequence[Phrases]]) -> list[str]:
    """What most of a group's members say and few others do. No two groups get the same label."""
    everywhere = Counter(phrase for group in groups for phrases in group for phrase in phrases)
    total = sum(map(len, groups))
    labels: list[str] = []
    for number, group in enumerate(groups, 1):
        merits = {}
        for phrase, count in Counter(phrase for phrases in group for phrase in phrases).items():
            inside, outside = count / len(group), (everywhere[phrase] - count) / max(total - len(group), 1)
            merits[phrase] = inside * (max(inside - outside, 0) + 0.01) * (1 + _BONUS_A_WORD * phrase.count(" "))
        labels.append(_label(merits, group, labels) or f"#{number}")
    return labels


def _label(merits: dict[str, float], group: Sequence[Phrases], taken: Container[str]) -> str:
    parts: list[str] = []
    label = ""
    for phrase in sorted(merits, key=lambda phrase: -merits[phrase]):
        is_done = parts and (len(parts) >= _MOST_PARTS or merits[phrase] < _ENOUGH_BESIDE * merits[parts[0]])
        if is_done and label not in taken:
            break
        if _stems(phrase).isdisjoint(_stems(" ".join(parts))):
            parts.append(phrase)
            label = _as_written(parts, group)
    return "" if label in taken else label


def _as_written(parts: list[str], group: Sequence[Phrases]) -> str:
    """In the spelling and the order of the member that has most of them."""
    members = sorted(group, key=lambda phrases: -sum(part in phrases for part in parts))
    written = {phrase: phrases[phrase] for phrases in members for phrase in phrases if phrase in parts}
    return members[0].get(" ".join(written)) or ", ".join(written.values())


def _stems(phrase: str) -> set[str]:
    return {word.rstrip("s") for word in phrase.split()}
