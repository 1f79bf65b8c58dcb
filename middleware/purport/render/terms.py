"""A clause for each term: it scores the term's weight once, however often and wherever the product says it."""

import re
from collections.abc import Iterator

from purport.model.code import Code
from purport.model.json import Json
from purport.model.roles import Role
from purport.model.size import Size
from purport.model.words import Colour, Name
from purport.plan.plan import Origin, Term
from purport.render.clauses import best_of, times, worth
from purport.render.code import code_clause
from purport.render.places import Place, Places, anywhere, scored
from purport.render.scans import with_misreadings
from purport.render.size import size_clause
from purport.render.target import Target, within
from purport.understand.spelling import Speller

# Phrases cost a clause in every field, and the cluster refuses a query of more than about a thousand.
MOST_PHRASES = 200
_PIECE = re.compile(r"\d+|[^\W\d_]+")
_PIECE_SHARE = 0.4


class TermClauses:
    def __init__(self, target: Target, places: Places, speller: Speller, terms: int) -> None:
        self._target = target
        self._weights = target.weights
        self._places = places
        self.speller = speller
        self._phrases = MOST_PHRASES // max(1, terms * len(places.all))

    def scoring(self, term: Term) -> Json:
        clause, misreadings = self._as_spelled(term), self.speller.misreadings
        return with_misreadings(clause, term, self._places.all, misreadings) if misreadings else clause

    def _as_spelled(self, term: Term) -> Json:
        meaning = term.meaning
        if isinstance(meaning, Size | Code) and (whole := self._whole(meaning)):
            return times(term.weight, best_of([whole, *self._pieces(meaning)]))
        points = list(self._points(term))
        if isinstance(meaning, Name | Colour):
            top = self._places.title.share if self._places.title else 1
            points += [(term.weight * top * share, clause) for share, clause in self.in_own_field(meaning)]
        return scored(points)

    def in_own_field(self, meaning: Name | Colour) -> list[tuple[float, Json]]:
        """Clauses for a brand in the brand field or a colour in the colour field, each with how well it fits."""
        if isinstance(meaning, Name):
            places, likeness = self._places.with_role(*meaning.roles), {meaning.name: 1.0}
        else:
            places = [] if meaning.of else self._places.with_role(Role.COLOUR)
            likeness = {name: self._weights.shade * alike for name, alike in meaning.shades} | {meaning.name: 1}
        return [(round(alike, 1), anywhere(places, [name])) for name, alike in likeness.items() if places]

    def in_title(self, term: Term) -> Json:
        title = self._places.title
        assert title is not None
        return within(title.field, self.in_place(term, title))

    def in_place(self, term: Term, place: Place) -> Json:
        return place.any(self.wordings(term, place))

    def wordings(self, term: Term, place: Place) -> list[str]:
        """Those that mean the same as the term."""
        return [words for words, share in self._shares(term, place) if share > self._weights.relative]

    def _whole(self, meaning: Size | Code) -> Json | None:
        return size_clause(meaning, self._target) if isinstance(meaning, Size) else code_clause(meaning, self._target)

    def _pieces(self, meaning: Size | Code) -> list[Json]:
        """What looks like a code but is none of the catalogue's may still be words, as in `ryobi9056`."""
        if not isinstance(meaning, Code) or meaning.products or meaning.required or not self._places.all:
            return []
        pieces = [piece for piece in _PIECE.findall(meaning.typed) if len(piece) > 2]
        return [worth(_PIECE_SHARE, anywhere(self._places.all, pieces))] if pieces else []

    def _points(self, term: Term) -> Iterator[tuple[float, Json]]:
        for place in self._places.all:
            by_share: dict[float, list[str]] = {}
            if place is self._places.title:
                for words, share in self._shares(term, place):
                    by_share.setdefault(round(share, 1), []).append(words)
            else:
                by_share[1] = self.wordings(term, place)
            for share, wordings in by_share.items():
                yield term.weight * place.share * share, within(place.field, place.any(wordings))

    def _shares(self, term: Term, place: Place) -> Iterator[tuple[str, float]]:
        yield term.typed, self._weights.unseen if term.is_unknown else 1
        if not place.field.stems:
            yield from ((words, 0.9) for words in self.speller.inflections(term.meant))
        phrases = 0
        for other in term.others:
            phrases += " " in other.words
            # A word that is merely related ranks a hit, but does not stand in for one that the site requires.
            is_wanted = other.origin is not Origin.RELATED or not self._target.scope.all_words
            if is_wanted and (" " not in other.words or phrases <= self._phrases):
                yield other.words, other.share
