"""An index's mapping, flattened to what rewriting needs."""

from dataclasses import dataclass

TEXT_TYPES = frozenset({"text", "match_only_text", "search_as_you_type", "annotated_text"})
KEYWORD_TYPES = frozenset({"keyword", "constant_keyword", "wildcard"})
INTEGER_TYPES = frozenset({"long", "integer", "short", "byte", "unsigned_long"})
DECIMAL_TYPES = frozenset({"double", "float", "half_float", "scaled_float"})
DATE_TYPES = frozenset({"date", "date_nanos"})


@dataclass(frozen=True, slots=True)
class Field:
    name: str  # as a query names it, such as `title.keyword`
    type: str
    source: str  # where its value stands in `_source`; a multi-field shares its parent's
    nested_path: str | None = None  # the innermost nested object around it
    copy_to: tuple[str, ...] = ()
    searchable: bool = True
    has_positions: bool = True  # phrase and interval queries work on it
    analyzer: str | None = None  # the one that its mapping names
    in_source: bool = True  # false where the mapping keeps it out of `_source`
    stored: bool = False
    doc_values: bool = False  # sorts and scripts can read it
    # What its analyzer does, found by asking the cluster:
    splits_words: bool = False  # false for keywords, and for text with a keyword tokenizer
    makes_grams: bool = False  # n-grams, edge n-grams or shingles
    matches_parts: bool = False  # it indexes parts of words, so an unfinished word matches
    stems: bool = False
    keeps_stop_words: bool = True


Schema = dict[str, Field]
