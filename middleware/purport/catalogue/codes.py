"""The codes that products have, in their code fields and their titles."""

import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from purport.model.code import CodeSpellings
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Passage, Product
from purport.model.roles import Role
from purport.understand.code_syntax import LONGEST_KEY, MOST_CHUNKS, SHORTEST_KEY, chunks, has_digit, looks_like_code
from purport.understand.code_table import MOST_LAYOUTS, MOST_PRODUCTS, SLOT, Place, code_key, pack, squeezed
from purport.understand.tokens import fold
from purport.understand.units import Units

_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_][a-z]{3,}(?!\S)")
_DIGITS_WITH_LETTERS = re.compile(r"[a-z]{0,3}(\d{4,8})[a-z]{0,3}")
_CHARACTER = re.compile(r"[^\W_]")
_MOST_CODES = 200


class FoundCode(NamedTuple):
    place: Place
    key: str
    layout: str


def _found(place: Place, spelling: str) -> FoundCode:
    key = code_key(spelling)
    zeros = len(squeezed(spelling)) - len(key)
    return FoundCode(place, key, _CHARACTER.sub(SLOT, spelling.replace(SLOT, " ")).replace(SLOT, "0", zeros))


def _is_one_code(passage: Passage, pieces: int) -> bool:
    """A model field may hold plain words, such as `Trail Tent 4`."""
    raw = passage.text.raw.strip()
    if passage.role is not Role.CODE or not 0 < pieces <= MOST_CHUNKS or _PLAIN_WORD.search(raw):
        return False
    return SHORTEST_KEY <= len(squeezed(raw)) <= LONGEST_KEY and (pieces == 1 or has_digit(raw))


class CodeAspect:
    def __init__(self, lexicon: Lexicon) -> None:
        self._units = Units(lexicon)
        self._entries = array("Q")
        self._layouts: dict[str, int] = {}

    def read(self, product: Product) -> list[FoundCode]:
        passages = [passage for passage in product.passages if passage.role in (Role.CODE, Role.TITLE)]
        found = sorted({code for passage in passages for code in self._codes(passage)})[:_MOST_CODES]
        in_fields = {(code.key, code.layout) for code in found if code.place is Place.FIELD}
        return [code for code in found if code.place is Place.FIELD or (code.key, code.layout) not in in_fields]

    def _codes(self, passage: Passage) -> Iterator[FoundCode]:
        pieces = chunks(passage.text)
        if _is_one_code(passage, len(pieces)):
            yield _found(Place.FIELD, " ".join(fold(passage.text.raw).split()))
        for _, _, written in pieces:
            if looks_like_code(written, self._units):
                yield _found(Place.TEXT, written)
                if (digits := _DIGITS_WITH_LETTERS.fullmatch(written)) and not written.isdecimal():
                    yield FoundCode(Place.DIGITS, digits[1], written.replace(digits[1], SLOT * len(digits[1])))

    def facts(self, found: list[FoundCode]) -> Json:
        facts = {
            "codes": sorted({code.key for code in found if code.place is Place.FIELD}),
            "codes_named": sorted({code.key for code in found if code.place is Place.TEXT}),
        }
        return {name: keys for name, keys in facts.items() if keys}

    def count(self, product: Product, found: list[FoundCode]) -> None:
        for place, key, layout in found:
            # The last layouts are kept for codes with no marks, so that every code is at least known.
            if layout not in self._layouts and len(self._layouts) >= MOST_LAYOUTS - 2 * LONGEST_KEY:
                layout = SLOT * len(key)
            self._entries.append(pack(key, place, self._layouts.setdefault(layout, len(self._layouts))))

    def summary(self) -> CodeSpellings:
        entries, products = np.unique(np.array(self._entries, dtype=np.uint64), return_counts=True)
        entries |= np.minimum(products, MOST_PRODUCTS).astype(np.uint64)
        return CodeSpellings(entries.astype(">u8").tobytes(), tuple(self._layouts))
