"""How a site searches the typed text, and what purport puts in its place."""

from collections.abc import Callable
from dataclasses import dataclass

from purport.model.json import Json
from purport.model.roles import PriceField


@dataclass(frozen=True, slots=True)
class SearchedField:
    name: str  # a key of the schema, with no wildcard
    boost: float = 1.0
    analyzer: str | None = None  # where the site's clause names one


@dataclass(frozen=True, slots=True)
class Scope:
    fields: tuple[SearchedField, ...]
    unit_boost: float = 1.0  # what the site multiplies scores by for a field whose `boost` is 1
    price: PriceField | None = None  # the price that this shopper pays
    all_words: bool = False  # a hit must have every word
    as_you_type: bool = False  # the last word may be unfinished
    keeps_scale: bool = False  # the request depends on how large scores are
    by_relevance: bool = True  # hits are ordered by score, not by a field
    restrictions: tuple[Json, ...] = ()  # filters that every hit passes, safe to repeat; never the post_filter


Reword = Callable[[str], Json]  # the site's own text clause, asking for other words


@dataclass(frozen=True, slots=True)
class Edit:
    """Both clauses match the same documents. Where they are None, the site's own text stays."""

    scoring: Callable[[Reword], Json] | None = None
    matching: Callable[[Reword], Json] | None = None  # for copies in filters and aggregations
    words: str | None = None  # for copies that can only be reworded, such as one inside a restricted `nested`
    filters: tuple[Json, ...] = ()  # bind the whole request, wherever the text stands in it
    exclusions: tuple[Json, ...] = ()
    denials: Callable[[str], Json | None] | None = None  # for typed words that are ruled out, what says it lacks them
    sort: tuple[Json, ...] = ()  # replaces an order by relevance, never one that the site chose
    highlight: str | None = None  # the words to mark
