"""One tokeniser for queries and products.

Shop text runs words, numbers and marks together (`24x8"`, `CMHT51398`, `2-3/8in.`), so every change between them is a
cut, and `Token.glued` lets a recogniser put them back. A number keeps its inner points and commas (`1,299.00`).
"""

import re
import threading
import unicodedata
from functools import lru_cache

from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab
from Stemmer import Stemmer

from purport.model.text import Shape, Text, Token

_CHUNK = re.compile(r"\S+")
_FRACTIONS = "¼½¾⅐-⅞"
_ACCENTS = "\u0300-\u036f"
_PIECE = re.compile(rf"\d+(?:[.,]\d+)*|(?:[^\W\d_{_FRACTIONS}²³]|[{_ACCENTS}])+|\S")
_ACCENT = re.compile(f"[{_ACCENTS}]")
_LOOK_ALIKES = str.maketrans("‘’′´`“”″–—−×⁄", "'''''\"\"\"---x/")
# spaCy interns every string that it sees, so a tokeniser is replaced before it can grow large.
_STRINGS_PER_TOKENIZER = 50_000


class _Tools(threading.local):
    """Neither spaCy's tokeniser nor the stemmer may be shared between threads."""

    def __init__(self) -> None:
        self.stemmer = Stemmer("english", 0)
        self.renew()

    def renew(self) -> None:
        self.tokenizer = Tokenizer(Vocab(), infix_finditer=_cuts, max_cache_size=0)


def _cuts(chunk: str) -> list[re.Match[str]]:
    return list(_PIECE.finditer(chunk))[1:]


_tools = _Tools()


def fold(word: str) -> str:
    """Lower case, without accents; `¾` becomes `3/4`, and curly quotes straight ones."""
    if word.isascii():
        return word.lower()
    plain = unicodedata.normalize("NFKD", word.translate(_LOOK_ALIKES)).casefold()
    return _ACCENT.sub("", plain).translate(_LOOK_ALIKES)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    stemmed: str = _tools.stemmer.stemWord(word)
    return stemmed


def _shape(piece: str) -> Shape:
    return Shape.NUMBER if piece[0].isdecimal() else Shape.WORD if piece[0].isalpha() else Shape.MARK


@lru_cache(maxsize=100_000)
def _pieces(chunk: str) -> tuple[tuple[str, str, Shape, int, int], ...]:
    if len(_tools.tokenizer.vocab) > _STRINGS_PER_TOKENIZER:
        _tools.renew()
    typed = [(token.text, token.idx) for token in _tools.tokenizer(chunk)]
    return tuple((word := fold(piece), stem(word), _shape(piece), at, at + len(piece)) for piece, at in typed)


def tokenize(raw: str) -> Text:
    """A fraction sign such as `¾` is a mark whose text is `3/4`; `×` is a mark whose text is `x`."""
    new = tuple.__new__
    tokens: list[Token] = []
    for chunk in _CHUNK.finditer(raw):
        offset = chunk.start()
        for word, word_stem, shape, start, end in _pieces(chunk[0]):
            tokens.append(new(Token, (word, word_stem, shape, offset + start, offset + end, start > 0)))
    return Text(raw, tuple(tokens), tuple([token[0] for token in tokens]))


def phrase(raw: str) -> str:
    """The key under which a phrase is counted and looked up: its words and numbers, folded and joined by spaces."""
    return " ".join(token.text for token in tokenize(raw).tokens if token.shape is not Shape.MARK)
