"""What a column's name says about its values."""

import re
import unicodedata
from functools import cache, lru_cache

from purport.resources import load_lexicon

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_LONGEST_NAME = 100


@cache
def listed(topic: str) -> tuple[str, ...]:
    """A list from the `columns` lexicon of every language, English first."""
    languages = sorted(load_lexicon()["columns"].items(), key=lambda language: language[0] != "en")
    return tuple(word for _, lists in languages for word in lists.get(topic, ()))


@cache
def _hint_of_word() -> dict[str, str]:
    tables = (lists["words"] for lists in load_lexicon()["columns"].values())
    return {word: hint for table in tables for hint, words in table.items() for word in words}


def words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name[-_LONGEST_NAME:].replace("ß", "ss")).encode("ascii", "ignore").decode()
    return [word.lower() for word in _WORD.findall(plain)]


@lru_cache(maxsize=10_000)
def squeezed(name: str) -> str:
    """`Product ID`, `product_id` and `productId` are all `productid`."""
    return "".join(words(name)) or name


@lru_cache(maxsize=10_000)
def hints(name: str) -> frozenset[str]:
    """The kinds of word in the name, such as `code` and `price`."""
    known = _hint_of_word()
    return frozenset(known[word] for word in (*words(name), squeezed(name)) if word in known)
