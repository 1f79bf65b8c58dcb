"""What a picture shows, and where a managed document keeps it."""

from dataclasses import dataclass

from purport.model.profile import FACTS

PICTURE = "picture"
KEY_FIELD = f"{FACTS}.{PICTURE}.key"
PAIRS_FIELD = f"{FACTS}.{PICTURE}.pairs"
LABELS_FIELD = f"{FACTS}.{PICTURE}.labels"
STUFFED = "stuffed"  # beside the picture, since a listing may have none
STUFFED_FIELD = f"{FACTS}.{STUFFED}"
LEVELS = 16  # of how well a thing has a colour

# What a part of a picture can be, besides one of the detector's labels.
SUBJECT = "subject"  # what the picture is of: in a studio shot, the product
BACKGROUND = "background"
PERSON = "person"
ZONES = ("upper", "lower", "feet")  # what a model wears there, of which the title picks one

Swatch = tuple[int, int, int, int]  # CIELAB, then the percentage of a part that has that colour


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    swatches: tuple[Swatch, ...]


@dataclass(frozen=True, slots=True)
class Sight:
    """It says nothing about words or palettes, so it stays true for as long as the picture does."""

    key: str  # a digest of the product's image addresses
    stamp: str = ""  # the sizes and times of those that are files
    parts: tuple[Part, ...] = ()
    printed: str = ""
    lacks_objects: bool = False  # the detector has yet to be run on it
    look: tuple[int, ...] = ()


def pair(thing: str, colour: str, level: int) -> str:
    return f"{thing}|{colour}|{level}"
