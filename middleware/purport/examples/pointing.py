"""Words that only point at an example, such as `more like this, but`."""

import re
from functools import cache

from purport.resources import load_lexicon


def without_pointing(text: str) -> str:
    """Spaces take their place, so that the rest keeps its offsets."""
    return _pointing().sub(lambda match: " " * len(match[0]), text)


@cache
def _pointing() -> re.Pattern[str]:
    return re.compile("|".join(map(_pattern, load_lexicon()["pointing"].values())), re.IGNORECASE)


def _pattern(words: dict[str, list[str]]) -> str:
    def one(key: str) -> str:
        phrases = sorted(words[key], key=len, reverse=True)
        return rf"(?:{'|'.join(map(re.escape, phrases))})(?![\w'-])[\s,]{{0,4}}"

    example = f"{one('pointers')}(?:{one('nouns')})?"
    # `this` and `similar` mean other things too, so alone they count only at the start.
    opening = rf"^\s{{0,4}}(?:{one('openers')}){{0,3}}(?:{one('likes')}{example}|{example}|{one('alike')})"
    return rf"(?:{opening}|\b{one('likes')}{example})(?:{one('turns')}){{0,2}}"
