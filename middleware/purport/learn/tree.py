"""Trains a label tree: products that answer like queries are grouped, and each node learns to choose a child."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from purport.model.learned import Tree
from purport.plan.label_tree import DTYPES, WIDTH, features
from purport.plan.predict import Spellings

MOST_FEATURES = 300_000
RIDGE = 0.5
LEAST_WEIGHT = 0.02  # smaller ones are most of a model's size and little of its skill
MOST_EXACT_ROWS = 1000  # an exact solution takes their number cubed
SPLIT_ROUNDS = 6

Matrix = Any  # SciPy's, in compressed rows
Places = NDArray[np.intp]


def train_tree(queries: Sequence[Spellings], shares: Matrix) -> Tree:
    """`shares` has a row for each query and a column for each product. A row's sum is how much the query counts."""
    vectoriser = TfidfVectorizer(analyzer=features, max_features=MOST_FEATURES, dtype=np.float32)
    vectors = vectoriser.fit_transform(queries)
    by_product = shares.T.tocsr()
    products = np.flatnonzero(by_product.getnnz(axis=1))
    halvings = max(1, math.ceil(math.log2(len(products))))
    depth = math.ceil(halvings / math.log2(WIDTH))
    likeness = normalize(by_product @ vectors)
    nodes, layer, below, weights = 1, [products], [], []
    for left in range(depth, 0, -1):
        # Leaves are as full as they can be, and the layers above share the rest of the halvings.
        steps = math.ceil((halvings - math.log2(WIDTH)) / (left - 1)) if left > 1 else 0
        halvings -= steps
        children: list[Places] = []
        for members in layer:
            groups = list(_split(members, likeness, steps)) if steps else list(members[:, None])
            numbers = nodes + len(children) + np.arange(len(groups)) if steps else members
            below.append(np.pad(numbers, (0, WIDTH - len(numbers))))
            weights.append(_fit(vectors, by_product, groups))
            children += groups
        nodes, layer = nodes + len(children), children
    keys = [node * vectors.shape[1] + columns.astype(np.int64) for node, (columns, _) in enumerate(weights)]
    matrix = sparse.vstack([rows for _, rows in weights], format="csr")
    arrays = (vectoriser.idf_, np.concatenate(below), np.concatenate(keys), matrix.indptr, matrix.indices, matrix.data)
    packed = {name: array.astype(dtype).tobytes() for (name, dtype), array in zip(DTYPES.items(), arrays, strict=True)}
    return Tree(features=tuple(vectoriser.get_feature_names_out()), depth=depth, **packed)


def _split(members: Places, likeness: Matrix, times: int) -> Iterator[Places]:
    """Balanced spherical 2-means, again and again."""
    if not times or len(members) < 2:
        yield members
        return
    rows, middle = _compact(likeness[members])[1], len(members) // 2
    sides = np.random.default_rng(0).permutation(len(members))
    for _ in range(SPLIT_ROUNDS):
        is_first = np.isin(np.arange(len(members)), sides[:middle]).astype(np.float32)
        first, second = is_first @ rows, (1 - is_first) @ rows
        sides = np.argsort(rows @ (second / _length(second) - first / _length(first)), kind="stable")
    for side in (sides[:middle], sides[middle:]):
        yield from _split(members[side], likeness, times - 1)


def _length(vector: NDArray[np.float32]) -> float:
    return float(np.linalg.norm(vector)) or 1.0


def _compact(rows: Matrix) -> tuple[Places, Matrix]:
    """The columns that are in use, and the rows with only those."""
    is_used = np.bincount(rows.indices, minlength=rows.shape[1]) > 0
    numbers = (is_used.cumsum() - 1).astype(rows.indices.dtype)
    shape = rows.shape[0], is_used.sum()
    return np.flatnonzero(is_used), sparse.csr_matrix((rows.data, numbers[rows.indices], rows.indptr), shape)


def _fit(vectors: Matrix, by_product: Matrix, groups: list[Places]) -> tuple[Places, Matrix]:
    """Least squares on each child's share, over the queries that lead here, so that scores are chances."""
    child = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    membership = sparse.csr_matrix((np.ones(len(child), np.float32), (child, np.arange(len(child)))))
    queries, targets = _compact(membership @ by_product[np.concatenate(groups)])
    targets = targets.T.toarray()
    counts = targets.sum(axis=1)
    columns, rows = _compact(vectors[queries])
    solver = "cholesky" if len(queries) <= min(MOST_EXACT_ROWS, len(columns) - 1) else "sparse_cg"
    ridge = Ridge(RIDGE, fit_intercept=False, solver=solver, tol=0.03, max_iter=30)
    found = ridge.fit(rows, targets / counts[:, None], counts).coef_.reshape(len(groups), -1).T
    kept = sparse.csr_matrix(np.where(abs(found) < LEAST_WEIGHT, 0, found))
    kept.resize(len(columns), WIDTH)
    is_used = kept.getnnz(axis=1) > 0
    return columns[is_used], kept[is_used]
