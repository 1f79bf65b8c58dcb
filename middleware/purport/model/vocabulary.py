"""Counts of a catalogue's own words."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from purport.model.roles import Role
from purport.model.sentence import SHOP_INTENTS, ContentType, Intent


@dataclass(frozen=True)
class Vocabulary:
    """Each count is a number of products. A phrase is its tokens' texts, joined by spaces, without marks."""

    products: int = 0
    words: dict[str, int] = field(default_factory=dict)  # in any text
    title_stems: dict[str, int] = field(default_factory=dict)
    title_pairs: dict[str, int] = field(default_factory=dict)  # two stems side by side, such as `no show`
    names: dict[Role, dict[str, int]] = field(default_factory=dict)  # brands, authors, categories and colours
    accented: dict[str, str] = field(default_factory=dict)  # `creme` is written `crème`
    openers: dict[str, int] = field(default_factory=dict)  # stems that open a title, as brands do
    heads: dict[str, int] = field(default_factory=dict)  # stems that say what a product is
    rivals: dict[str, str] = field(default_factory=dict)  # with `laptop`, these words make it something else
    allies: dict[str, str] = field(default_factory=dict)  # and these, such as `ssd`, make it a laptop
    types: tuple[ContentType, ...] = ()
    people: dict[str, int] = field(default_factory=dict)  # each word in a person's name, and each two side by side

    @cached_property
    def is_an_office(self) -> bool:
        return any(one.kind.intent not in SHOP_INTENTS for one in self.types) or bool(self.people)

    @cached_property
    def is_mixed(self) -> bool:
        """Whether it holds anything but products."""
        return self.is_an_office or any(one.kind.intent is not Intent.PRODUCT for one in self.types)

    @cached_property
    def name_keys(self) -> frozenset[str]:
        """A rare word of each brand, author and category; never what may be its article, which shoppers leave off."""
        names = (name.split() for role, names in self.names.items() if role is not Role.COLOUR for name in names)
        return frozenset(
            min(
                words[len(words[0]) <= 3 and len(words) > 1 :],
                key=lambda word: (word.isdigit(), self.words.get(word, 0)),
            )
            for words in names
            if words
        )

    def rarity(self, products: int) -> float:
        """The inverse document frequency of something that so many products have, from 0 to about 1."""
        # A handful of products says little about a word, so a small catalogue is taken to be part of a larger one.
        total = max(self.products, 1000)
        return math.log((total + 1) / (min(products, total) + 1)) / math.log(total)

    def share(self, counts: dict[str, int], stem: str) -> float:
        """How often a title's word is one of `counts`, such as `heads`."""
        return counts.get(stem, 0) / (self.title_stems.get(stem, 0) + 1)
