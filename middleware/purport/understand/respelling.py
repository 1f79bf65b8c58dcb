"""A text with other words in the place of some, whose tokens still point at what the shopper typed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from purport.model.text import Text, Token
from purport.understand.tokens import tokenize


class Change(NamedTuple):
    first: int  # replaces text.tokens[first:last]
    last: int
    phrase: str  # empty to delete them
    glued: bool = False  # to the token before, even where the old words were not


@dataclass(slots=True)
class _Respelled(Text):
    """Reads as if the changes had been typed."""

    spellings: tuple[str, ...]  # of each token

    def typed(self, first: int, last: int) -> str:
        return "".join(" " * (not self.tokens[at].glued) + self.spellings[at] for at in range(first, last)).lstrip()


def respelled(text: Text, changes: Iterable[Change]) -> tuple[Text, list[range]]:
    """The new text, and where each change stands in it. Changes come from left to right."""
    old_spellings = [text.typed(at, at + 1) for at in range(len(text.tokens))]
    tokens: list[Token] = []
    spellings: list[str] = []
    places, done = [], 0
    for first, last, phrase, glued in changes:
        tokens += text.tokens[done:first]
        spellings += old_spellings[done:first]
        start, end, done = text.tokens[first].start, text.tokens[last - 1].end, last
        # The first is glued where the old words were, so that `-word` still rules out.
        glued = bool(tokens) and (glued or text.tokens[first].glued)
        new = tokenize(phrase).tokens
        places.append(range(len(tokens), len(tokens) + len(new)))
        tokens += [Token(*token[:3], start, end, token.glued if at else glued) for at, token in enumerate(new)]
        spellings += [phrase[token.start : token.end] for token in new]
    tokens += text.tokens[done:]
    if tokens and tokens[0].glued:
        tokens[0] = tokens[0]._replace(glued=False)
    words = tuple([token.text for token in tokens])
    return _Respelled(text.raw, tuple(tokens), words, (*spellings, *old_spellings[done:])), places
