"""The words of a catalogue: how common each is, which go together, and which say what a product is."""

from collections import Counter, defaultdict
from heapq import nlargest
from itertools import pairwise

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
MOST_RIVALS = 20
THING_SHARE = 0.3  # a rival says what the product is in at least this share of its titles
_NAMED = (Role.BRAND, Role.AUTHOR, Role.CATEGORY, Role.COLOUR)
_LIST_MARKS = frozenset(",;/|>")


class WordAspect:
    def __init__(self, lexicon: Lexicon) -> None:
        self._grammar = Grammar(lexicon)
        self._products = 0
        self._words: Counter[str] = Counter()
        self._stems: Counter[str] = Counter()
        self._pairs: Counter[str] = Counter()
        self._openers: Counter[str] = Counter()
        self._heads: Counter[str] = Counter()
        self._with_head: Counter[str] = Counter()  # `laptop sleev`: titles that have the first and are the second
        self._names: dict[Role, Counter[str]] = {role: Counter() for role in _NAMED}
        self._accented: dict[str, str] = {}

    def read(self, product: Product) -> set[str]:
        titles = (passage.text for passage in product.passages if passage.role is Role.TITLE)
        return set().union(*map(self._grammar.heads, titles))

    def facts(self, found: set[str]) -> Json:
        return {}

    def count(self, product: Product, found: set[str]) -> None:
        self._products += 1
        self._heads.update(found)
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
        self._with_head.update(
            [f"{word} {head}" for word in stems for head in found if word != head and word.isalpha()]
        )
        if self._products % 1000 == 0:
            for table in (self._words, self._stems, self._pairs, self._openers, self._heads, self._with_head):
                _trim(table)

    def summary(self) -> Vocabulary:
        return Vocabulary(
            products=self._products,
            words={word: count for word, count in self._words.items() if word[:1].isalnum()},
            title_stems=dict(self._stems),
            title_pairs=dict(self._pairs),
            names={role: dict(names.most_common(MOST_ENTRIES)) for role, names in self._names.items() if names},
            accented=self._accented,
            openers=dict(self._openers),
            heads=dict(self._heads),
            rivals=self._rivals(),
        )

    def _note_accents(self, text: Text) -> None:
        for token in text.tokens:
            if token.shape is Shape.WORD and not (written := text.raw[token.start : token.end]).isascii():
                self._accented[token.text] = written.lower()

    def _rivals(self) -> dict[str, str]:
        """For each head, the heads that outrank it when a title has both."""
        spelled = {stem(word): word for word, _ in reversed(self._words.most_common()) if word.isalpha()}
        rivals: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for pair, count in self._with_head.items():
            word, head = pair.split()
            is_a_thing = head in spelled and self._heads[head] >= THING_SHARE * self._stems[head]
            if word in self._heads and is_a_thing and count > 3 * self._with_head[f"{head} {word}"]:
                rivals[word].append((count, spelled[head]))
        return {word: " ".join(head for _, head in nlargest(MOST_RIVALS, heads)) for word, heads in rivals.items()}


def _names(text: Text) -> set[str]:
    """A field's value as a name, and each item too where it is a list such as `Men > Shoes`."""
    items: list[list[str]] = [[]]
    for token in text.tokens:
        if token.shape is not Shape.MARK:
            items[-1].append(token.text)
        elif token.text in _LIST_MARKS:
            items.append([])
    return {" ".join(word for item in items for word in item), *map(" ".join, items)} - {""}


def _trim(table: Counter[str]) -> None:
    if len(table) > MOST_ENTRIES:
        kept = dict(table.most_common(MOST_ENTRIES // 2))
        table.clear()
        table.update(kept)
