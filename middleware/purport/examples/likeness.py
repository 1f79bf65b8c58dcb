"""Two measures of likeness: a field of vectors and, for an index without one, the products' words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from purport.catalogue.product import plain_text, values_at
from purport.model.errors import PurportError
from purport.model.example import LOOK, TEXT, Example
from purport.model.json import Json
from purport.model.profile import FACTS, Profile
from purport.model.roles import Role
from purport.model.schema import Field
from purport.model.vector import vector_field
from purport.render.clauses import any_of
from purport.render.target import within
from purport.render.vectors import every_cosine, nearest_in, stored_vector
from purport.request.dsl import listed

Vector = NDArray[np.float64]
# Hits of a search by example alone, on each shard. The same on every page, or totals and order would drift.
NEAREST = 200
_RIDGE = 0.5
_FARTHEST_STEP = 5  # away from the disliked, reached at 18 marks
VECTOR_TYPES = ("knn_vector", "dense_vector")
_WORTH = {Role.TITLE: 1, Role.CATEGORY: 1, Role.BRAND: 0.3, Role.AUTHOR: 0.5, Role.COLOUR: 0.5, Role.DESCRIPTION: 0.15}
_LONGEST_PASSAGE = 2000


class Given(NamedTuple):
    """The examples, as hits."""

    liked: Sequence[Json]
    disliked: Sequence[Json] = ()
    change: tuple[Json, Json] | None = None  # an analogy's A and B; C is liked
    vectors: Sequence[Vector] = ()  # liked too


@dataclass(frozen=True, slots=True)
class Vectors:
    profile: Profile
    field: Field

    @property
    def is_bounded(self) -> bool:
        """Whether its clause matches only the nearest."""
        return self.field.searchable and self.profile.dialect.has_knn

    def fetching(self, sources: Sequence[str]) -> Json:
        if self.field.in_source:
            return {"_source": [*sources, self.field.source]}
        script = stored_vector(self.field.name, self.profile.dialect)
        return {"_source": list(sources) or False, "script_fields": {self.field.name: script}}

    def of(self, hit: Json) -> Vector | None:
        """A product with several, such as a video's frames, counts as their mean."""
        path = self.field.nested_path
        holders = values_at(hit.get("_source"), path) if path else [hit.get("_source")]
        inner = self.field.source.removeprefix(f"{path}.") if path else self.field.source
        rows = [_numbers(holder, inner) for holder in holders] + [hit.get("fields", {}).get(self.field.name)]
        if not (rows := [np.ravel(row) for row in rows if row]):
            return None
        vector: Vector = np.mean(rows, axis=0, dtype=float)
        return unit(vector) if self._is_own else vector

    def knows(self, hit: Json) -> bool:
        return self.of(hit) is not None

    def clause(self, given: Given, among: Json) -> Json:
        vector, dialect = self._aim(given), self.profile.dialect
        if self.is_bounded:
            return within(self.field, nearest_in(self.field.name, dialect, vector, among, NEAREST))
        return within(self.field, every_cosine(self.field.name, dialect, vector))

    @property
    def _is_own(self) -> bool:
        return self.field.name.startswith(f"{FACTS}.")

    def _aim(self, given: Given) -> list[float]:
        """A sum whose weights add up to one, so that it holds for distances as well as for angles."""
        liked, disliked, change = (
            [vector for hit in hits if (vector := self.of(hit)) is not None]
            for hits in (given.liked, given.disliked, given.change or ())
        )
        liked += given.vectors
        every = [*liked, *disliked, *change]
        if len(lengths := sorted({len(vector) for vector in every})) > 1:
            raise PurportError(f"`vector` must have as many numbers as {self.field.name!r}: these have {lengths}.")
        aim = np.mean(liked, axis=0) + (change[1] - change[0] if change else 0)
        if disliked:
            aim += _step_away(liked, disliked)
        # A field of unit vectors, or of bytes, refuses any other kind.
        if np.allclose(np.linalg.norm(every, axis=1), 1, atol=0.01):
            return _rounded(unit(aim))
        is_bytes = np.array_equal(every, np.clip(np.round(every), -128, 127)) and np.abs(every).max() > 16
        return _rounded(np.clip(aim.round(), -128, 127) if is_bytes else aim)


@dataclass(frozen=True, slots=True)
class Words:
    profile: Profile
    is_bounded = False

    def fetching(self, sources: Sequence[str]) -> Json:
        return {"_source": [*sources, *(field.source for field in self._fields())] or False}

    def knows(self, hit: Json) -> bool:
        return any(_words(hit, field) for field in self._fields())

    def clause(self, given: Given, among: Json) -> Json:
        """The examples go in as text: given an id, the cluster would fetch the product past the site's filters."""
        alike, unlike = [], []
        for field, worth in self._fields().items():
            wanted, unwanted = _telling_words(given, field)
            alike += [_more_like(field, wanted, worth)] if wanted else []
            unlike += [_more_like(field, unwanted, worth)] if unwanted else []
        found = any_of(alike)
        for clause in unlike:
            found = {"boosting": {"positive": found, "negative": clause, "negative_boost": 0.75}}
        return found

    def _fields(self) -> dict[Field, float]:
        """For each value that describes a product, the field that is best for whole words, and what it is worth."""
        found = {}
        for role, worth in _WORTH.items():
            for source in self.profile.roles.of(role)[:2]:
                fields = [field for field in self.profile.schema.values() if field.source == source]
                if usable := [field for field in fields if field.searchable and field.type in ("text", "keyword")]:
                    found[max(usable, key=lambda field: (field.splits_words, not field.makes_grams))] = worth
        return found


def measure_for(example: Example, profile: Profile) -> str:
    return example.by or (LOOK if example.picture or (example.top and profile.looks) else TEXT)


def measure(profile: Profile, by: str) -> Vectors | Words:
    if by == TEXT and not (profile.encoder and profile.dialect.has_knn):
        return Words(profile)
    if model := {TEXT: profile.encoder, LOOK: profile.looks}.get(by):
        return Vectors(profile, Field(vector_field(model), "knn_vector", vector_field(model)))
    fields = {
        name: field
        for name, field in profile.schema.items()
        if field.type in VECTOR_TYPES and not name.startswith(f"{FACTS}.")
    }
    if by in fields:
        return Vectors(profile, fields[by])
    choices = ", ".join(map(repr, [TEXT, *([LOOK] if profile.looks else []), *fields]))
    hint = " To compare looks, load it with its pictures and the `images` extra." if by == LOOK else ""
    raise PurportError(f"This index cannot be compared by {by[:100]!r}. `by` takes {choices}.{hint}")


def unit(vector: Vector) -> Vector:
    return vector / (float(np.linalg.norm(vector)) or 1)


def _step_away(liked: list[Vector], disliked: list[Vector]) -> Vector:
    """Ridge regression finds the direction that tells the two kinds apart. More marks earn a longer step along it."""
    marked = np.array([*liked, *disliked])
    marked -= marked.mean(axis=0)
    wishes = np.array([1 / len(liked)] * len(liked) + [-1 / len(disliked)] * len(disliked))
    kernel = marked @ marked.T
    kernel /= kernel.diagonal().mean() or 1
    direction: Vector = np.linalg.solve(kernel + _RIDGE * np.eye(len(marked)), wishes) @ marked * (1 + _RIDGE)
    return direction * min(_FARTHEST_STEP, 0.5 + len(marked) / 4)


def _numbers(holder: Any, path: str) -> list[Any]:
    """`values_at` takes a list apart, which is slow for one of hundreds of numbers."""
    parent, _, key = path.rpartition(".")
    lists = (listed(node.get(key)) for node in values_at(holder, parent) if isinstance(node, dict))
    values = next(lists, None) or list(values_at(holder, path))
    return values if values and isinstance(values[0], int | float) else []


def _rounded(vector: Vector) -> list[float]:
    return [float(f"{number:.6g}") for number in vector]


def _words(hit: Json, field: Field) -> list[str]:
    values = [plain_text(value)[:_LONGEST_PASSAGE] for value in values_at(hit.get("_source"), field.source)]
    return [word for value in values for word in value.split()] if field.splits_words else values


def _telling_words(given: Given, field: Field) -> tuple[list[str], list[str]]:
    """The words to look for, and those that the disliked products have more often than the liked."""
    liked, disliked = (
        Counter(word for hit in hits for word in dict.fromkeys(_words(hit, field)))
        for hits in (given.liked, given.disliked)
    )
    unwanted = [word for word, n in disliked.items() if n * len(given.liked) > liked[word] * len(given.disliked)]
    if given.change:
        before, after = (Counter(set(_words(hit, field))) for hit in given.change)
        liked = liked + after - before
        unwanted += sorted(before - after)
    return sorted(liked.elements()), unwanted


def _more_like(field: Field, words: list[str], worth: float) -> Json:
    like = " ".join(words) if field.splits_words else words
    options = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1, "boost": worth}
    return within(field, {"more_like_this": {"fields": [field.name], "like": like, **options}})
