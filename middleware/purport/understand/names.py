"""Brands, authors and categories, as the catalogue lists them."""

from collections.abc import Iterable, Iterator

from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence, Reading
from purport.model.roles import Role
from purport.model.text import Shape, Text
from purport.model.vocabulary import Vocabulary
from purport.model.words import Name
from purport.understand.recogniser import Context

LONGEST_NAME = 5
# Words are a name first of all when this share of the products that have them have them as that name.
NAME_SHARE = 0.2
_ROLES = (Role.BRAND, Role.AUTHOR, Role.CATEGORY)


class Names:
    def __init__(self, lexicon: Lexicon) -> None:
        self._openings = ["", *(f"{article} " for article in lexicon["grammar"]["en"]["name_articles"])]

    def __call__(self, text: Text, context: Context) -> Iterable[Reading[Name]]:
        vocabulary = context.profile.vocabulary
        return () if vocabulary.name_keys.isdisjoint(text.words) else self._read(text, vocabulary)

    def _read(self, text: Text, vocabulary: Vocabulary) -> Iterator[Reading[Name]]:
        listed = [(role, vocabulary.names[role]) for role in _ROLES if role in vocabulary.names]
        places = [at for at, token in enumerate(text.tokens) if token.shape is not Shape.MARK]
        keys = [start for start, at in enumerate(places) if text.words[at] in vocabulary.name_keys]
        for start, first in enumerate(places[: keys[-1] + 1] if keys else ()):
            name = ""
            for at in places[start : start + LONGEST_NAME]:
                name = f"{name} {text.words[at]}".lstrip()
                for opening in self._openings if at > first else ("",):
                    if roles := tuple([role for role, names in listed if opening + name in names]):
                        evidence = _evidence(text, first, at + 1, name, roles[0], vocabulary)
                        yield Reading(first, at + 1, Name(roles, text.typed(first, at + 1)), evidence)


def _evidence(text: Text, first: int, last: int, name: str, role: Role, vocabulary: Vocabulary) -> Evidence:
    """A category such as `Gifts under $50` cancels no reading, and nor does a part of a longer run such as `hp4500`."""
    tokens = text.tokens
    cuts_a_run = any(
        0 < at < len(tokens) and tokens[at].glued and Shape.MARK not in (tokens[at - 1].shape, tokens[at].shape)
        for at in (first, last)
    )
    if role is Role.CATEGORY or cuts_a_run:
        return Evidence.HINT
    words = name.split()
    if len(words) > 1:
        return Evidence.CATALOGUE
    is_mostly_a_name = vocabulary.names[role][name] >= NAME_SHARE * vocabulary.words.get(name, 0)
    return Evidence.CATALOGUE if is_mostly_a_name else Evidence.HINT
