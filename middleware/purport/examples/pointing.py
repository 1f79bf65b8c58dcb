"""Words that only point at an example, such as `more like this, but`, or that compare with it, as `cheaper` does."""

import re
from collections.abc import Callable
from functools import cache, partial

from purport.resources import load_lexicon

Lists = dict[str, list[str]]


def without_pointing(text: str) -> str:
    """Spaces take their place, so that the rest keeps its offsets."""
    return _blanked(_cheaper, _blanked(_pointing, text))


def asks_for_cheaper(text: str) -> bool:
    return without_pointing(text) != _blanked(_pointing, text)


def _blanked(pattern: Callable[[Lists], str], text: str) -> str:
    return _in_all_languages(pattern).sub(lambda match: " " * len(match[0]), text)


@cache
def _in_all_languages(pattern: Callable[[Lists], str]) -> re.Pattern[str]:
    return re.compile("|".join(map(pattern, load_lexicon()["pointing"].values())), re.IGNORECASE)


def _pointing(lists: Lists) -> str:
    one = partial(_one_of, lists)
    example = f"{one('pointers')}{one('nouns')}?"
    # `this` and `similar` mean other things too, so alone they count only at the start.
    opening = rf"^\s{{0,4}}{one('openers')}{{0,3}}(?:{one('likes')}?{example}|{one('alike')})"
    return rf"(?:{opening}|\b{one('likes')}{example}){one('turns')}{{0,2}}"


def _cheaper(lists: Lists) -> str:
    one = partial(_one_of, lists)
    no_amount = "".join(rf"(?<!\b{word} )" for word in lists["after_amounts"])
    start = rf"(?:^{one('openers')}{{1,3}}|\b{no_amount}{one('turns')}?{no_amount})"
    return rf"{start}{one('cheaper')}(?:{one('than')}{one('pointers')}|(?!{one('than')})){one('nouns')}?"


def _one_of(lists: Lists, key: str) -> str:
    phrases = sorted(lists[key], key=len, reverse=True)
    return rf"(?:(?:{'|'.join(map(re.escape, phrases))})(?![\w'-])[\s,]{{0,4}}+)"
