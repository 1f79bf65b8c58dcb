"""SKUs, models, part numbers and barcodes in a query, however they are spaced or punctuated."""

import re
from collections.abc import Iterator, Sequence

from purport.model.code import Code
from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.text import Text
from purport.understand.code_syntax import (
    LONGEST_KEY,
    MOST_CHUNKS,
    SHORTEST_KEY,
    Chunk,
    chunks,
    has_digit,
    is_quantity,
    looks_like_code,
)
from purport.understand.code_table import Entry, Place, code_key, look_up, squeezed
from purport.understand.recogniser import Context
from purport.understand.tokens import stem
from purport.understand.units import Units

_MOST_CODES = 6
_MOST_SPELLINGS = 3
_FEW_PRODUCTS = 8  # what more products share names a kind of thing, as PS4 and PAR38 do
_SHORTEST_SURE = 5
_SHORTEST_WORD = 5  # a longer run of letters beside a number is a word, unless the catalogue joins them
_LETTERS = re.compile(r"[a-z]{5,}")
_WORD_AND_NUMBER = re.compile(r"[a-z]{5,}-?\d{1,2}|\d{1,3}[a-z]{4,}|\d+(st|nd|rd|th|s)")


class Codes:
    def __init__(self, lexicon: Lexicon) -> None:
        self._units = Units(lexicon)

    def __call__(self, text: Text, context: Context) -> list[Reading[Meaning]]:
        if not has_digit(text.raw) and (len(text.raw) < _SHORTEST_SURE or " " in text.raw.strip()):
            return []
        pieces = chunks(text)
        readings = (self._reading(text, run, len(run) == len(pieces), context.profile) for run in _runs(pieces))
        return [reading for reading in readings if reading][: _MOST_CODES * MOST_CHUNKS]

    def _reading(self, text: Text, run: Sequence[Chunk], is_all: bool, profile: Profile) -> Reading[Meaning] | None:
        written = " ".join(chunk.written for chunk in run)
        key = code_key(written)
        if not SHORTEST_KEY <= len(key) <= LONGEST_KEY or not (is_all or has_digit(key)):
            return None
        entries = sorted(look_up(profile.codes, key), key=lambda entry: (entry.place, -entry.products))
        if key.isdecimal() and len(key) < _SHORTEST_SURE:
            # A short number is a code only as it stands: `1/2 3` is not model 123.
            entries = [entry for entry in entries if entry.place is Place.DIGITS or entry.spelling == written]
            entries = entries if len(run) == 1 and len(written) > SHORTEST_KEY else []
        if not (_is_known(run, entries, is_all, profile) if entries else self._is_likely(run, is_all, profile)):
            return None
        whole = [entry for entry in entries if entry.place is not Place.DIGITS]
        products = sum(entry.products for entry in whole or entries)
        in_field = bool(whole) and whole[0].place is Place.FIELD
        code = Code(
            key,
            required=is_all and products <= _FEW_PRODUCTS and (in_field or len(key) >= _SHORTEST_SURE),
            typed=text.typed(run[0].first, run[-1].last),
            spellings=tuple(dict.fromkeys(entry.spelling for entry in whole))[:_MOST_SPELLINGS],
            longer=tuple(entry.spelling for entry in entries if entry.place is Place.DIGITS)[:_MOST_SPELLINGS],
            products=products,
        )
        is_sure = in_field and (code.required or len(key) >= _SHORTEST_SURE)
        evidence = Evidence.CATALOGUE if is_sure else Evidence.WORDING if whole else Evidence.GUESS
        return Reading(run[0].first, run[-1].last, code, evidence)

    def _is_likely(self, run: Sequence[Chunk], is_all: bool, profile: Profile) -> bool:
        """A code that the profile lacks: a new product's, or the start of one."""
        written = "".join(chunk.written for chunk in run)
        if len(squeezed(written)) < _SHORTEST_SURE or sum(map(str.isdecimal, written)) < 2:
            return False
        if _WORD_AND_NUMBER.fullmatch(written) or any(
            word in profile.vocabulary.title_stems for word in map(stem, _LETTERS.findall(written))
        ):
            return False
        if len(run) == 1:
            return looks_like_code(written, self._units)
        if any("/" in chunk.written or is_quantity(chunk.written, self._units) for chunk in run):
            return False
        words = [chunk.written for chunk in run if chunk.written.isalpha()]
        if not is_all or any(self._is_word(word, profile) for word in words):
            return False
        return looks_like_code(written, self._units)

    def _is_word(self, word: str, profile: Profile) -> bool:
        is_known = len(word) > 2 and word in profile.vocabulary.words
        return is_known or len(word) >= _SHORTEST_WORD or word in ("x", "by") or bool(self._units.names.get(word))


def _runs(pieces: list[Chunk]) -> Iterator[Sequence[Chunk]]:
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + MOST_CHUNKS, len(pieces)) + 1):
            yield pieces[start:end]


def _is_known(run: Sequence[Chunk], entries: list[Entry], is_all: bool, profile: Profile) -> bool:
    """One product that writes `Windows10` does not make a code of the words that all others write."""
    if entries[0].place is Place.FIELD and is_all and has_digit(entries[0].spelling):
        return True
    counts = profile.vocabulary.words
    if not has_digit(entries[0].spelling):
        return any(word not in profile.vocabulary.title_stems for word in re.findall(r"\w+", run[0].written))
    products = sum(entry.products for entry in entries)
    if entries[0].place is Place.DIGITS:
        return counts.get(run[0].written, 0) <= 2 * products
    words = [chunk.written for chunk in run if chunk.written.isalpha() and len(chunk.written) >= _SHORTEST_WORD - 1]
    return all(counts.get(word, 0) <= _FEW_PRODUCTS * products or entries[0].place is Place.FIELD for word in words)
