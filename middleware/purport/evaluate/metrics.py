"""Ranking metrics as trec_eval defines them, with linear gains. A product that nobody judged is irrelevant."""

from collections.abc import Iterable, Mapping, Sequence
from math import log2

Gains = Mapping[str, float]  # by product id


def ndcg(hits: Sequence[str], gains: Gains, k: int = 10) -> float:
    """Järvelin and Kekäläinen (2002)."""
    ideal = _dcg(sorted(gains.values(), reverse=True)[:k])
    return _dcg(_earned(hits[:k], gains)) / ideal if ideal else 0.0


def reciprocal_rank(hits: Sequence[str], gains: Gains, k: int = 10) -> float:
    return next((1 / rank for rank, gain in enumerate(_earned(hits[:k], gains), 1) if gain > 0), 0.0)


def recall(hits: Sequence[str], gains: Gains, k: int = 10) -> float:
    relevant = sum(gain > 0 for gain in gains.values())
    return sum(gain > 0 for gain in _earned(hits[:k], gains)) / relevant if relevant else 0.0


def _earned(hits: Sequence[str], gains: Gains) -> list[float]:
    """Variants can share an id, and only the first of them earns its gain."""
    return [0.0 if hit in hits[:place] else gains.get(hit, 0.0) for place, hit in enumerate(hits)]


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1) if gain > 0)
