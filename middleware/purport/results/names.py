"""People, organisations, brands and places in a passage, told by their capitals and by what stands round them."""

from collections.abc import Container, Iterator
from enum import StrEnum
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.roles import Role
from purport.model.text import Shape, Text
from purport.model.vocabulary import Vocabulary
from purport.results.passages import Passage
from purport.understand.patterns import expanded_list
from purport.understand.phrases import listed_words
from purport.understand.tokens import phrase

LONGEST_NAME = 6


class Kind(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    BRAND = "brand"
    PLACE = "place"


class Named(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    kind: Kind | None  # None: it has capitals, and nothing says what it is


class ProperNames:
    def __init__(self, lexicon: Lexicon) -> None:
        def listed(key: str) -> frozenset[str]:
            return listed_words(lexicon, "answers", key)

        self._never, self._links, self._honorifics = listed("never_names"), listed("name_links"), listed("honorifics")
        self._never |= listed("weekdays") | listed("months")
        self._places, self._place_nouns, self._into = listed("places"), listed("place_nouns"), listed("before_places")
        self._firms = listed("firm_nouns")
        self._given = frozenset(expanded_list(lexicon, "people", "given"))

    def find(self, passage: Passage, vocabulary: Vocabulary) -> Iterator[Named]:
        """Where every word has a capital, as in a title, only a name that is known counts."""
        text = passage.text
        words = [at for at, token in enumerate(text.tokens) if token.shape is Shape.WORD and len(token.text) > 3]
        is_headline = all(_is_capital(text, at) or text.words[at] in self._never for at in words)
        for first, last in self._runs(text):
            if is_headline:
                yield from self._known(text, first, last, vocabulary.names.get(Role.BRAND, {}))
            else:
                yield Named(first, last, self._kind(text, first, last, vocabulary))

    def _runs(self, text: Text) -> Iterator[tuple[int, int]]:
        first = last = 0
        for at, word in enumerate(text.words):
            is_glued_on = text.tokens[at].glued and at == last > first and word.isalnum()
            if not (is_glued_on or (_is_capital(text, at) and word not in self._never and word not in self._honorifics)):
                continue
            is_linked = at == last + 1 and (text.words[last] in self._links or self._is_inner_mark(text, last))
            if last == first or not (at == last or is_linked):
                yield from [(first, last)] * _is_long_enough(text, first, last)
                first = at
            last = at + 1
        yield from [(first, last)] * _is_long_enough(text, first, last)

    def _is_inner_mark(self, text: Text, at: int) -> bool:
        """As in `O'Neill`, `Saint-Denis` and `J. Smith`."""
        if text.words[at] == ".":
            return len(text.words[at - 1]) == 1
        return text.words[at] in "-'" and text.tokens[at].glued and text.tokens[at + 1].glued

    def _known(self, text: Text, first: int, last: int, brands: Container[str]) -> Iterator[Named]:
        while first < last:
            for end in range(min(last, first + LONGEST_NAME), first, -1):
                key = phrase(text.typed(first, end))
                # A brand such as `Basic` is a plain word anywhere but at the start.
                kind = Kind.BRAND if key in brands and (not first or " " in key) else None
                if kind := kind or (Kind.PLACE if key in self._places else None):
                    yield Named(first, end, kind)
                    first = end - 1
                    break
            first += 1

    def _kind(self, text: Text, first: int, last: int, vocabulary: Vocabulary) -> Kind | None:
        key, words = phrase(text.typed(first, last)), text.words[first:last]
        before = [word for word in text.words[max(0, first - 2) : first] if word != "."][-1:]
        if key in vocabulary.names.get(Role.BRAND, ()):
            return Kind.BRAND
        if key in self._places or (words[1:] and words[-1] in self._place_nouns):
            return Kind.PLACE
        if words[1:] and (words[-1] in self._firms or "&" in words):
            return Kind.ORGANISATION
        if key in vocabulary.people or words[0] in self._given or not self._honorifics.isdisjoint(before):
            return Kind.PERSON
        return Kind.PLACE if not self._into.isdisjoint(before) and not text.typed(first, last).isupper() else None


def _is_capital(text: Text, at: int) -> bool:
    return text.raw[text.tokens[at].start].isupper()


def _is_long_enough(text: Text, first: int, last: int) -> bool:
    return last > first and len(text.typed(first, last)) > 1
