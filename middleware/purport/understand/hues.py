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

Points = NDArray[np.float64]


def _seen(lab: Points) -> Points:
    """CIELAB with chroma on a logarithmic scale: a little of it makes black navy, and much more leaves red red."""
    chroma = np.hypot(lab[:, 1], lab[:, 2]) + 1e-9
    return np.column_stack([lab[:, 0], lab[:, 1:] * (14 * np.log1p(chroma / 6) / chroma)[:, None]])


def _distances(some: Points, others: Points) -> Points:
    return np.asarray(np.linalg.norm(some[:, None] - others, axis=2))


class Hues:
    """The colours that are stored for a picture: the basic ones, and each shade that the eye tells from the rest."""

    def __init__(self, palette: Palette) -> None:
        families = sorted({shade.family for shade in palette.shades.values()})
        varied = [family for family in families if family not in ("black", "white")]  # pale black is grey
        modified = (palette.shade([modifier, family]) for modifier in _MODIFIERS for family in varied)
        shades = [*(palette.shades[name] for name in families), *palette.shades.values(), *filter(None, modified)]
        shades = list(dict.fromkeys(shades))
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
        gaps = _distances(_seen(rows[:, :3]), self._points)
        to_family = np.column_stack([gaps[:, self._families == at].min(axis=1) for at in range(self._basic)])
        belongs = np.exp((to_family.min(axis=1, keepdims=True) - to_family) / _BLUR)
        belongs /= belongs.sum(axis=1, keepdims=True)
        gaps = gaps[:, self._stored]
        # A basic colour takes in all its shades, the typical ones most. A shade is what lies near it.
        basic = belongs * (0.3 + 0.7 * np.exp(-((gaps[:, : self._basic] / _TYPICAL) ** 2)))
        fits = np.column_stack([basic, np.exp(-((gaps[:, self._basic :] / _NEAR) ** 2))])
        shares = rows[:, 3] * (1 + np.minimum(np.hypot(rows[:, 1], rows[:, 2]) / _VIVID, 1))
        # The root leaves more levels for weak matches, which still have to be put in order.
        levels = np.rint(LEVELS * np.sqrt(shares @ fits / shares.sum())).astype(int).tolist()
        return {shade.english: level for shade, level in zip(self._shades, levels, strict=True)}
