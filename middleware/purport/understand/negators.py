"""The grammar of negation that queries and products share: negators, and the lists of things after and before them."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.text import Shape, Text
from purport.understand.phrases import Match, Phrases, listed_phrases, listed_words
from purport.understand.things import ENGLISH, Things
from purport.understand.tokens import fold

MOST_LISTED = 12
_OPENERS = ("-", ":", '"', "(")


class Way(StrEnum):
    """Each but the last is a list in `negation.toml`."""

    WITHOUT = "without"
    NO = "no"
    NON = "non"
    EXCEPT = "except"
    NOT = "not"
    FREE = "free"
    MINUS = "minus"


class Negator(NamedTuple):
    first: int
    last: int
    way: Way
    language: str


class Item(NamedTuple):
    """One thing in a negator's list."""

    first: int
    last: int
    name: str | None  # its English name, if the lexicon has it
    link: str | None = None  # what joins it to the item before: `either`, `both`, `comma` or `space`


Extent = Callable[[int], Item | None]  # the item that starts at a token


def precedes_free(text: Text, last: int) -> bool:
    return text.words[last : last + 1] == ("free",) or text.words[last : last + 2] == ("-", "free")


class Negations:
    def __init__(self, lexicon: Lexicon) -> None:
        self.things = Things(lexicon)
        self._negators = Phrases(
            (phrase, (way, language))
            for language, entry in lexicon["negation"].items()
            for key, way in (*((way.value, way) for way in Way), ("missing", Way.FREE))
            for phrase in entry.get(key, ())
        )
        self.triggers = self._negators.triggers
        self._fillers = listed_phrases(lexicon, "negation", "fillers")
        self._modifiers = listed_phrases(lexicon, "negation", "modifiers")
        self._links = listed_phrases(lexicon, "negation", "either", "both")
        # Apart, since the `für` of German is the `fur` of English.
        self._stops = {
            language: frozenset(map(fold, entry["stops"] + lexicon["negation"][ENGLISH]["stops"]))
            for language, entry in lexicon["negation"].items()
        }
        self._listed = listed_words(lexicon, "negation", "listed")
        self._never_sold = listed_words(lexicon, "negation", "never_sold")
        self._free_of_charge = listed_words(lexicon, "negation", "free_of_charge")
        self._hedges = listed_words(lexicon, "negation", "hedges")

    def negators(self, text: Text) -> Iterator[Negator]:
        for first, last, (way, language) in self._negators.find(text.words):
            # The hyphen of `sugar-free from Acme` gives `free` to the word before it.
            if first and text.words[first - 1 : first + 1] == ("-", "free") and text.tokens[first].glued:
                yield Negator(first, first + 1, Way.FREE, language)
            else:
                yield Negator(first, last, way, language)

    def is_word(self, text: Text, at: int, language: str = ENGLISH) -> bool:
        """Whether a token could be, or be part of, the name of a thing."""
        is_word = 0 <= at < len(text.tokens) and text.tokens[at].shape is Shape.WORD
        return is_word and text.words[at] not in self._stops[language]

    def plain_item(self, text: Text, at: int, language: str) -> Item | None:
        """A known name or else one word, with any modifiers before it."""
        first = at
        known = self.things.at(text, at, language)
        while (modifier := self._modifiers.at(text.words, at)) and self.is_word(text, modifier.last, language):
            if (known and known.last > modifier.last) or at - first > 2:
                break
            at = modifier.last
            known = self.things.at(text, at, language)
        if known:
            return Item(first, known.last, known.value if at == first else None)
        return Item(first, at + 1, None) if self.is_word(text, at, language) else None

    def after(self, text: Text, at: int, extent: Extent, most: int = MOST_LISTED) -> Iterator[Item]:
        """Whatever could be a list from a token on. The caller judges where it ends."""
        link = None
        for _ in range(most):
            at += at < len(text.words) and text.words[at] in _OPENERS
            for _ in range(3):
                at = filler.last if (filler := self._fillers.at(text.words, at)) else at
            item = extent(at) if at < len(text.words) else None
            if item is None:
                return
            yield item._replace(link=link)
            link, at = self._link(text, item)
            if link is None:
                return

    def _link(self, text: Text, item: Item) -> tuple[str | None, int]:
        has_comma = text.words[item.last : item.last + 1] == (",",)
        at = item.last + has_comma
        if link := self._links.at(text.words, at):
            return link.value, link.last
        if has_comma:
            return "comma", at
        runs_on = item.name and not self._never_sold.isdisjoint(text.words[at : at + 1])
        return "space" if runs_on and text.words[at + 1 : at + 2] != ("free",) else None, at

    def before(self, text: Text, free: Negator) -> list[Item]:
        """The things before `free`, in order. None after a hedge, as in `not nut free`, or in `sugar, free range`."""
        is_joined = free.first > 0 and text.words[free.first - 1] == "-" and text.tokens[free.first - 1].glued
        last = free.first - is_joined
        if not is_joined and not self._free_of_charge.isdisjoint(text.words[free.last : free.last + 1]):
            return []
        if not self.is_word(text, last - 1, free.language):
            return []
        known = self.things.before(text, last, free.language)
        items = [Item(*known) if known else Item(last - 1, last, None)]
        while len(items) < MOST_LISTED and (item := self._listed_before(text, items, free.language)):
            items.insert(0, item)
        return [] if self._is_hedged(text, items[0].first) else items

    def _listed_before(self, text: Text, items: list[Item], language: str) -> Item | None:
        """In `oats, almonds, gluten free` there is no list; in `soy, dairy and nut free` there is."""
        at = items[0].first
        link: Match[str] | None = self._links.before(text.words, at)
        at = link.first if link else at
        has_comma = at > 0 and text.words[at - 1] == ","
        at -= has_comma
        at -= at > 0 and text.words[at - 1] == "-"
        word = text.words[at - 1] if at > 0 else ""
        is_joined = link is not None or (has_comma and len(items) > 1)
        if not (word in self._never_sold or (is_joined and word in self._listed)):
            return None
        known = self.things.before(text, at, language)
        return Item(*known) if known else Item(at - 1, at, None)

    def _is_hedged(self, text: Text, first: int) -> bool:
        for word in reversed(text.words[max(first - 4, 0) : first]):
            if word in ".,;!":
                return False
            if word in self._hedges:
                return True
        return False
