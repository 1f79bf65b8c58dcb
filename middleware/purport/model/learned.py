"""What was learned from a site's clicks or judgments: numbers and strings, never code."""

from dataclasses import dataclass, field
from typing import NamedTuple

KIND = "learned"  # in the state store
KIND_BEFORE = "learned-before"  # the model that a rollback brings back


@dataclass(frozen=True, slots=True)
class Tree:
    """A label tree with a linear model at each node. `plan/label_tree.py` has the layout of the arrays."""

    features: tuple[str, ...]
    rarities: bytes
    depth: int
    below: bytes
    keys: bytes
    starts: bytes
    slots: bytes
    values: bytes


class Level(NamedTuple):
    strength: float
    ids: tuple[str, ...]


class Importance(NamedTuple):
    """Of a word, each as its distance from an ordinary word's."""

    needed: float  # how often the right product's title has it, when the query does
    unprompted: float  # how often the query lacks it, when the right product's title has it


class Mix(NamedTuple):
    """What one unit of each learned signal is worth, in points."""

    memory: float = 0
    classifier: float = 0
    popularity: float = 0
    needed: float = 0
    unprompted: float = 0


@dataclass(frozen=True, slots=True)
class Learned:
    products: tuple[str, ...] = ()  # ids; the memory and the tree hold places in it
    memory: dict[str, bytes] = field(default_factory=dict)  # for each query, its products and their shares
    tree: Tree | None = None
    popular: tuple[Level, ...] = ()
    words: dict[str, Importance] = field(default_factory=dict)  # by stem
    mix: Mix = field(default_factory=Mix)
    weights: dict[str, float] = field(default_factory=dict)  # in place of the ranking weights of the same names
    encoder: str | None = None  # the one that those weights suit


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a model says about one query."""

    points: dict[str, float] = field(default_factory=dict)  # by product id
    admitted: tuple[str, ...] = ()  # so likely that they are hits whatever words they have
    guessed: tuple[str, ...] = ()  # less likely; hits only where a part of the query is enough
    popular: tuple[Level, ...] = ()  # in points
    remembered: tuple[str, ...] = ()  # chosen for this very query
