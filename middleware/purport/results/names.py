"""People, organisations, brands and places in a passage, told by their capitals and by what stands round them."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from itertools import pairwise, takewhile
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.roles import Role
from purport.model.text import Shape, Text
from purport.model.vocabulary import Vocabulary
from purport.results.passages import Passage
from purport.understand.phrases import listed_words
from purport.understand.tokens import phrase

LONGEST_NAME = 6
SHORTEST_HEADLINE = 5  # words; fewer may all be names
LONGEST_BRAND = 3
FEWEST_OF_A_BRAND = 10  # titles
BRAND_SHARE = 0.85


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
        self._never |= listed("weekdays") | listed("months") | self._honorifics
        self._places, self._place_nouns, self._into = listed("places"), listed("place_nouns"), listed("before_places")
        self._firms = listed("firm_nouns")
        self._given = {name for entry in lexicon["people"].values() for name in entry["given"].split()}

    def find(self, passage: Passage, profile: Profile, verbs: Collection[str] = ()) -> Iterator[Named]:
        """Where capitals say nothing, as in a title, only a known name counts, unless `verbs` part them."""
        text, vocabulary = passage.text, profile.vocabulary
        words = [at for at, word in enumerate(text.words) if word.isalpha() and word[2:] and word not in self._never]
        is_headline = passage.is_title or (
            len(words) >= SHORTEST_HEADLINE and all(_is_capital(text, at) for at in words)
        )
        if opening := passage.is_title and _opening_brand(text, vocabulary):
            yield Named(0, opening, Kind.BRAND)
        for first, last in self._runs(text, verbs):
            if is_headline and not verbs:
                yield from self._known(text, max(first, opening), last, vocabulary)
            elif text.words[last : last + 1] != (":",):
                yield Named(first, last, self._kind(text, first, last, profile))

    def _runs(self, text: Text, verbs: Collection[str]) -> Iterator[tuple[int, int]]:
        first = last = 0
        for at, word in enumerate(text.words):
            is_glued_on = text.tokens[at].glued and at == last > first and word.isalnum()
            is_plain = word in self._never or text.tokens[at].stem in verbs
            if not (is_glued_on or (_is_capital(text, at) and not is_plain)):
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

    def _known(self, text: Text, first: int, last: int, vocabulary: Vocabulary) -> Iterator[Named]:
        while first < last:
            ends = range(min(last, first + LONGEST_NAME), first, -1)
            found = (Named(first, end, self._listed(phrase(text.typed(first, end)), vocabulary)) for end in ends)
            # A brand such as `Basic` is a plain word anywhere but at the start.
            sure = (one for one in found if one.kind and (one.kind is Kind.PLACE or not first or one.last > first + 1))
            if named := next(sure, None):
                yield named
            first = named.last if named else first + 1

    def _listed(self, key: str, vocabulary: Vocabulary) -> Kind | None:
        if key in vocabulary.names.get(Role.BRAND, ()):
            return Kind.BRAND
        return Kind.PLACE if key in self._places else None

    def _kind(self, text: Text, first: int, last: int, profile: Profile) -> Kind | None:
        written, words = text.typed(first, last), text.words[first:last]
        before = [word for word in text.words[max(0, first - 2) : first] if word != "."][-1:]
        if kind := self._listed(phrase(written), profile.vocabulary):
            return kind
        if words[1:] and words[-1] in self._place_nouns:
            return Kind.PLACE
        if words[1:] and (words[-1] in self._firms or "&" in words):
            return Kind.ORGANISATION
        if words[0] in self._given or not self._honorifics.isdisjoint(before):
            return Kind.PERSON
        # In a shop, `in Midnight Frost` is a finish.
        is_a_place = not self._into.isdisjoint(before) and written.istitle() and not is_a_shop(profile)
        return Kind.PLACE if is_a_place else None


def is_a_shop(profile: Profile) -> bool:
    return bool(profile.roles.prices or profile.roles.of(Role.BRAND))


def _opening_brand(title: Text, vocabulary: Vocabulary) -> int:
    """With no field for brands, the end of the words that many titles open with and few have anywhere else."""
    stems = [token.stem for token in takewhile(lambda token: token.shape is Shape.WORD, title.tokens[:LONGEST_BRAND])]
    opened = vocabulary.openers.get(stems[0], 0) if stems else 0
    if Role.BRAND in vocabulary.names or vocabulary.people or opened < FEWEST_OF_A_BRAND:
        return 0
    pairs = (vocabulary.title_pairs.get(" ".join(pair), 0) for pair in pairwise(stems))
    length = 1 + len(list(takewhile(lambda together: together >= BRAND_SHARE * opened, pairs)))
    return length if opened >= BRAND_SHARE * vocabulary.words.get(title.words[0], opened) else 0


def _is_capital(text: Text, at: int) -> bool:
    return text.raw[text.tokens[at].start].isupper()


def _is_long_enough(text: Text, first: int, last: int) -> bool:
    return last > first and len(text.typed(first, last)) > 1
