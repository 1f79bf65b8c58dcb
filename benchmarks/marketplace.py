"""A catalogue of any size, whose words, brands, sizes and codes keep growing as a real one's do.

    python benchmarks/marketplace.py PRODUCTS FILE

It starts as the scoreboard's four large catalogues, shuffled together. Past their 104,771 products come further rounds
of them, each product with new codes, some new numbers, and a word from another title. A word that only one real product
has gives way to a new one, less often in each round, so that the vocabulary follows Heaps' law.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from string import ascii_uppercase, digits
from typing import Any

import msgspec
from common import catalogue

Product = dict[str, Any]

SOURCES = ("homedepot", "icecat", "myntra", "food")
TEXTS = ("title", "brand", "model", "description", "ingredients")
HEAPS_EXPONENT = 0.6
NEW_NUMBERS = 0.2
WORD = re.compile(r"[A-Za-z]{4,}")
PIECE = re.compile(r"[A-Za-z\d]+")


def real_products(chance: random.Random) -> list[Product]:
    """Each with a price in one currency."""
    found = [product for name in SOURCES for product in catalogue(name)]
    chance.shuffle(found)
    return [product | {"price": round(chance.lognormvariate(3.5, 1.2), 2)} for product in found]


class Variations:
    def __init__(self, real: list[Product], chance: random.Random) -> None:
        self._real, self._chance = real, chance
        texts = (" ".join(product.get(field, "") for field in TEXTS) for product in real)
        counts = Counter(word for text in texts for word in set(WORD.findall(text.lower())))
        self._rare = sorted(word for word, products in counts.items() if products == 1)
        self._brands = sorted({word for product in real for word in WORD.findall(product.get("brand", "").lower())})
        self._common = {word for word, products in counts.items() if products > 500}

    def round(self, number: int) -> Iterator[Product]:
        novelty = (number + 0.5) ** (HEAPS_EXPONENT - 1)
        replaced = (word for word in self._rare + self._brands if word not in self._common)
        new = {word: self._invented() for word in replaced if self._chance.random() < novelty}
        return (self._varied(product, dict[str, str](), new) for product in self._real)

    def _invented(self) -> str:
        left, right = self._chance.choices(self._rare, k=2)
        return (left[:4] + right[-4:]).title()

    def _varied(self, product: Product, drawn: dict[str, str], words: dict[str, str]) -> Product:
        def piece(match: re.Match[str]) -> str:
            if (old := match[0]).isalpha():
                return words.get(old.lower(), old)
            return drawn.get(old) or drawn.setdefault(old, self._redrawn(old))

        varied = product | {field: PIECE.sub(piece, product[field]) for field in TEXTS if field in product}
        title = varied["title"].split()
        borrowed = WORD.findall(self._chance.choice(self._real)["title"])
        if borrowed:
            title.insert(self._chance.randrange(len(title) or 1), self._chance.choice(borrowed))
        barcodes = {"ean": [self._redrawn(code) for code in product["ean"]]} if "ean" in product else {}
        return varied | barcodes | {"title": " ".join(title)}

    def _redrawn(self, old: str) -> str:
        """A code keeps its first character and its pattern of letters and digits. Some numbers change a digit."""
        if sum(map(str.isdecimal, old)) > 2 and len(old) > 4:
            return old[0] + "".join(self._chance.choice(digits if c.isdecimal() else ascii_uppercase) for c in old[1:])
        if old.isdecimal() and self._chance.random() < NEW_NUMBERS:
            return old[:-1] + self._chance.choice(digits[1:])
        return old


def marketplace(size: int) -> Iterator[Product]:
    """A smaller one is the start of a larger one."""

    def rounds() -> Iterator[Product]:
        chance = random.Random(0)
        yield from (real := real_products(chance))
        variations = Variations(real, chance)
        for number in count(1):
            yield from variations.round(number)

    return (product | {"id": str(number)} for number, product in enumerate(islice(rounds(), size)))


def write_file(path: Path, products: Iterable[Product]) -> int:
    with path.open("wb") as file:
        return sum(bool(file.write(msgspec.json.encode(product) + b"\n")) for product in products)


if __name__ == "__main__":
    write_file(Path(sys.argv[2]), marketplace(int(sys.argv[1])))
