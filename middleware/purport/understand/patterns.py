"""Long word lists, written short: `a, b (c|d|)` is `a`, `b c`, `b d` and `b`."""

import re
from collections.abc import Iterator
from itertools import product

from purport.model.lexicon import Lexicon

_CHOICE = re.compile(r"\(([^()]*)\)")


def expanded(patterns: str) -> Iterator[str]:
    for pattern in patterns.split(","):
        for parts in product(*(part.split("|") for part in _CHOICE.split(pattern))):
            if phrase := " ".join("".join(parts).split()):
                yield phrase


def expanded_table(lexicon: Lexicon, topic: str, table: str) -> Iterator[tuple[str, str]]:
    """Each phrase in a table of patterns, in all languages, with its key."""
    for entry in lexicon[topic].values():
        for key, patterns in entry[table].items():
            yield from ((phrase, key) for phrase in expanded(patterns))


def expanded_list(lexicon: Lexicon, topic: str, key: str) -> frozenset[str]:
    return frozenset(phrase for entry in lexicon[topic].values() for phrase in expanded(entry[key]))
