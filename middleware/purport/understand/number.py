"""The one reader of numerals, fractions, `1.5k` and spelled-out numbers."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.text import Shape, Text, Token
from purport.understand.number_words import NumberWords
from purport.understand.recogniser import DIGITS

MAX_DIGITS = 12
_DENOMINATORS = frozenset({2, 3, 4, 5, 6, 8, 10, 16, 32, 64})
_COMMA_GROUPS = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")  # 1,299.00, and India's 1,50,000
_POINT_GROUPS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?")
_GROUP = re.compile(r"\d{3}(?:[.,]\d\d?)?")
_FRACTION_SIGN = re.compile(r"(\d)/(\d\d?)")


class Form(Enum):
    DIGITS = "digits"
    FRACTION = "fraction"  # `3/4`, `¾`, `2-3/8`
    SCALED = "scaled"  # `1.5k`, `2 thousand`
    WORDS = "words"


class Number(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    value: float
    form: Form


@lru_cache(maxsize=20_000)
def numeral(digits: str, money: bool = False) -> float | None:
    """`1.299` is a thousand and more only as money, which never has three decimals."""
    if len(digits) > MAX_DIGITS:
        return None
    if _COMMA_GROUPS.fullmatch(digits):
        return float(digits.replace(",", ""))
    if _POINT_GROUPS.fullmatch(digits) and (money or not _DECIMAL.fullmatch(digits)):
        return float(digits.replace(".", "").replace(",", "."))
    return float(digits.replace(",", ".")) if _DECIMAL.fullmatch(digits) else None


def _fraction(tokens: Sequence[Token], at: int) -> Number | None:
    """Only the denominators that things are measured in: `24/7` and `10/12/2020` are not fractions."""
    parts = [token.text for token in tokens[at : at + 4]]
    if parts and "/" in parts[0] and (sign := _FRACTION_SIGN.fullmatch(parts[0])):
        return Number(at, at + 1, int(sign[1]) / int(sign[2]), Form.FRACTION)
    if len(parts) < 3 or parts[1] != "/" or not (parts[0].isdecimal() and parts[2].isdecimal()):
        return None
    if len(parts[0]) > 2 or len(parts[2]) > 2 or parts[3:] == ["/"]:
        return None
    above, below = int(parts[0]), int(parts[2])
    return Number(at, at + 3, above / below, Form.FRACTION) if 0 < above < below and below in _DENOMINATORS else None


def _spaced_groups(text: Text, number: Number, spaced: bool) -> Number:
    """`1 299,00` and `10 000` are one number; `iphone 13 128gb` has two."""
    at, value = number.last, number.value
    while at < len(text.words) and at - number.first < 4 and _GROUP.fullmatch(group := text.words[at]):
        gap = text.raw[text.tokens[at - 1].end : text.tokens[at].start]
        if not (spaced or gap in "\u00a0\u202f\u2009" or group.startswith("000") or "," in group):
            break
        value, at = value * 1000 + float(group.replace(",", ".")), at + 1
    return number if at == number.last else Number(number.first, at, value, Form.DIGITS)


class Numbers:
    def __init__(self, lexicon: Lexicon) -> None:
        self._words = NumberWords(lexicon)
        self._and = frozenset(lexicon["numbers"]["en"]["links"])
        self.triggers = DIGITS | self._words.triggers

    def at(self, text: Text, at: int, *, money: bool = False, spaced: bool = False) -> Number | None:
        """The longest number that starts at a token.

        As `money`, `1.299` is 1299 and `1.5k` and `2 mil` are thousands. `spaced` says that the caller knows where
        the number starts, as after `moins de`, so that a plain space may part its thousands.
        """
        if at >= len(text.tokens):
            return None
        shape = text.tokens[at].shape
        if shape is Shape.WORD:
            return self._spelled(text, at, money)
        number = _marked(text, at) if shape is Shape.MARK else _digits(text, at, money, spaced)
        if number and at + 2 < len(text.words) and text.words[at + 1] in self._and and text.words[at].isdecimal():
            part = _fraction(text.tokens, at + 2)  # `1 and 1/2`
            number = Number(at, part.last, number.value + part.value, Form.FRACTION) if part else number
        return (self.scaled(text, number) or number) if number and money else number

    def _spelled(self, text: Text, at: int, money: bool) -> Number | None:
        """As money, `a grand` and `two grand` are thousands."""
        spelled = self._words.at(text.words, at)
        number = Number(at, spelled[1], spelled[0], Form.WORDS) if spelled else None
        if not money or not (number or text.words[at] in self._words.articles):
            return number
        scaled = self.scaled(text, number or Number(at, at + 1, 1, Form.WORDS))
        return Number(at, scaled.last, scaled.value, Form.WORDS) if scaled else number

    def scaled(self, text: Text, number: Number) -> Number | None:
        """The number with the `k` or `thousand` that follows it, if one does."""
        if number.last == len(text.words) or not (scale := self._words.scales.get(text.words[number.last])):
            return None
        return Number(number.first, number.last + 1, round(number.value * scale, 6), Form.SCALED)

    def may_start(self, word: str) -> bool:
        """Whether a spelled-out number can start with this word."""
        return self._words.may_start(word)


def _marked(text: Text, at: int) -> Number | None:
    """`¾` or `.5`; the point of `in.5` or `no.5` belongs to the word before."""
    tokens = text.tokens
    if tokens[at].text != "." or at + 1 == len(tokens):
        return _fraction(tokens, at)
    ends_word = tokens[at].glued and tokens[at - 1].shape is not Shape.MARK and tokens[at - 1].text != "x"
    digits = tokens[at + 1]
    if ends_word or not digits.glued or not digits.text.isdecimal() or len(digits.text) > MAX_DIGITS:
        return None
    return Number(at, at + 2, float("." + digits.text), Form.DIGITS)


def _digits(text: Text, at: int, money: bool, spaced: bool) -> Number | None:
    words = text.words
    value = numeral(words[at], money)
    if value is None:
        return None
    number = Number(at, at + 1, value, Form.DIGITS)
    if at + 1 == len(words) or text.tokens[at + 1].shape is Shape.WORD or not words[at].isdecimal():
        return number
    if words[at + 1] == "/":
        return _fraction(text.tokens, at) or number
    if part := _fraction(text.tokens, at + 2 if words[at + 1] == "-" else at + 1):
        return Number(at, part.last, value + part.value, Form.FRACTION)
    return _spaced_groups(text, number, spaced) if 0 < value < 1000 else number


def follows_currency_sign(text: Text, at: int) -> bool:
    return text.tokens[at].glued and any(unicodedata.category(mark) == "Sc" for mark in text.words[at - 1])


def numbers(text: Text, reader: Numbers, *, money: bool = False) -> list[Number]:
    """Every number in the text, left to right, none overlapping another."""
    found: list[Number] = []
    at = 0
    while at < len(text.tokens):
        if number := reader.at(text, at, money=money):
            found.append(number)
        at = number.last if number else at + 1
    return found
