"""Groups and places on a plane for a few hundred vectors. Nothing is random, so the same input gives the same map."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Groups = NDArray[np.intp]
MOST_GROUPS = 12
NEIGHBOURS = 10
STEPS = 150
_GROUP_PULL = 0.1  # the share of a point's attraction that goes to its own group, which keeps groups in one piece
_ROOM = 0.55  # the least gap, as a share of that in an even grid
_SPACING_STEPS = 30
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def distances_between(rows: Floats) -> Floats:
    """Squared, between the rows' directions."""
    rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    # Rounded, so that equal products are equally far whatever order the sums were made in.
    distances: Floats = np.maximum(2 - 2 * rows @ rows.T, 0).round(4)
    np.fill_diagonal(distances, 0)
    return distances


def groups_of(distances: Floats) -> Groups:
    """Ward's clustering. Groups are numbered in the order of their first members."""
    from scipy.cluster.hierarchy import fcluster, ward  # a worker that draws no map is spared its memory

    count = len(distances)
    if count < 2:
        return np.zeros(count, np.intp)
    tree = ward(np.sqrt(distances[np.triu_indices(count, 1)]))
    found = fcluster(tree, min(MOST_GROUPS, round((count / 3) ** 0.5)), "maxclust").tolist()
    numbers = {group: number for number, group in enumerate(dict.fromkeys(found))}
    return np.array([numbers[group] for group in found], np.intp)


def places_of(distances: Floats, groups: Groups) -> Floats:
    """t-SNE (van der Maaten and Hinton, 2008) from a classical scaling, within the unit square."""
    count = len(distances)
    if count < 2:
        return np.full((count, 2), 0.5, np.float32)
    pull, places = _attraction(distances, groups), _first_places(distances)
    speed = np.zeros_like(places)
    for step in range(STEPS):
        near = 1 / (1 + _squared_gaps(places))
        np.fill_diagonal(near, 0)
        force = ((3 if step < STEPS // 5 else 1) * pull - near / near.sum()) * near
        speed = 0.8 * speed + count / 3 * _pulled(places, force)
        places += speed
    return _in_the_square(_spaced(_in_the_square(places)))


def _squared_gaps(places: Floats) -> Floats:
    across, down = (np.subtract.outer(axis, axis) for axis in places.T.copy())
    gaps: Floats = across * across + down * down
    return gaps


def _pulled(places: Floats, force: Floats) -> Floats:
    moves: Floats = force @ places - force.sum(axis=1, keepdims=True) * places
    return moves


def _spaced(places: Floats) -> Floats:
    """Close products are pushed apart, so that each has room for a thumbnail."""
    room = _ROOM / len(places) ** 0.5
    spaced: Floats = places + room / 10 * _spiral(len(places))
    for _ in range(_SPACING_STEPS):
        gaps = np.sqrt(_squared_gaps(spaced))
        spaced -= _pulled(spaced, np.maximum(room - gaps, 0) / np.where(gaps > 1e-5, gaps, np.inf)) / 3
    return spaced


def _in_the_square(places: Floats) -> Floats:
    centred: Floats = places - (places.min(axis=0) + places.max(axis=0)) / 2
    return centred / np.float32(2 * np.abs(centred).max() or 1) + np.float32(0.5)


def _attraction(distances: Floats, groups: Groups) -> Floats:
    count = len(distances)
    ranks = (distances - np.eye(count, dtype=np.float32)).argsort(axis=1, kind="stable").argsort(axis=1)
    near = np.exp(-ranks / min(NEIGHBOURS / 2, count / 6)) * (ranks > 0)
    fellows = groups[:, None] == groups
    pull = near / near.sum(axis=1, keepdims=True) + _GROUP_PULL * fellows / fellows.sum(axis=1, keepdims=True)
    np.fill_diagonal(pull, 0)
    both: Floats = ((pull + pull.T) / (2 * pull.sum())).astype(np.float32)
    return both


def _first_places(distances: Floats) -> Floats:
    count = len(distances)
    centred = distances.mean(axis=0) + distances.mean(axis=1)[:, None] - distances.mean() - distances
    axes = _spiral(count)
    for _ in range(20):  # power iteration, for the two main axes alone
        axes = np.linalg.qr(centred @ axes)[0]
    places: Floats = axes * count**0.5 + 0.1 * _spiral(count)
    return places


def _spiral(count: int) -> Floats:
    """Evenly spread offsets, without which equal products would never part."""
    turns = np.arange(count)
    offsets = np.sqrt((turns + 1) / count) * [np.cos(turns * _GOLDEN_ANGLE), np.sin(turns * _GOLDEN_ANGLE)]
    return np.array(offsets.T, np.float32)
