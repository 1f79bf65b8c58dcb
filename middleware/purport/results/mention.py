"""Something in a passage that may be an answer."""

from typing import NamedTuple

from purport.model.text import Text


class Mention(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    fit: float = 1.0  # from 0 to 1: how surely it is the kind of thing that was asked for


def mention_at(text: Text, start: int, end: int, fit: float = 1.0) -> Mention:
    """The tokens that lie in a range of characters."""
    places = [at for at, token in enumerate(text.tokens) if start < token.end and token.start < end]
    return Mention(places[0], places[-1] + 1, fit)
