"""Colour names as points in CIELAB, where distance follows what the eye sees."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from purport.model.lexicon import Lexicon
from purport.understand.tokens import phrase

# Colours this far apart have nothing in common for a shopper.
UNLIKE = 42.0
# Over the D65 white.
_SRGB_TO_XYZ = np.array([(0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0178, 0.1095, 0.8728)])


class Shade(NamedTuple):
    english: str
    lab: tuple[float, float, float]
    family: str  # the basic colour that it is a kind of


def to_lab(colours: ArrayLike) -> NDArray[np.float64]:
    """From bytes of sRGB, along the last axis."""
    channels = np.asarray(colours) / 255
    xyz = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ _SRGB_TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def likeness(one: Shade, other: Shade) -> float:
    """From 0 to 1, by the CIE94 distance. Shoppers hold shades of one family closer than the eye does."""
    (light, a, b), (other_light, other_a, other_b) = one.lab, other.lab
    chroma, other_chroma = math.hypot(a, b), math.hypot(other_a, other_b)
    mean = math.sqrt(chroma * other_chroma)
    hue = math.sqrt(max(0.0, (a - other_a) ** 2 + (b - other_b) ** 2 - (chroma - other_chroma) ** 2))
    distance = math.hypot(light - other_light, (chroma - other_chroma) / (1 + 0.045 * mean), hue / (1 + 0.015 * mean))
    return max(0.0, 1 - distance * (0.6 if one.family == other.family else 2.5) / UNLIKE)


class Palette:
    def __init__(self, lexicon: Lexicon) -> None:
        english = lexicon["colours"]["en"]
        self.shades = {
            name: Shade(name, tuple(to_lab(list(bytes.fromhex(code))).tolist()), family)
            for family, shades in english["shades"].items()
            for name, code in shades.items()
        }
        self.things = set(english["things"])
        self.modifiers: dict[str, str] = {name: name for name in english["modifiers"]}
        self.foreign: set[str] = set()
        self._changes: dict[str, list[float]] = english["modifiers"]
        for language, words in lexicon["colours"].items():
            for name, spellings in words.get("modifier_names", {}).items():
                self.modifiers |= dict.fromkeys(map(phrase, spellings), name)
            for name, spellings in words.get("names", {}).items():
                shade = self.shade(name.split())
                assert shade is not None, f"{name} is not an English colour"
                added = {phrase(spelling) for spelling in spellings} - self.shades.keys()
                self.shades |= dict.fromkeys(added, shade)
                self.foreign |= set() if language == "en" else added
        self.first_words = {name.split()[0] for name in self.shades} | self.modifiers.keys()

    def shade(self, words: Sequence[str]) -> Shade | None:
        """The colour that all these words name: `navy`, `hot pink`, `dark blue`, `olive green`, `bleu clair`."""
        if listed := self.shades.get(" ".join(words)):
            return listed
        if len(words) < 2:
            return None
        if words[0] in self.modifiers:
            return self._modified(self.modifiers[words[0]], self.shade(words[1:]))
        if words[-1] in self.modifiers and words[0] in self.foreign:
            return self._modified(self.modifiers[words[-1]], self.shade(words[:-1]))
        shade, basic = self.shade(words[:-1]), self.shades.get(words[-1])
        return shade if shade and basic and shade.family == basic.english != shade.english else None

    def _modified(self, modifier: str, shade: Shade | None) -> Shade | None:
        if shade is None:
            return None
        (light, a, b), (towards, pull, chroma) = shade.lab, self._changes[modifier]
        return Shade(
            f"{modifier} {shade.english}", (light + (towards - light) * pull, a * chroma, b * chroma), shade.family
        )

    def listed_and_modified(self) -> Iterator[tuple[str, Shade]]:
        """The names that a catalogue is likely to use."""
        yield from self.shades.items()
        for family in sorted({shade.family for shade in self.shades.values()}):
            for name in (f"light {family}", f"dark {family}"):
                if name not in self.shades and (shade := self.shade(name.split())):
                    yield name, shade
