"""The few colours that some pixels come to."""

import numpy as np

from purport.model.picture import Swatch
from purport.understand.palette import to_lab
from purport.vision.decode import Picture
from purport.vision.look import Floats

_MOST_SWATCHES = 6
_LEAST_PERCENT = 3
_ROUNDS = 5
_MOST_PIXELS = 1500
_STRESS = np.array([0.6, 1, 1], np.float32)  # folds and shadows change lightness far more than hue
_ALIKE = 7.0


def lab_pixels(picture: Picture, side: int) -> Floats:
    # Not averaged, so that black and white stripes stay black and white.
    return to_lab(np.asarray(picture.resize((side, side), 0))).astype(np.float32)


def swatches(lab: Floats, weights: Floats) -> tuple[Swatch, ...]:
    """By k-means over pixels drawn evenly by weight, the commonest colour first."""
    total = np.cumsum(weights.ravel(), dtype=np.float64)
    if total[-1] <= 0:
        return ()
    drawn = np.searchsorted(total, (np.arange(_MOST_PIXELS) + 0.5) * total[-1] / _MOST_PIXELS)
    points = lab.reshape(-1, 3)[drawn] * _STRESS
    centres = _seeds(points)
    for _ in range(_ROUNDS):
        members = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) == np.arange(len(centres))[:, None]
        members = members[members.any(axis=1)]
        centres = (members @ points / members.sum(axis=1, keepdims=True)).astype(np.float32)
    percents = np.rint(100 * members.mean(axis=1))
    rows = np.rint(np.column_stack([centres / _STRESS, percents])).astype(int)[np.argsort(-percents, kind="stable")]
    return tuple((light, a, b, percent) for light, a, b, percent in rows.tolist() if percent >= _LEAST_PERCENT)


def _seeds(points: Floats) -> Floats:
    """Each is far from those before it, though not so far as a stray pixel."""
    seeds = [np.median(points, axis=0)]
    gaps = np.linalg.norm(points - seeds[0], axis=1)
    while len(seeds) < _MOST_SWATCHES and gaps[far := np.argsort(gaps)[int(0.95 * len(points))]] > _ALIKE:
        seeds.append(points[far])
        gaps = np.minimum(gaps, np.linalg.norm(points - points[far], axis=1))
    return np.array(seeds, np.float32)
