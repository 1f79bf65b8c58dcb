"""Units of measure, and the other words that sizes are written with."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from purport.model.lexicon import Lexicon
from purport.model.size import Unit
from purport.model.text import Shape, Text
from purport.understand.tokens import fold, tokenize

T = TypeVar("T")
_JOINERS = (".", "-")


def _key(name: str) -> str:
    return " ".join(word for word in tokenize(name).words if word not in _JOINERS)


class Names(Generic[T]):
    """Names of one or more tokens, with or without points and hyphens between them: `cu. ft.`, `amp-hour`."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._values = {_key(name): value for name, value in named}
        self._starts = {key.rsplit(" ", cut)[0] for key in self._values for cut in range(1, key.count(" ") + 1)}

    def get(self, name: str) -> T | None:
        return self._values.get(name)

    def items(self) -> Iterable[tuple[str, T]]:
        return self._values.items()

    def at(self, text: Text, at: int) -> tuple[T, str, int] | None:
        """The longest name that starts at a token: its value, the name, and the place after it."""
        words, found = text.words, None
        name = words[at] if at < len(words) else ""
        while True:
            at += 1
            if name in self._values:
                found = self._values[name], name, at
            if name not in self._starts:
                return found
            at += at < len(words) and words[at] in _JOINERS
            if at >= len(words) or (words[at].isdecimal() and not _is_power(text, at)):
                return found
            name += " " + words[at]


def _is_power(text: Text, at: int) -> bool:
    """The 2 of `m2` or `m²`, unlike that of `3m 2 pack`."""
    return text.tokens[at].glued and text.tokens[at - 1].shape is Shape.WORD


class Units:
    def __init__(self, lexicon: Lexicon) -> None:
        self._languages = list(lexicon["units"].values())
        inventory = lexicon["inventory"]["en"]["units"]
        units = {
            label: Unit(label, entry["dimension"], entry["family"], entry["factor"], entry["base"])
            for label, entry in inventory.items()
        }
        named = [(name, units[label]) for label, entry in inventory.items() for name in entry["names"]]
        named += [(name, units.get(label) or Unit(label, label, label, 1, 1)) for name, label in self._table("names")]
        self.names = Names(named)
        self.labelled = {unit.label: unit for _, unit in named}
        self.axes = {fold(name): axis for name, axis in self._table("axes")}
        self.axes_after_of = self.axes | dict(self._table("axes_after_of"))
        self.comparatives = {fold(name): axis for name, axis in self._table("comparatives")}
        self.mistaken = {
            _key(name): units[label] for one in self._languages for name, label in one.get("mistaken", {}).items()
        }
        self.pack_of = frozenset(tuple(name.split()) for name in self.words("pack_of"))
        self.doubtful = self.words("doubtful")
        self.axis_nouns = self.words("axis_nouns")
        self._touching = self.words("touching")

    def _table(self, key: str) -> Iterator[tuple[str, str]]:
        for language in self._languages:
            yield from ((name, label) for label, names in language.get(key, {}).items() for name in names)

    def words(self, key: str) -> frozenset[str]:
        """One of the lexicon's lists, in all languages."""
        return frozenset(fold(word) for language in self._languages for word in language.get(key, ()))

    def at(self, text: Text, at: int) -> Unit | None:
        """The unit that starts at a token."""
        found = self.named_at(text, at)
        return found[0] if found else None

    def named_at(self, text: Text, at: int) -> tuple[Unit, str, int] | None:
        found = self.names.at(text, at)
        if found and found[1] in self._touching and not text.tokens[at].glued:
            # `1 To` is a terabyte; `1 to 4` is a range.
            return found if text.typed(at, at + 1) in ("To", "A", "K") and not starts_number(text, at + 1) else None
        return found


def starts_number(text: Text, at: int) -> bool:
    return at < len(text.words) and text.words[at][:1].isdecimal()
