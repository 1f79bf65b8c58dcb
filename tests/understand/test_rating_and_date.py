from datetime import UTC, datetime

import pytest

from purport.model.profile import Profile
from purport.model.schema import Field
from purport.model.vocabulary import Vocabulary
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize
from support.surveyed import READER

NOW = datetime(2026, 3, 18, 15, tzinfo=UTC)
LIMITS = {
    "blender 4 stars and up": ("rating", 4, None),
    "blender 4+ stars": ("rating", 4, None),
    "blender with at least 4.5 stars": ("rating", 4.5, None),
    "blender four stars or more": ("rating", 4, None),
    "blender rated 4 or higher": ("rating", 4, None),
    "blender 4 star rating": ("rating", 4, None),
    "blender 5 stars": ("rating", 4.5, None),
    "blender 3 to 4 stars": ("rating", 3, 4),
    "highly rated blender": ("rating", 4, None),
    "batidora 4 estrellas o más": ("rating", 4, None),
    "mixeur au moins 4 étoiles": ("rating", 4, None),
    "Mixer ab 4 Sterne": ("rating", 4, None),
    "games released in 2023": ("date", "2023-01-01", "2024-01-01"),
    "games released december 2023": ("date", "2023-12-01", "2024-01-01"),
    "games after 2020": ("date", "2021-01-01", None),
    "games since 2020": ("date", "2020-01-01", None),
    "games released before 2020": ("date", None, "2020-01-01"),
    "games 2020 or newer": ("date", "2020-01-01", None),
    "books published between 2001 and 2005": ("date", "2001-01-01", "2006-01-01"),
    "games added in the last 30 days": ("date", "2026-02-16T00:00:00+00:00", None),
    "games from the past month": ("date", "2026-02-18T00:00:00+00:00", None),
    "games released last year": ("date", "2025-01-01T00:00:00+00:00", "2026-01-01T00:00:00+00:00"),
    "games released this week": ("date", "2026-03-16T00:00:00+00:00", "2026-03-23T00:00:00+00:00"),
    "libros publicados en marzo de 2020": ("date", "2020-03-01", "2020-04-01"),
    "films sortis avant 2000": ("date", None, "2000-01-01"),
    "Bücher erschienen seit 2020": ("date", "2020-01-01", None),
}
ORDERS = {
    "top rated blender": "highest rating first",
    "mixeur le mieux noté": "highest rating first",
    "newest phones": "newest first",
    "älteste Bücher": "oldest first",
}
NEITHER = [
    "five star notebook",
    "star wars 4",
    "fuse rated 3 amps",
    "2023 calendar",
    "batteries that last 10 years",
    "fifa 2020",
]


def meanings(query, profile=None):
    readings = READER.read(tokenize(query), Context(profile or Profile(), now=NOW))
    return [reading.meaning for reading in readings if getattr(reading.meaning, "on", None) in ("rating", "date")]


@pytest.mark.parametrize(("query", "expected"), LIMITS.items())
def test_limits(query, expected):
    assert [(limit.on, limit.low, limit.high) for limit in meanings(query)] == [expected]


@pytest.mark.parametrize(("query", "expected"), ORDERS.items())
def test_orders(query, expected):
    assert list(map(str, meanings(query))) == [expected]


@pytest.mark.parametrize("query", NEITHER)
def test_other_numbers(query):
    assert meanings(query) == []


def test_only_where_the_catalogue_has_the_field():
    profile = Profile(schema={"title": Field("title", "text", "title")})
    assert meanings("newest top rated games 4 stars and up released in 2023", profile) == []


def test_a_title_is_not_an_order():
    profile = Profile(vocabulary=Vocabulary(title_pairs={"world oldest": 1, "oldest tree": 1}))
    assert meanings("world oldest trees", profile) == []
