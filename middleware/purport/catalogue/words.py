"""The words of a catalogue: how common each is, which go together, and which say what a product is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import pairwise

from purport.catalogue.counts import keep_commonest
from purport.catalogue.labels import Labels
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product
from purport.model.roles import Role
from purport.model.text import Shape, Text
from purport.model.vocabulary import Vocabulary
from purport.understand.grammar import Grammar
from purport.understand.tokens import stem

# A table that passes this size forgets its rarest half, so that memory does not grow with the catalogue.
MOST_ENTRIES = 400_000
MOST_HEAD_PAIRS = 120_000  # only the commonest of these are ever used
# One-off serial numbers are what grows with a large catalogue, and the table of codes knows those that matter.
MOST_SERIALS = 50_000
_SERIAL = re.compile(r"\d{5}")
MOST_COMPANIONS = 30
THING_SHARE = 0.3  # a rival says what the product is in at least this share of its titles
MOSTLY_A_THING = 0.4  # a head needs no allies above this share of its titles
ALLY_SHARE = 0.3  # of the ally's titles
ALLY_COVER = 0.4  # of the head's
LEAST_ALLY_COUNT = 20
_Companion = tuple[str, int, str]  # a stem, a count of titles, and a word
_NAMED = (Role.BRAND, Role.AUTHOR, Role.CATEGORY, Role.COLOUR)
_LIST_MARKS = frozenset(",;/|>")


class WordAspect:
    def __init__(self, lexicon: Lexicon) -> None:
        self._grammar = Grammar(lexicon)
        self._labels = Labels(lexicon)
        self._products = 0
        self._words: Counter[str] = Counter()
        self._stems: Counter[str] = Counter()
        self._pairs: Counter[str] = Counter()
        self._openers: Counter[str] = Counter()
        self._heads: Counter[str] = Counter()
        self._with_head: Counter[str] = Counter()  # `laptop sleev`: titles that have the first and are the second
        self._outranked: Counter[str] = Counter()  # the same for the last head, and for accessories
        self._names: dict[Role, Counter[str]] = {role: Counter() for role in _NAMED}
        self._accented: dict[str, str] = {}

    def read(self, product: Product) -> list[str]:
        titles = (passage.text for passage in product.passages if passage.role is Role.TITLE)
        return next(map(self._grammar.heads, titles), [])

    def facts(self, found: list[str]) -> Json:
        return {}

    def count(self, product: Product, found: list[str]) -> None:
        self._products += 1
        if product.labels:
            self._labels.count(product)
        self._heads.update(set(found))
        self._words.update(set().union(*(passage.text.words for passage in product.passages)))
        titles = []
        for passage in product.passages:
            if passage.role is Role.TITLE:
                titles.append([token.stem for token in passage.text.tokens if token.shape is not Shape.MARK])
            elif passage.role in _NAMED:
                self._names[passage.role].update(_names(passage.text))
            if not passage.text.raw.isascii() and len(self._accented) < MOST_ENTRIES:
                self._note_accents(passage.text)
        stems = set().union(*titles)
        self._stems.update(stems)
        self._openers.update({title[0] for title in titles if title})
        self._pairs.update({f"{left} {right}" for title in titles for left, right in pairwise(title)})
        others = [word for word in stems if word.isalpha() and word not in found]
        outranking = {*found[-1:], *(stems & self._grammar.accessories)}
        self._outranked.update([f"{word} {head}" for word in others for head in outranking if word != head])
        self._with_head.update([f"{word} {head}" for word in others for head in set(found)])
        if self._products % 1000 == 0:
            for table in (self._words, self._stems, self._pairs, self._openers, self._heads):
                _trim(table, MOST_ENTRIES)
            for table in (self._with_head, self._outranked):
                _trim(table, MOST_HEAD_PAIRS)
        if self._products % 10_000 == 0:
            for table in (self._words, self._stems, self._pairs, self._openers):
                _forget_serials(table)

    def summary(self) -> Vocabulary:
        if len(self._pairs) > MOST_ENTRIES // 2:  # every worker holds them, and twice over during a swap
            keep_commonest(self._pairs, MOST_ENTRIES // 2)
        spelled = {stem(word): word for word, _ in reversed(self._words.most_common()) if word.isalpha()}
        return Vocabulary(
            products=self._products,
            words={word: count for word, count in self._words.items() if word[:1].isalnum()},
            title_stems=dict(self._stems),
            title_pairs=dict(self._pairs),
            names={role: dict(names.most_common(MOST_ENTRIES)) for role, names in self._names.items() if names},
            accented=self._accented,
            openers=dict(self._openers),
            heads=dict(self._heads),
            rivals=_commonest(self._rivals(spelled)),
            allies=_commonest(self._allies(spelled)),
            types=self._labels.types(),
            people=self._labels.people(),
        )

    def _note_accents(self, text: Text) -> None:
        for token in text.tokens:
            if token.shape is Shape.WORD and not (written := text.raw[token.start : token.end]).isascii():
                self._accented[token.text] = written.lower()

    def _rivals(self, spelled: dict[str, str]) -> Iterator[_Companion]:
        """The heads that outrank a word when a title has both."""
        for pair, count in self._outranked.items():
            word, head = pair.split()
            is_a_thing = head in self._grammar.accessories or self._heads[head] >= THING_SHARE * self._stems[head]
            if head in spelled and is_a_thing and count > 3 * self._outranked[f"{head} {word}"]:
                yield word, count, spelled[head]

    def _allies(self, spelled: dict[str, str]) -> Iterator[_Companion]:
        """The words that go with a head, and with little else, where many titles that have it sell something else."""
        for pair, count in self._with_head.items():
            word, head = pair.split()
            is_often_mentioned = self._heads[head] < MOSTLY_A_THING * self._stems[head]
            is_telling = count >= max(LEAST_ALLY_COUNT, ALLY_SHARE * self._stems[word], ALLY_COVER * self._heads[head])
            if word in spelled and is_often_mentioned and is_telling and head not in self._grammar.accessories:
                yield head, count, spelled[word]


def _commonest(companions: Iterable[_Companion]) -> dict[str, str]:
    table = defaultdict(list)
    for key, count, word in companions:
        table[key].append((count, word))
    return {key: " ".join(word for _, word in nlargest(MOST_COMPANIONS, words)) for key, words in table.items()}


def _names(text: Text) -> set[str]:
    """A field's value as a name, and each item too where it is a list such as `Men > Shoes`."""
    items: list[list[str]] = [[]]
    for token in text.tokens:
        if token.shape is not Shape.MARK:
            items[-1].append(token.text)
        elif token.text in _LIST_MARKS:
            items.append([])
    return {" ".join(word for item in items for word in item), *map(" ".join, items)} - {""}


def _forget_serials(table: Counter[str]) -> None:
    serials = [key for key, count in table.items() if count == 1 and _SERIAL.search(key)]
    if len(serials) > MOST_SERIALS:
        for key in serials:
            del table[key]


def _trim(table: Counter[str], most: int) -> None:
    if len(table) > most:
        keep_commonest(table, most // 2)
