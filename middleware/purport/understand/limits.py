"""What the recognisers of prices, ratings and dates have in common."""

from collections.abc import Iterator
from typing import Literal

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit, Order
from purport.model.profile import Profile
from purport.model.reading import Reading
from purport.model.roles import Role
from purport.model.text import Text
from purport.understand.comparators import Relation
from purport.understand.phrases import Phrases, tabled_phrases

On = Literal["price", "rating", "date"]

WORDS = {
    Relation.BELOW: "under",
    Relation.AT_MOST: "up to",
    Relation.ABOVE: "over",
    Relation.AT_LEAST: "at least",
    Relation.AROUND: "around",
}


def has_field(profile: Profile, on: On) -> bool:
    """With no catalogue at all, everything is read."""
    found = profile.roles.prices if on == "price" else profile.roles.of(Role(on))
    return bool(found) or not profile.schema


def one_sided(on: On, label: str, relation: Relation, value: float) -> Limit:
    if relation in (Relation.BELOW, Relation.AT_MOST):
        return Limit(on, label, high=value, high_included=relation is Relation.AT_MOST)
    return Limit(on, label, low=value, low_included=relation is Relation.AT_LEAST)


def titles_with(text: Text, second: int, profile: Profile) -> int:
    """How many titles have a token and the word before it side by side."""
    pair = [token.stem for token in text.tokens[max(second - 3, 0) : second + 1] if token.text[0].isalnum()][-2:]
    return profile.vocabulary.title_pairs.get(" ".join(pair), 0) if second < len(text.tokens) else 0


def is_title(text: Text, first: int, last: int, profile: Profile) -> bool:
    """Whether titles carry these tokens together with the words on both sides: `The Oldest Living Things`."""
    seams = range(max(first, 1), min(last + 1, len(text.tokens)))
    return len(seams) >= 2 and all(titles_with(text, second, profile) for second in seams)


class Orders:
    def __init__(self, lexicon: Lexicon, topic: str, on: On) -> None:
        self._phrases = Phrases(
            (phrase, Order(on, descending=first == "highest"))
            for phrase, first in tabled_phrases(lexicon, topic, "orders")
        )
        self.triggers = self._phrases.triggers

    def __call__(self, text: Text, profile: Profile) -> Iterator[Reading[Order]]:
        for first, last, order in self._phrases.find(text.words):
            if not is_title(text, first, last, profile):
                yield Reading(first, last, order)
