"""SKUs, models, part numbers and barcodes in a query, however they are spaced or punctuated."""

import re
from collections.abc import Iterator, Sequence

from purport.model.code import Code
from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.text import Text
from purport.understand.code_syntax import (
    INNER_MARKS,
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
from purport.understand.number import follows_currency_sign
from purport.understand.recogniser import DIGITS, Context, Triggers
from purport.understand.tokens import fold, stem
from purport.understand.units import Units

_MOST_READINGS = 12
_MOST_SPELLINGS = 3
_FEW_PRODUCTS = 8  # what more products share names a kind of thing, as PS4 and PAR38 do
_SHORTEST_SURE = 5
_SHORTEST_WORD = 5  # a longer run of letters beside a number is a word, unless the catalogue joins them
_LETTERS = re.compile(r"[a-z]{5,}")
_NUMBER_AND_WORD = re.compile(r"\d{1,3}[a-z]{4,}|\d+(st|nd|rd|th|s)")


class Codes:
    def __init__(self, lexicon: Lexicon) -> None:
        self._units = Units(lexicon)
        self._labels = frozenset(fold(word) for entry in lexicon["codes"].values() for word in entry["labels"])
        self._by = self._units.words("by")
        self.triggers = DIGITS | Triggers(patterns=(r"[\W_]",), lone_word=True)

    def __call__(self, text: Text, context: Context) -> list[Reading[Meaning]]:
        # A code with no digit, such as `woo-hoodie`, is only looked for as the whole of a query.
        tokens, words = text.tokens, "".join(text.words)
        is_one_chunk = len(tokens) < 2 or (tokens[-1].glued and all(token.glued for token in tokens[1:]))
        if not is_one_chunk and (words.isalpha() or not has_digit(words)):
            return []
        pieces = chunks(text)
        found = (self._reading(text, pieces, start, end, context.profile) for start, end in _runs(text, pieces))
        return [reading for reading in found if reading][:_MOST_READINGS]

    def _reading(
        self, text: Text, pieces: list[Chunk], start: int, end: int, profile: Profile
    ) -> Reading[Meaning] | None:
        run = pieces[start:end]
        written = " ".join(chunk.written for chunk in run)
        key = code_key(written)
        while start and pieces[start - 1].written in self._labels and end - start < MOST_CHUNKS + 2:
            start -= 1
        is_all = end - start == len(pieces)
        if not SHORTEST_KEY <= len(key) <= LONGEST_KEY or not (is_all or has_digit(key)):
            return None
        entries = _entries(written, key, profile)
        if not (_is_known(run, entries, is_all, profile) if entries else self._is_likely(run, is_all, profile)):
            return None
        whole = [entry for entry in entries if entry.place is not Place.DIGITS]
        products = sum(entry.products for entry in whole or entries)
        in_field = bool(whole) and whole[0].place is Place.FIELD
        is_distinct = len(key) >= _SHORTEST_SURE and sum(map(str.isdecimal, key)) > 1
        code = Code(
            key,
            required=is_all and products <= _FEW_PRODUCTS and (in_field or is_distinct),
            typed=text.typed(run[0].first, run[-1].last),
            spellings=tuple(dict.fromkeys(entry.spelling for entry in whole))[:_MOST_SPELLINGS],
            longer=tuple(entry.spelling for entry in entries if entry.place is Place.DIGITS)[:_MOST_SPELLINGS],
            products=products,
        )
        is_sure = in_field and (code.required or is_distinct)
        evidence = Evidence.CATALOGUE if is_sure else Evidence.WORDING if whole else Evidence.GUESS
        # `part` and `model` may be what is asked for, unless the code is all that follows them.
        return Reading(pieces[0].first if is_all else run[0].first, run[-1].last, code, evidence)

    def _is_likely(self, run: Sequence[Chunk], is_all: bool, profile: Profile) -> bool:
        """A code that the profile lacks: a new product's, or the start of one."""
        written = "".join(chunk.written for chunk in run)
        if len(run) > 1 and (not is_all or any(self._stands_alone(chunk.written, profile) for chunk in run)):
            return False
        if len(squeezed(written)) <= SHORTEST_KEY or sum(map(str.isdecimal, written)) < 2:
            return False
        has_word = any(stem(word) in profile.vocabulary.title_stems for word in _LETTERS.findall(written))
        words = sum(chunk.written.isalpha() for chunk in run)
        is_prose = has_word or words > 1 or _NUMBER_AND_WORD.fullmatch(written)
        return not is_prose and looks_like_code(written, self._units)

    def _stands_alone(self, written: str, profile: Profile) -> bool:
        if not written.isalpha():
            return "/" in written or is_quantity(written, self._units)
        in_titles = profile.vocabulary.title_stems.get(stem(written), 0)
        is_word = len(written) >= _SHORTEST_WORD or in_titles > (0 if len(written) > 2 else _FEW_PRODUCTS)
        return is_word or written in self._by or self._units.names.get(written) is not None


def _runs(text: Text, pieces: list[Chunk]) -> Iterator[tuple[int, int]]:
    """Neighbours with nothing between them but marks that codes have. A number after `$` starts none."""
    for start, piece in enumerate(pieces):
        if follows_currency_sign(text, piece.first):
            continue
        for end in range(start, min(start + MOST_CHUNKS, len(pieces))):
            if end > start and not INNER_MARKS.issuperset(text.words[pieces[end - 1].last : pieces[end].first]):
                break
            yield start, end + 1


def _entries(written: str, key: str, profile: Profile) -> list[Entry]:
    """The likeliest first."""
    entries = sorted(look_up(profile.codes, key), key=lambda entry: (entry.place, -entry.products))
    if not key.isdecimal() or len(key) >= _SHORTEST_SURE:
        return entries
    # A short number is a code only as it stands: `1/2 3` is not model 123, and `100% cotton` not model 100.
    is_long_enough = len(written) > SHORTEST_KEY
    return [
        entry
        for entry in entries
        if is_long_enough and written == (key if entry.place is Place.DIGITS else entry.spelling)
    ]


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
