"""What a shopper would call the colours in a picture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from purport.model.picture import LEVELS, Swatch
from purport.understand.palette import Palette, Shade

_MODIFIERS = ("light", "pale", "dark", "dusty")
# Distances, in the space of `_seen`.
_DISTINCT = 11.0  # between two shades that are both stored
_BLUR = 5.0  # of the border between two basic colours
_TYPICAL = 30.0  # within which a colour is a good example of its basic colour
_NEAR = 16.0  # within which it passes for a shade
_VIVID = 50.0  # the chroma at which a colour counts double, since things are seldom named after their greys
_BLUE_HUE = 300.0  # degrees

Points = NDArray[np.float64]


def _seen(lab: Points) -> Points:
    """CIELAB with chroma on a logarithmic scale: a little of it makes black navy, and much more leaves red red."""
    chroma, hue = np.hypot(lab[:, 1], lab[:, 2]), np.degrees(np.arctan2(lab[:, 2], lab[:, 1])) % 360
    # CIELAB bends a blue towards purple as it grows vivid.
    hue = np.radians(hue - 20 * np.clip((chroma - 30) / 50, 0, 1) * np.exp(-(((hue - _BLUE_HUE) / 14) ** 2)))
    radius = 16 * np.log1p(chroma / 6)
    return np.column_stack([lab[:, 0], radius * np.cos(hue), radius * np.sin(hue)])


def _unwashed(lab: Points) -> Points:
    """Lighting washes a photo out: black cloth comes out charcoal, and navy nearly grey."""
    gain = 1 + 0.5 * np.exp(-((np.hypot(lab[:, 1], lab[:, 2]) / 30) ** 2))
    return np.column_stack([np.maximum(5, 1.07 * lab[:, 0] - 7), lab[:, 1:] * gain[:, None]])


def _distances(some: Points, others: Points) -> Points:
    return np.asarray(np.linalg.norm(some[:, None] - others, axis=2))


class Hues:
    """The colours that are stored for a picture: the basic ones, and each shade that the eye tells from the rest."""

    def __init__(self, palette: Palette) -> None:
        families = sorted({shade.family for shade in palette.shades.values()})
        listed = list(dict.fromkeys([*(palette.shades[name] for name in families), *palette.shades.values()]))
        modified = [shade for modifier in _MODIFIERS for name in families if (shade := palette.shade([modifier, name]))]
        nearest = _distances(*(_seen(np.array([shade.lab for shade in some])) for some in (modified, listed))).argmin(1)
        # Light red is pink, and dark orange is brown.
        shades = listed + [one for one, at in zip(modified, nearest, strict=True) if one.family == listed[at].family]
        self._points = _seen(np.array([shade.lab for shade in shades]))
        self._families = np.array([families.index(shade.family) for shade in shades])
        self._basic = len(families)
        gaps = _distances(self._points, self._points) + 1000 * (self._families[:, None] != self._families)
        self._stored = list(range(self._basic))
        for at in range(self._basic, len(shades)):
            if gaps[at, self._stored].min() > _DISTINCT:
                self._stored.append(at)
        self._shades = [shades[at] for at in self._stored]

    def nearest(self, shade: Shade) -> str:
        """The stored colour that stands for this one."""
        [gaps] = _distances(_seen(np.array([shade.lab])), self._points[self._stored]).tolist()
        kin = ((gap, one.english) for gap, one in zip(gaps, self._shades, strict=True) if one.family == shade.family)
        return min(kin)[1]

    def levels(self, swatches: Sequence[Swatch]) -> dict[str, int]:
        """For each stored colour, how well a part has it, from 0 to `LEVELS`."""
        rows = np.array(swatches, float)
        gaps = _distances(_seen(_unwashed(rows[:, :3])), self._points)
        to_family = np.column_stack([gaps[:, self._families == at].min(axis=1) for at in range(self._basic)])
        belongs = np.exp((to_family.min(axis=1, keepdims=True) - to_family) / _BLUR)
        belongs /= belongs.sum(axis=1, keepdims=True)
        gaps = gaps[:, self._stored]
        # A basic colour takes in all its shades, the typical ones most. A shade is what lies near it.
        basic = belongs * (0.3 + 0.7 * np.exp(-((gaps[:, : self._basic] / _TYPICAL) ** 2)))
        shades = (0.6 + 0.4 * belongs[:, self._families[self._stored]]) * np.exp(-((gaps / _NEAR) ** 2))
        fits = np.column_stack([basic, shades[:, self._basic :]])
        shares = rows[:, 3] * (1 + np.minimum(np.hypot(rows[:, 1], rows[:, 2]) / _VIVID, 1))
        # The root leaves more levels for weak matches, which still have to be put in order.
        levels = np.rint(LEVELS * np.sqrt(shares @ fits / shares.sum())).astype(int).tolist()
        return {shade.english: level for shade, level in zip(self._shades, levels, strict=True)}
