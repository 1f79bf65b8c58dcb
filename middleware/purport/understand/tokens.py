"""One tokeniser for queries and products.

Shop text runs words, numbers and marks together (`24x8"`, `CMHT51398`, `2-3/8in.`), so every change between them is a
cut, and `Token.glued` lets a recogniser put them back. A number keeps its inner points and commas (`1,299.00`).
"""

import re
import threading
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

from purport.model.text import Shape, Text, Token
from purport.understand.memo import Memo

_FRACTIONS = "¼½¾⅐-⅞"
_ACCENTS = "\u0300-\u036f"
_PIECE = re.compile(rf"\d+(?:[.,]\d+)*|(?:[^\W\d_{_FRACTIONS}²³]|[{_ACCENTS}])+|\S")
_ACCENT = re.compile(f"[{_ACCENTS}]")
_LOOK_ALIKES = str.maketrans("‘’′´`“”″–—−×⁄", "'''''\"\"\"---x/")
_WORD = Shape.WORD
_new = tuple.__new__  # makes a named tuple in a third of the time


class _Tools(threading.local):
    """A stemmer may not be shared between threads."""

    def __init__(self) -> None:
        self.stem = Stemmer("english", 0).stemWord


_tools = _Tools()


def fold(word: str) -> str:
    """Lower case, without accents; `¾` becomes `3/4`, and curly quotes straight ones."""
    if word.isascii():
        return word.lower()
    plain = unicodedata.normalize("NFKD", word.translate(_LOOK_ALIKES)).casefold()
    return _ACCENT.sub("", plain).translate(_LOOK_ALIKES)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    stemmed: str = _tools.stem(word)
    return stemmed


def _shape(piece: str) -> Shape:
    return Shape.NUMBER if piece[0].isdecimal() else Shape.WORD if piece[0].isalpha() else Shape.MARK


def _cut(chunk: str) -> tuple[tuple[str, str, Shape, int, int], ...]:
    if chunk.isascii() and chunk.isalpha():
        return ((word := chunk.lower(), _tools.stem(word), _WORD, 0, len(chunk)),)
    return tuple(
        [(word := fold(piece[0]), stem(word), _shape(piece[0]), *piece.span()) for piece in _PIECE.finditer(chunk)]
    )


_pieces = Memo(_cut, 30_000)


def tokenize(raw: str) -> Text:
    """A fraction sign such as `¾` is a mark whose text is `3/4`; `×` is a mark whose text is `x`."""
    tokens: list[Token] = []
    words: list[str] = []
    offset = 0
    for chunk in raw.split():
        offset = raw.find(chunk, offset)
        for word, word_stem, shape, start, end in _pieces[chunk]:
            tokens.append(_new(Token, (word, word_stem, shape, offset + start, offset + end, start > 0)))
            words.append(word)
        offset += len(chunk)
    return Text(raw, tuple(tokens), tuple(words))


def phrase(raw: str) -> str:
    """The key under which a phrase is counted and looked up: its words and numbers, folded and joined by spaces."""
    return " ".join(token.text for token in tokenize(raw).tokens if token.shape is not Shape.MARK)
