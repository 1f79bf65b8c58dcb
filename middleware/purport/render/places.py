"""The site's searched fields, sorted by what words in them are worth."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from purport.model.json import Json
from purport.model.roles import Role
from purport.model.schema import KEYWORD_TYPES, TEXT_TYPES, Field
from purport.render.clauses import any_of, best_of, worth
from purport.render.target import Target, within

_WORDED = TEXT_TYPES | KEYWORD_TYPES
BELOW_THE_TITLE = 0.96
MOST_FIELDS = 8  # beyond these, the site's own clause still searches the rest


class Place(NamedTuple):
    """A field to look for words in."""

    field: Field
    analyzer: str | None
    share: float  # of a word's weight

    def match(self, words: str, **options: object) -> Json:
        named = {"analyzer": self.analyzer} if self.analyzer else {}
        return {"match": {self.field.name: {"query": words, **named, **options} if named or options else words}}

    def phrase(self, words: str, slop: int = 0) -> Json:
        if not self.field.has_positions:
            return self.match(words, operator="and")
        return {"match_phrase": self.match(words, **({"slop": slop} if slop else {}))["match"]}

    def any(self, wordings: Sequence[str]) -> Json:
        """Matches where any of these words or phrases stands."""
        if self.field.type in KEYWORD_TYPES:
            return any_of({"term": {self.field.name: {"value": words, "case_insensitive": True}}} for words in wordings)
        phrases = [words for words in wordings if not words.isalnum()]
        single = " ".join(words for words in wordings if words.isalnum())
        return any_of([*([self.match(single)] if single else []), *map(self.phrase, phrases)])


class Places:
    def __init__(self, target: Target) -> None:
        self.largest_boost = max((field.boost for field in target.scope.fields), default=1) or 1
        self._target = target
        self._weights = target.weights
        by_source = self._by_source()
        titles = [field.source for source in target.profile.roles.of(Role.TITLE) for field in target.searched(source)]
        # Where the title is searched only for parts of words, no other field can stand in for it.
        title = next(
            (source for source in titles if source in by_source), None if titles else next(iter(by_source), None)
        )
        self.title = by_source.pop(title) if title else None
        by_source = by_source if title else {}
        others = [place._replace(share=self._other_share(place)) for place in by_source.values()]
        self.all = [self.title, *others][:MOST_FIELDS] if self.title else []

    def _by_source(self) -> dict[str, Place]:
        """For each source value, the searched field that is best for single words, the most boosted value first."""
        schema = self._target.profile.schema
        boosts: dict[str, float] = {}
        places: dict[str, Place] = {}
        for searched in sorted(self._target.scope.fields, key=lambda searched: -searched.boost):
            field = schema[searched.name]
            if field.splits_words and not field.matches_parts:
                share = (
                    boosts.setdefault(field.source, searched.boost) / self.largest_boost
                ) ** self._weights.boost_power
                if field.source not in places or (places[field.source].field.makes_grams and not field.makes_grams):
                    places[field.source] = Place(field, searched.analyzer, share)
        return places

    def _other_share(self, place: Place) -> float:
        """A word says less outside the title, unless the site boosts that field above it."""
        assert self.title is not None
        if place.share > self.title.share:
            return place.share
        return min(place.share * self._weights.other_field, self.title.share * BELOW_THE_TITLE)

    def with_role(self, *roles: Role) -> list[Place]:
        """Where the site's request reaches values that have these roles, through a field that holds nothing else."""
        fields = (
            [field for field in self._target.indexed(source) if field.type in _WORDED and not field.matches_parts]
            for source in self._target.searched_sources(*roles)
        )
        return [Place(max(some, key=lambda field: field.splits_words), None, 1) for some in fields if some]


def anywhere(places: Sequence[Place], wordings: Sequence[str]) -> Json:
    return any_of(within(place.field, place.any(wordings)) for place in places)


def scored(points: Iterable[tuple[float, Json]]) -> Json:
    """The most points among the clauses that match."""
    groups: dict[float, list[Json]] = {}
    for score, clause in points:
        groups.setdefault(round(score, 2), []).append(clause)
    return best_of(worth(score, any_of(clauses)) for score, clauses in groups.items() if score > 0)
