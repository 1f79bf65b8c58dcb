"""Beam search down a tree of linear models, after XR-Linear in PECOS (Yu, Zhong, Zhang, Chang and Dhillon, 2022).

Nodes are numbered from the root, 0. `below[node, slot]` is a child: a node or, in the last layer, a product. The
weights are one sparse matrix. Its rows are the sorted `keys`, each `node * len(features) + feature`, and row `r` adds
`values[starts[r]:starts[r + 1]]` to the children in the same range of `slots`.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from purport.model.learned import Tree

WIDTH = 64  # the most children of a node
BEAM = 4
MOST_PRODUCTS = 12
LEAST_CHANCE = 0.01
MOST_CHARACTERS = 80  # of a query
DTYPES = {"rarities": "<f4", "below": "<i4", "keys": "<i8", "starts": "<i4", "slots": "u1", "values": "<f2"}


def features(spellings: Iterable[Sequence[str]]) -> set[str]:
    """The words of a query, their pairs, and runs of letters, which survive typos and missing spaces."""
    found: set[str] = set()
    for words in spellings:
        found.update(f"={word}" for word in words)
        found.update(f"={left} {right}" for left, right in pairwise(words))
        text = f" {' '.join(words)[:MOST_CHARACTERS]} "
        found.update([text[at : at + 3] for at in range(len(text) - 2)])
    return found


class LabelTree:
    def __init__(self, tree: Tree) -> None:
        arrays = (np.frombuffer(getattr(tree, name), dtype) for name, dtype in DTYPES.items())
        self._rarities, below, self._keys, self._starts, self._slots, self._values = arrays
        self._below = below.reshape(-1, WIDTH)
        self._numbers = {feature: number for number, feature in enumerate(tree.features)}
        self._depth = tree.depth
        self._rarest = float(self._rarities.max(initial=0))

    def predict(self, spellings: Iterable[Sequence[str]]) -> dict[int, float]:
        """The likeliest products, each with its chance."""
        found = features(spellings)
        known = np.array(sorted(self._numbers[one] for one in found & self._numbers.keys()), np.int64)
        if not (len(known) and len(self._keys)):
            return {}
        rarities = self._rarities[known]
        # Unknown features lengthen the vector, so the stranger a query is, the less is claimed about it.
        vector = rarities / (rarities @ rarities + (len(found) - len(known)) * self._rarest**2) ** 0.5
        nodes, chances = np.zeros(1, np.int64), np.ones(1)
        for layer in range(1, self._depth + 1):
            scores = self._scores(nodes, known, vector)
            # The root says how sure the whole prediction is; the nodes below it mostly share that out.
            scores /= np.maximum(scores.sum(axis=1, keepdims=True), 1 if layer == 1 else 0.5)
            paths = (scores * chances[:, None]).ravel()
            likely = np.flatnonzero(paths >= LEAST_CHANCE)
            best = likely[np.argsort(-paths[likely])[: MOST_PRODUCTS if layer == self._depth else BEAM]]
            nodes, chances = self._below[nodes].ravel()[best].astype(np.int64), paths[best]
            if not len(nodes):
                break
        return dict(zip(nodes.tolist(), chances.tolist(), strict=True))

    def _scores(
        self, nodes: NDArray[np.int64], known: NDArray[np.int64], vector: NDArray[np.float32]
    ) -> NDArray[np.float64]:
        wanted = (nodes[:, None] * len(self._numbers) + known).ravel()
        rows = self._keys.searchsorted(wanted)
        present = np.flatnonzero(self._keys.take(rows, mode="clip") == wanted)
        rows = rows[present]
        starts = self._starts[rows]
        sizes = self._starts[rows + 1] - starts
        entries = np.arange(sizes.sum()) + (starts - sizes.cumsum() + sizes).repeat(sizes)
        node, feature = np.divmod(present, len(known))
        children = (node * WIDTH).repeat(sizes) + self._slots[entries]
        sums = np.bincount(children, vector[feature].repeat(sizes) * self._values[entries], len(nodes) * WIDTH)
        return np.maximum(sums, 0, dtype=np.float64).reshape(-1, WIDTH)
