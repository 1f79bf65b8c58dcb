"""The parts of a picture, each with the colours of its own pixels.

Patches of one thing have like vectors, whatever their colours. So a part is grown from where it should be, through
the patches that are like those, and a sleeve joins its shirt where an arm, a face or a pair of jeans does not.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image

from purport.model.picture import BACKGROUND, PERSON, SUBJECT, ZONES, Part
from purport.vision.decode import Picture
from purport.vision.look import GRID
from purport.vision.objects import Found
from purport.vision.swatches import lab_pixels, swatches

_ZOOM = 6  # pixels on a patch's side
_SIDE = GRID * _ZOOM
_Y, _X = ((np.mgrid[:_SIDE, :_SIDE] + 0.5) / _SIDE).astype(np.float32)
_EDGE = np.maximum(abs(_X - 0.5), abs(_Y - 0.5)) > 0.47
_PLAIN_DISTANCE = 10.0  # in CIELAB, from the backdrop's colour
_PLAIN_SHARE = 0.6  # of the edge: a model is often cut off at the top or the bottom
_FULL_LENGTH = 2.3  # a figure this many times as tall as wide may wear several things
_HEIGHTS = dict(zip(ZONES, ((0.33, 0.08), (0.62, 0.08), (0.97, 0.02)), strict=True))  # down a figure, and the spread
_SKIN_WEIGHT = 0.35  # not nothing, since leather and wood have the same colours
_KINSHIP = 0.12  # a patch whose cosine is this far below the best counts in full, and one twice as far a third

Floats = Any  # arrays of whichever precision, or of flags
Box = tuple[float, float, float, float]


def is_studio_shot(picture: Picture) -> bool:
    return _is_plain(_from_backdrop(lab_pixels(picture, _SIDE)))


def find_parts(picture: Picture, patches: Floats, found: list[Found]) -> tuple[Part, ...]:
    """A studio shot has one object: of those `found`, the largest that is not the model."""
    lab = lab_pixels(picture, _SIDE)
    apart = _from_backdrop(lab)
    if _is_plain(apart):
        masks = list(_studio(lab, patches, apart, picture.height / picture.width))
        goods = [one for one in found if one.label != PERSON] or found
        masks += [(one.label, _object(one, patches, found) * np.clip(apart / 5, 0.1, 1)) for one in goods[:1]]
    else:
        masks = list(_scene(lab, patches, found))
    return tuple(Part(name, colours) for name, mask in masks if (colours := swatches(lab, mask)))


def _from_backdrop(lab: Floats) -> Floats:
    return np.linalg.norm(lab - np.median(lab[_EDGE], axis=0), axis=2)


def _is_plain(apart: Floats) -> bool:
    return bool((apart[_EDGE] < _PLAIN_DISTANCE).mean() >= _PLAIN_SHARE)


def _studio(lab: Floats, patches: Floats, apart: Floats, tallness: float) -> Iterator[tuple[str, Floats]]:
    is_distinct = np.clip((apart - 4) / 8, 0, 1)  # from none for the noise of a JPEG
    is_plain = apart < _PLAIN_DISTANCE
    seed = is_distinct * _around(0.5, 0.5, 0.3, 0.3) + 1e-3 * _around(0.5, 0.5, 0.1, 0.1)
    # A white shirt on white differs from the backdrop only by what it is, and a shadow only by its colour.
    is_solid = _rather(patches, seed, _EDGE * is_plain)
    figure = np.maximum(0.2 * is_distinct, is_solid) * _less_skin(lab)
    figure *= np.clip(apart / 5, 0.4, 1)  # the backdrop shows through handles and frames
    x, y, width, height = _extent(is_distinct)
    yield BACKGROUND, is_plain * (1.001 - is_solid)
    yield SUBJECT, _grown(patches, figure, (x, y + 0.02 * height, 0.22 * width, 0.16 * height))
    for zone, (down, spread) in _HEIGHTS.items() if height * tallness > _FULL_LENGTH * width else ():
        yield zone, _grown(patches, figure, (x, y + (down - 0.5) * height, width / 3, spread * height))


def _scene(lab: Floats, patches: Floats, found: list[Found]) -> Iterator[tuple[str, Floats]]:
    centre = _around(0.5, 0.5, 0.17, 0.17)
    is_subject = _rather(patches, centre, _EDGE.astype(np.float32))
    yield SUBJECT, is_subject * _around(0.5, 0.5, 0.3, 0.3)
    background = (1 - is_subject) * (1.1 - centre)
    for one in found:
        yield one.label, _object(one, patches, found) * (_less_skin(lab) if one.label == PERSON else 1)
        background = background * np.where(_inside(one.box), 0.1, 1)
    yield BACKGROUND, background


def _object(one: Found, patches: Floats, found: list[Found]) -> Floats:
    x, y, width, height = one.box
    inside = _inside(one.box) * _around(x, y, 0.3 * width, 0.3 * height)
    for other in found:
        if other.area < one.area / 2:  # it stands in front, as a cake does on a table
            inside = inside * np.where(_inside(other.box), 0.2, 1)
    outside = (~_inside(one.box) | _EDGE) * _around(x, y, width, height)
    return inside * (0.02 + _rather(patches, inside**2, outside))


def _less_skin(lab: Floats) -> Floats:
    light, a, b = lab.transpose(2, 0, 1)
    hue, chroma = np.degrees(np.arctan2(b, a)), np.hypot(a, b)
    is_like_skin = (light > 30) & (light < 88) & (hue > 35) & (hue < 75) & (chroma > 14) & (chroma < 42)
    return np.where(is_like_skin, _SKIN_WEIGHT, 1)


def _extent(mask: Floats) -> Box:
    if mask.sum() < 1:
        return 0.5, 0.5, 1, 1
    (left, right), (top, bottom) = (
        np.searchsorted(np.cumsum(mask.sum(axis=axis)) / mask.sum(), [0.005, 0.995]) / _SIDE for axis in (0, 1)
    )
    return (left + right + 1 / _SIDE) / 2, (top + bottom + 1 / _SIDE) / 2, right - left + 0.02, bottom - top + 0.02


def _inside(box: Box) -> Floats:
    x, y, width, height = box
    return (abs(_X - x) <= width / 2) & (abs(_Y - y) <= height / 2)


def _around(x: float, y: float, across: float, down: float) -> Floats:
    return np.exp(-(((_X - x) / across) ** 2 + ((_Y - y) / down) ** 2) / 2)


def _likeness(patches: Floats, mask: Floats) -> Floats:
    """For each pixel, the cosine between its patch and the typical one under the mask."""
    typical = np.tensordot(mask.reshape(GRID, _ZOOM, GRID, _ZOOM).sum(axis=(1, 3)), patches, 2)
    cosines = (patches @ typical / (np.linalg.norm(typical) + 1e-12)).astype(np.float32)
    return np.asarray(Image.fromarray(cosines).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))


def _rather(patches: Floats, this: Floats, that: Floats) -> Floats:
    """From 0 to 1, how much more each pixel belongs with one mask than with the other."""
    return 1 / (1 + np.exp((_likeness(patches, that) - _likeness(patches, this)) / 0.04))


def _grown(patches: Floats, figure: Floats, seed: Box) -> Floats:
    x, y, across, down = seed
    mask = start = figure * _around(*seed)
    for _ in range(2):
        cosines = _likeness(patches, mask)
        kinship = np.minimum(1, np.exp((cosines - cosines.max()) / _KINSHIP + 1))
        mask = start * kinship
    return figure * kinship * _around(x, y, 2 * across, 2 * down)
