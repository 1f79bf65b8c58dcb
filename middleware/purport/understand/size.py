"""Dimensions and quantities in a query: `24 x 8`, `¾ inch`, `40 gal`, `at least 8 ft wide`."""

from collections.abc import Iterator

from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.size import Size, SizeSpellings
from purport.model.text import Text
from purport.understand.number import follows_currency_sign
from purport.understand.recogniser import Context
from purport.understand.size_bounds import SizeBounds
from purport.understand.size_matches import own_term
from purport.understand.size_syntax import SizeSyntax, Written
from purport.understand.size_terms import shared_units

# Each size costs the cluster several clauses; any more in one query are searched as words.
MOST_SIZES = 4


class Sizes:
    def __init__(self, lexicon: Lexicon) -> None:
        self._syntax = SizeSyntax(lexicon)
        self._bounds = SizeBounds(lexicon, self._syntax.units)
        self.triggers = self._syntax.numbers.triggers

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        found = [written for written in self._syntax.find(text) if not follows_currency_sign(text, written.first)]
        sizes = [written for written in found if written.is_size]
        if not sizes:
            return
        known = context.profile.sizes
        for bounded in self._bounds.read(text, found):
            # Where no product states a weight, `under 2 kg` could only empty the page.
            if not context.profile.schema or (
                bounded.meaning.bound and known.families(bounded.meaning.bound.dimension)
            ):
                yield bounded
        for written in sizes[:MOST_SIZES]:
            if reading := self._reading(text, written, known):
                yield reading

    def _reading(self, text: Text, written: Written, known: SizeSpellings) -> Reading[Meaning] | None:
        parts = shared_units([part.measure for part in written.parts])
        products = known.products(own_term(parts))
        typed = text.typed(written.parts[0].first, written.parts[-1].unit_end)
        evidence = Evidence.WORDING
        if typed.lower() in self._syntax.also_names:
            if _is_name(typed.lower(), text, written, products, known):
                return None
            evidence = Evidence.CATALOGUE
        if written.may_be_preposition(text):
            if self._bounds.follows_comparator(text, written):
                return None
            typed = text.typed(written.first, written.last - 1)
        size = Size(" x ".join(map(str, parts)), parts, typed, products)
        return Reading(self._bounds.start_with_around(text, written), written.last, size, evidence)


def _is_name(name: str, text: Text, written: Written, products: int, known: SizeSpellings) -> bool:
    """In one shop, `3m tape` is by 3M and `3m cable` is three metres long: the other words vote."""
    others = text.tokens[: written.first] + text.tokens[written.last :]
    leanings = [known.names.get(f"{name} {token.stem}", 0) for token in others]
    votes = sum((leaning > 0) - (leaning < 0) for leaning in leanings)
    return votes > 0 if votes else products <= known.names.get(name, 0)
