"""What a product's picture adds to its facts."""

from dataclasses import asdict

from purport.model.json import Json
from purport.model.picture import BACKGROUND, LABELS_FIELD, PERSON, SUBJECT, ZONES, Part, Sight, pair
from purport.model.product import Passage, Product
from purport.model.roles import Role
from purport.understand.depictions import Depictions
from purport.understand.tokens import tokenize

_LEAST_LEVEL = 5  # that is stored for anything but the subject, whose weak matches still have to be put in order
_TELLING_WORDS = 3  # in the title of something that is for sale


class PictureFacts:
    def __init__(self, depictions: Depictions) -> None:
        self._depictions = depictions

    def title_words(self, product: Product) -> list[str]:
        """Those that say something, as `IMG_0412.jpg` and `Untitled 3` do not."""
        titles = (passage.text.raw.lower() for passage in product.passages if passage.role is Role.TITLE)
        words = (word.strip(",.:;()").replace("-", "") for title in titles for word in title.split())
        return [word for word in words if word.isalpha() and word not in self._depictions.untitled]

    def read(self, product: Product, sight: Sight, has_price: bool) -> tuple[Json, tuple[Passage, ...]]:
        """The facts, and the passages by which the picture's words and codes join the product's own."""
        parts = [part for part in sight.parts if part.name not in (SUBJECT, *ZONES)]
        things = sorted({part.name for part in parts} - {BACKGROUND})
        if subject := self._subject(product, sight):
            parts.append(Part(SUBJECT, subject.swatches))
        # A sofa is not found by the lamp beside it.
        labels = [] if has_price and len(self.title_words(product)) >= _TELLING_WORDS else things
        facts = {key: value for key, value in asdict(sight).items() if key != "look"}
        facts |= {"pairs": [*things, *self._pairs(parts)], "labels": labels}
        names = [name for label in labels for name in (label, *self._depictions.english.get(label, ()))]
        # The plain word in front keeps a printed text from being taken, whole, for the product's own code.
        text = ", ".join([BACKGROUND, *names, sight.printed])
        return facts, (Passage(LABELS_FIELD, Role.CODE, tokenize(text)),)

    def _subject(self, product: Product, sight: Sight) -> Part | None:
        """The part that the title names, as the trousers of a whole outfit or the sofa of a room."""
        by_name = {part.name: part for part in reversed(sight.parts)}
        if PERSON in by_name:
            by_name = dict.fromkeys(ZONES, by_name[PERSON]) | by_name
        by_name.pop(PERSON, None)  # `men` and `girls` say who it is for
        titles = (passage.text.words for passage in product.passages if passage.role is Role.TITLE)
        named = [
            meaning for words in titles for _, _, meanings in self._depictions.named(words) for meaning in meanings
        ]
        found = [by_name[name] for name in named if name in by_name and name != BACKGROUND]
        return found[-1] if found else by_name.get(SUBJECT)

    def _pairs(self, parts: list[Part]) -> list[str]:
        best: dict[tuple[str, str], int] = {}
        for part in parts:
            for colour, level in self._depictions.hues.levels(part.swatches).items():
                if level >= (2 if part.name == SUBJECT else _LEAST_LEVEL):
                    best[part.name, colour] = max(level, best.get((part.name, colour), 0))
        return [pair(thing, colour, level) for (thing, colour), level in best.items()]
