"""Tells a listing whose words are there to be found by from one whose words describe it."""

import re
from collections import Counter, defaultdict

from purport.model.product import Passage, Product
from purport.model.roles import Role
from purport.model.text import Shape
from purport.understand.depictions import Depictions
from purport.understand.tokens import phrase, stem

# In the title and the tags together.
_COLOURS = 4
_KINDS = 6
# In one field.
_REPEATS = 4
_PROSE_REPEATS = 6
_PROSE_SHARE = 0.2  # of a description that is one word
_SHORTEST = 3  # letters of a word that counts, unlike the `x` of `2 x 4 x 8`
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def is_stuffed(product: Product, depictions: Depictions) -> bool:
    """Other attributes are left out, since a product's variants honestly list many colours and repeat their words."""
    chosen = [one for one in product.passages if one.role is Role.TITLE or _holds_tags(one, depictions)]
    prose = [one for one in product.passages if one.role is Role.DESCRIPTION]
    offered = {word for one in product.passages if one.role is Role.COLOUR for word in one.text.words}
    return (
        _names_too_much(chosen, offered, depictions)
        or any(map(_says_all_twice, _counts(chosen)))
        or any(_most_repeats(counts) >= max(_PROSE_REPEATS, _PROSE_SHARE * counts.total()) for counts in _counts(prose))
    )


def _holds_tags(passage: Passage, depictions: Depictions) -> bool:
    names = phrase(_HUMP.sub(" ", passage.field)).split() if passage.role is Role.ATTRIBUTE else ()
    return any(name in depictions.tags or stem(name) in depictions.tags for name in names)


def _names_too_much(passages: list[Passage], offered: set[str], depictions: Depictions) -> bool:
    palette, texts = depictions.palette, [passage.text.words for passage in passages]
    plain = {word for words in texts for word in words if word in palette.shades and word not in palette.things}
    labels = {meanings for words in texts for _, _, meanings in depictions.named(words)}
    wares = depictions.wares.intersection(token.stem for passage in passages for token in passage.text.tokens)
    families = {palette.shades[word].family for word in plain - offered}
    return len(families) >= _COLOURS or len(labels) + len(wares) >= _KINDS


def _counts(passages: list[Passage]) -> list[Counter[str]]:
    """For each field, how often it has each word or number."""
    by_field: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for passage in passages:
        by_field[passage.field].update(token.stem for token in passage.text.tokens if token.shape is not Shape.MARK)
    return list(by_field.values())


def _most_repeats(counts: Counter[str]) -> int:
    return max((count for word, count in counts.items() if word.isalpha() and len(word) >= _SHORTEST), default=0)


def _says_all_twice(counts: Counter[str]) -> bool:
    """Or says one word four times. Two words may be a name, as `Bora Bora` is."""
    repeats = _most_repeats(counts)
    return repeats >= _REPEATS or (repeats > 1 and 2 * len(counts) <= counts.total() and counts.total() > 2)
