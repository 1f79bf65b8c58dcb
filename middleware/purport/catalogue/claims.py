"""What one product says that it has, and that it lacks."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from purport.model.exclusion import Thing
from purport.model.lexicon import Lexicon
from purport.model.product import Passage, Product
from purport.model.roles import Role
from purport.model.text import Shape, Text
from purport.understand.negators import Item, Negations, Negator, Way, precedes_free
from purport.understand.phrases import listed_words
from purport.understand.things import key_of, plural, span_key
from purport.understand.tokens import stem, tokenize

Stems = tuple[str, ...]
_MOST_CANDIDATES = 200  # past this, a product's further denials go unread, which only keeps it out
_FUSION = re.compile(r"[^\W\d_][:._](?=[^\W\d_])")
_FRIEND_LENGTHS = (2, 3, 4)


class Denial(IntEnum):
    """How hard it is for an index to show."""

    PLAIN = 1  # `nut free`
    STOP_WORD = 2  # `no nuts`: many analyzers drop the negator
    INDIRECT = 3  # `free from gluten, dairy and nuts`


class _Pattern(NamedTuple):
    """A thing's words as stems."""

    terms: dict[str, list[tuple[Stems, str]]]  # by first stem, each with the list of `Thing` that it is in
    friends: frozenset[Stems]
    denied_by: list[Stems]


class _Words(NamedTuple):
    """A passage without its marks, as an index holds it."""

    role: Role
    stems: Stems
    parted: frozenset[int]  # a comma or the like stands before these places
    fused: frozenset[int]  # the standard tokenizer makes one word of these and a neighbour: `Ingredients:sugar`
    denied: dict[int, Denial]  # by place


class _Mention(NamedTuple):
    kind: str  # the list of `Thing` that its words are in
    role: Role
    denial: Denial | None
    seems_excused: bool  # an index has it beside a negator, in a false friend, or fused with another word

    @property
    def is_excusable(self) -> bool:
        return self.kind == "usually" or (self.kind == "imitated" and self.role is not Role.INGREDIENTS)


def _stems(phrase: str) -> Stems:
    return tuple(key_of(phrase).split())


class ClaimReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.negations = Negations(lexicon)
        self._things = things = self.negations.things
        indexed = listed_words(lexicon, "negation", "indexed_words") | listed_words(lexicon, "negation", "free")
        self.indexed = indexed | frozenset(map(key_of, indexed))
        self.pattern = lru_cache(maxsize=5000)(self._pattern)
        self.families: dict[str, list[str]] = {}  # the things that each word or phrase shows
        self.friend_pairs: set[tuple[str, str]] = set()
        for name in sorted(things.english):
            pattern = self.pattern(name)
            for stems in {stems for terms in pattern.terms.values() for stems, _ in terms}:
                self.families.setdefault(" ".join(stems), []).append(name)
            self.friend_pairs.update(pair for stems in pattern.friends for pair in pairwise(stems))
        groups = {group for name in things.english for group in things.named(name, things.languages).false_friends}
        words = {word for group in groups for word in tokenize(" ".join(group.words + group.phrases)).words}
        seconds = {second for _, second in self.friend_pairs}
        self.friend_ends = frozenset(form for word in words if stem(word) in seconds for form in (word, plural(word)))

    def _pattern(self, name: str) -> _Pattern:
        is_known = name in self._things.english
        thing = self._things.named(name, self._things.languages) if is_known else Thing(name, name, ())
        terms: dict[str, list[tuple[Stems, str]]] = (
            {} if is_known else {name.split()[0]: [(tuple(name.split()), "names")]}
        )
        for kind in ("names", "kinds", "imitated", "usually"):
            for stems in dict.fromkeys(map(_stems, getattr(thing, kind))):
                terms.setdefault(stems[0], []).append((stems, kind))
        friends = [
            phrase
            for group in thing.false_friends
            for phrase in (*group.phrases, *(f"{before} {word}" for before in group.before for word in group.words))
        ]
        return _Pattern(terms, frozenset(map(_stems, friends)), list(map(_stems, thing.denied_by)))

    def key(self, name: str) -> str:
        return key_of(name) if name in self._things.english else name

    def denied_items(self, text: Text, negator: Negator) -> list[Item]:
        """A list counts only as far as a conjunction closes it: `no salt, almonds, honey` denies salt alone."""
        if negator.way is Way.FREE:
            return self.negations.before(text, negator)
        if negator.way is Way.EXCEPT and text.words[negator.last - 1] != "not":  # `all natural except sugar`
            return []
        extent = partial(self.negations.plain_item, text, language=negator.language)
        items = list(self.negations.after(text, negator.last, extent))
        if items and precedes_free(text, items[0].last):  # `not nut free`
            return []
        # `without salt and almonds` goes on; `no salt and almonds` may not.
        links = ("either", "both") if negator.way is Way.WITHOUT else ("either",)
        end = next((place for place, item in enumerate(items) if item.link in ("either", "both")), 0)
        while end and end + 1 < len(items) and items[end + 1].link == items[end].link == "either":
            end += 1
        return items[: end + 1] if end and items[end].link in links else items[:1]


class Claims:
    """Things go by their keys."""

    def __init__(self, reader: ClaimReader, product: Product) -> None:
        self._reader = reader
        self._passages = product.passages
        self._denied: list[dict[int, Denial]] = [{} for _ in product.passages]
        self.denied: dict[str, Denial] = {}  # it says that it lacks these, and nowhere that it has them
        self.disguised: set[str] = set()  # it has these, though its words without their marks may seem to deny them
        suspects = dict.fromkeys(key for at, passage in enumerate(product.passages) for key in self._scan(at, passage))
        names = dict.fromkeys(name for key in suspects for name in reader.families.get(key, [key]))
        for name in list(names)[:_MOST_CANDIDATES]:
            self._judge(name)

    def ingredients(self) -> set[str]:
        """The known things that it lists as ingredients."""
        listed = (words.stems for words in self._words if words.role is Role.INGREDIENTS)
        phrases = {" ".join(stems[at : at + n]) for stems in listed for at in range(len(stems)) for n in (1, 2)}
        names = {name for phrase in phrases for name in self._reader.families.get(phrase, ())}
        return {self._reader.key(name) for name in names if self._sift(name)[0]}

    def _scan(self, index: int, passage: Passage) -> Iterator[str]:
        """Note what the passage denies, and yield every phrase that is, or could be taken to be, denied."""
        text, reader = passage.text, self._reader
        for negator in reader.negations.negators(text):
            for item in reader.denied_items(text, negator):
                denial = _denial(text, negator, item, reader.indexed)
                self._denied[index].update(dict.fromkeys(range(item.first, item.last), denial))
                yield from _phrases(text, item, negator.way is Way.FREE)
            yield from _neighbours(text, negator)
        if not reader.friend_ends.isdisjoint(text.words):
            yield from self._parted_friends(text)
        for at in _fusing_marks(text):
            spans = ((max(at - 2, 0), at), (at - 1, at), (at + 1, at + 2), (at + 1, at + 3))
            yield from (key for span in spans if (key := span_key(text, *span)) in reader.families)

    def _parted_friends(self, text: Text) -> Iterator[str]:
        """`soy, milk`."""
        tokens, ends = text.tokens, self._reader.friend_ends
        for at in [at for at, token in enumerate(tokens) if token.text in ends and at > 1]:
            if tokens[at - 1].shape is Shape.MARK:
                before = next(
                    (token for token in reversed(tokens[max(at - 4, 0) : at]) if token.shape is not Shape.MARK), None
                )
                if before and (before.stem, tokens[at].stem) in self._reader.friend_pairs:
                    yield from (before.stem, tokens[at].stem)

    @cached_property
    def _words(self) -> list[_Words]:
        return [_without_marks(passage, denied) for passage, denied in zip(self._passages, self._denied, strict=True)]

    def _mentions(self, pattern: _Pattern) -> Iterator[_Mention]:
        """Every place where the thing's words stand, but for true false friends."""
        for words in self._words:
            if pattern.terms.keys().isdisjoint(words.stems):
                continue
            for at, first in enumerate(words.stems):
                for stems, kind in pattern.terms.get(first, ()):
                    span = range(at, at + len(stems))
                    if words.stems[at : span.stop] != stems:
                        continue
                    friends = list(_friends_over(words, span, pattern))
                    if not any(words.parted.isdisjoint(friend[1:]) for friend in friends):
                        denial = next((words.denied[place] for place in span if place in words.denied), None)
                        beside = {*words.stems[max(at - 1, 0) : at], *words.stems[span.stop : span.stop + 1]}
                        seems_excused = bool(friends or self._reader.indexed & beside or words.fused.intersection(span))
                        yield _Mention(kind, words.role, denial, seems_excused)

    def _sift(self, name: str) -> tuple[list[_Mention], list[_Mention]]:
        """The mentions that show the product has a thing, and those that deny it."""
        pattern = self._reader.pattern(name)
        mentions = list(self._mentions(pattern))
        denials = [mention for mention in mentions if mention.denial is not None]
        affirmed = [mention for mention in mentions if mention.denial is None]
        if any(mention.is_excusable for mention in affirmed) and (
            any(mention.kind == "names" for mention in denials) or self._has_any(pattern.denied_by)
        ):
            affirmed = [mention for mention in affirmed if not mention.is_excusable]
        return affirmed, denials

    def _has_any(self, phrases: list[Stems]) -> bool:
        texts = [f" {' '.join(words.stems)} " for words in self._words]
        return any(f" {' '.join(phrase)} " in text for phrase in phrases for text in texts)

    def _judge(self, name: str) -> None:
        key = self._reader.key(name)
        affirmed, denials = self._sift(name)
        if affirmed:
            # In a keyword field, a denial of the name hides every other use of the name.
            is_denied = any(mention.kind == "names" for mention in denials)
            hidden = [mention.seems_excused or (is_denied and mention.kind == "names") for mention in affirmed]
            if any(hidden) and all(hides or m.is_excusable for hides, m in zip(hidden, affirmed, strict=True)):
                self.disguised.add(key)
        elif denials:
            self.denied[key] = max(mention.denial or Denial.PLAIN for mention in denials)


def _denial(text: Text, negator: Negator, item: Item, indexed: frozenset[str]) -> Denial:
    between = text.words[item.last : negator.first] + text.words[negator.last : item.first]
    word = text.words[negator.last - 1]
    if between not in ((), ("-",)) or word not in indexed or (item.name is None and item.last - item.first > 1):
        return Denial.INDIRECT
    return Denial.PLAIN if negator.way is Way.FREE or word in ("without", "non") else Denial.STOP_WORD


def _phrases(text: Text, item: Item, is_before: bool) -> Iterator[str]:
    """Each run of an item's words, and the item with one more word, since `no car | seat` has no known end."""
    stems = span_key(text, item.first, item.last).split()
    yield from (" ".join(stems[first:last]) for last in range(len(stems) + 1) for first in range(last))
    further = item.first - 1 if is_before else item.last
    if 0 <= further < len(text.tokens) and text.tokens[further].shape is Shape.WORD:
        yield span_key(text, min(further, item.first), max(further + 1, item.last))


def _neighbours(text: Text, negator: Negator) -> Iterator[str]:
    """The words that an index, which has no marks, holds next to a negator."""
    if negator.way is Way.FREE and (before := span_key(text, max(negator.first - 4, 0), negator.first).split()):
        yield from (" ".join(before[-count:]) for count in (1, 2))
    if negator.way is not Way.FREE and (after := span_key(text, negator.last, negator.last + 4).split()):
        yield from (" ".join(after[:count]) for count in (1, 2))


def _fusing_marks(text: Text) -> list[int]:
    starts = {match.start() + 1 for match in _FUSION.finditer(text.raw)}
    return [at for at, token in enumerate(text.tokens) if token.start in starts] if starts else []


def _without_marks(passage: Passage, denied: dict[int, Denial]) -> _Words:
    stems: list[str] = []
    parted, fused, places = set(), set[int](), {}
    fusing = set(_fusing_marks(passage.text))
    for at, token in enumerate(passage.text.tokens):
        if token.shape is not Shape.MARK:
            if at in denied:
                places[len(stems)] = denied[at]
            stems.append(token.stem)
        elif token.text not in "-'*":
            parted.add(len(stems))
            fused.update((len(stems) - 1, len(stems)) if at in fusing else ())
    return _Words(passage.role, tuple(stems), frozenset(parted), frozenset(fused), places)


def _friends_over(words: _Words, span: range, pattern: _Pattern) -> Iterator[range]:
    for length in _FRIEND_LENGTHS if pattern.friends else ():
        for first in range(max(span.stop - length, 0), span.start + 1):
            if words.stems[first : first + length] in pattern.friends:
                yield range(first, first + length)
