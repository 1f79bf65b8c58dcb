"""Names for the groups of a map, from the words of their own members and nothing else."""

import re
from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from purport.examples.layout import Floats

_WORD = re.compile(r"[^\W\d_][\w'’-]*\w")
_LONGEST_TEXT = 300
_MOST_PARTS = 2
_ENOUGH_BESIDE = 0.5  # of the best phrase's merit, for another to join the label
_BONUS_A_WORD = 0.25
Phrases = dict[str, str]  # in lower case, and as written


def phrases_in(texts: Sequence[str], fillers: Container[str]) -> Phrases:
    """Each word, and each pair of neighbours."""
    found: Phrases = {}
    for text in (text[:_LONGEST_TEXT] for text in texts):
        words = [match for match in _WORD.finditer(text) if match[0].lower() not in fillers]
        pairs = zip(words, words[1:], strict=False)
        written = [word[0] for word in words]
        written += [f"{one[0]} {other[0]}" for one, other in pairs if text[one.end() : other.start()] == " "]
        found = {phrase.lower(): phrase for phrase in written} | found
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
        written = {phrase: spelling for phrases in reversed(group) for phrase, spelling in phrases.items()}
        labels.append(_label(merits, written, labels) or f"#{number}")
    return labels


def _label(merits: dict[str, float], written: Phrases, taken: Container[str]) -> str:
    parts: list[str] = []
    label = ""
    for phrase in sorted(merits, key=lambda phrase: -merits[phrase]):
        is_done = parts and (len(parts) >= _MOST_PARTS or merits[phrase] < _ENOUGH_BESIDE * merits[parts[0]])
        if is_done and label not in taken:
            break
        if _stems(phrase).isdisjoint(_stems(" ".join(parts))):
            parts.append(phrase)
            label = ", ".join(written[part] for part in parts)
    return "" if label in taken else label


def _stems(phrase: str) -> set[str]:
    return {word.rstrip("s") for word in phrase.split()}
