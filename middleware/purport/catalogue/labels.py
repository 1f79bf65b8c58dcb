"""The types and the people that an index's items are labelled with."""

from collections import Counter
from itertools import pairwise

from purport.catalogue.content_types import ContentTypes
from purport.model.lexicon import Lexicon
from purport.model.product import Product
from purport.model.roles import Role
from purport.model.sentence import SHOP_INTENTS, ContentType
from purport.understand.tokens import phrase

MOST_TYPES = 1000
MOST_PEOPLE = 200_000  # words and pairs


class Labels:
    def __init__(self, lexicon: Lexicon) -> None:
        self._content_types = ContentTypes(lexicon)
        self._types: set[tuple[str, str]] = set()
        self._people: Counter[str] = Counter()
        self._has_correspondents = False

    def count(self, product: Product) -> None:
        names: set[str] = set()
        for role, field, value in product.labels:
            if role is not Role.TYPE:
                self._has_correspondents |= role is not Role.AUTHOR
                words = [word for word in phrase(value).split() if word.isalpha()]
                names.update(words, map(" ".join, pairwise(words)))
            elif len(self._types) < MOST_TYPES:
                self._types.add((field, value))
        self._people.update(name for name in names if name in self._people or len(self._people) < MOST_PEOPLE)

    def people(self) -> dict[str, int]:
        """A bookshop has none: its authors are names, like brands."""
        is_an_office = self._has_correspondents or any(one.kind.intent not in SHOP_INTENTS for one in self.types())
        return dict(self._people) if is_an_office else {}

    def types(self) -> tuple[ContentType, ...]:
        kinds = ((field, value, self._content_types.kind(value)) for field, value in sorted(self._types))
        return tuple(ContentType(field, value, kind) for field, value, kind in kinds if kind)
