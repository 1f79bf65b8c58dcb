"""One clause that holds a string, which may turn out to be the typed text."""

import re
from dataclasses import dataclass
from typing import Any

from purport.model.json import Json
from purport.request.fields import Aim
from purport.request.wording import WORD, Dress, split_term, undress, unescape

# Shoppers' queries stay under 200. A few more words than fit in this would pass the cluster's limit on clauses.
MOST_CHARACTERS = 4000

MATCHES = frozenset({"match", "match_phrase", "match_phrase_prefix", "match_bool_prefix", "common"})
PATTERNS = frozenset({"prefix", "wildcard", "fuzzy"})
LOOK_UPS = frozenset({"term", "terms"})
ONE_FIELD = MATCHES | PATTERNS | LOOK_UPS
MANY_FIELDS = frozenset({"multi_match", "combined_fields", "simple_query_string", "query_string"})

_SLOP = re.compile(r"~\d+")
_SIMPLE_TERM = re.compile(r'\+?"(?:[^"\\]|\\.)*+"(?:~\d*+)?(?!\S)|\S+')


@dataclass(slots=True, eq=False)
class Leaf:
    kind: str
    options: Json
    key: str  # the option that holds the string
    aim: Aim
    text: str  # without the site's escapes and decorations
    words: tuple[str, ...]  # the text's letters and digits, in lower case
    field: str | None = None  # for a clause of the form {kind: {field: options}}
    dress: Dress | None = None
    is_fielded: bool = False  # a `field:` group inside a query_string

    @property
    def is_phrase(self) -> bool:
        return "phrase" in self.kind or "phrase" in str(self.options.get("type")) or self._is_quoted

    @property
    def _is_quoted(self) -> bool:
        return self.dress is not None and '"' in self.dress.first and not self.dress.before

    @property
    def needs_all_words(self) -> bool:
        options, dress = self.options, self.dress
        operator = options.get("operator") or options.get("default_operator")
        if dress and dress.joiner != " ":
            return dress.joiner in (" AND ", " + ")
        return (
            str(operator).lower() == "and"
            or options.get("minimum_should_match") in ("100%", "-0%")
            or self.is_phrase
            or self.kind not in MATCHES | MANY_FIELDS
            or not self.aim.sources
            or (dress is not None and dress.before.startswith("+"))
        )

    @property
    def completes_words(self) -> bool:
        return (
            self.aim.matches_parts
            or self.kind.endswith("prefix")
            or str(self.options.get("type")).endswith("prefix")
            or (self.dress is not None and "*" in self.dress.last)
        )

    def asking(self, words: str) -> Json:
        """The same clause for other words."""
        if self.kind not in MATCHES | MANY_FIELDS and self.text.islower():
            words = words.lower()  # these clauses are not analysed, so the site lowered the text itself
        value: Any = self.dress.put_on(words) if self.dress else words
        if self.kind == "terms":
            value = words.split() if len(self.options[self.key]) > 1 else [words]
        return self._holding(value)

    def as_typed(self) -> Json:
        return self._holding(self.options[self.key])

    def _holding(self, value: Any) -> Json:
        options = {**self.options, self.key: value}
        if self.kind in MANY_FIELDS:
            options = self.aim.clear_of_facts(self.kind, options)
        return {self.kind: {self.field: options} if self.field else options}


def make_leaf(
    kind: str, options: Json, key: str, aim: Aim, text: str, field: str | None = None, dress: Dress | None = None
) -> Leaf | None:
    words = tuple(WORD.findall(text.casefold())) if len(text) <= MOST_CHARACTERS else ()
    return Leaf(kind, options, key, aim, text.strip(), words, field, dress) if words else None


def one_field_leaf(kind: str, body: Json, field: str, aim: Aim) -> Leaf | None:
    value = body[field]
    if kind == "terms":
        few = isinstance(value, list) and len(value) <= 32 and all(isinstance(each, str) for each in value)
        return make_leaf(kind, body, field, aim, " ".join(value)) if few else None
    key = "query" if kind in MATCHES else "value"
    options = value if isinstance(value, dict) else {key: value}
    key = kind if kind == "wildcard" and kind in options else key
    text = options.get(key)
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        return None
    if kind != "wildcard":
        return make_leaf(kind, options, key, aim, unescape(text), field)
    first, text, last = split_term(text)
    joiner = "*" if "*" in text else " "
    return make_leaf(kind, options, key, aim, text.replace("*", " "), field, Dress(kind, first, "", "", last, joiner))


def many_fields_leaf(kind: str, options: Json, aim: Aim) -> Leaf | None:
    text = options["query"]
    if kind != "simple_query_string":
        return make_leaf(kind, options, "query", aim, unescape(text))
    if len(text) > MOST_CHARACTERS:
        return None
    ways = text.split("|")
    if len(ways) > 1 and len({tuple(WORD.findall(_SLOP.sub("", way))) for way in ways}) == 1:
        # One text asked in several ways, as in `"oak desk" | (oak desk*)`. The one that is no phrase finds most.
        text = min(ways, key=lambda way: '"' in way).strip(" ()")
    terms = _SIMPLE_TERM.findall(text)
    joiner = " "
    if len(terms) > 2 and len(terms) % 2 and set(terms[1::2]) in ({"|"}, {"+"}):
        terms, joiner = terms[::2], f" {terms[1]} "
    if not terms or any("|" in term.replace("\\|", "") for term in terms):
        return None
    texts, dress = undress(terms, kind, joiner) or ([], None)
    return make_leaf(kind, options, "query", aim, " ".join(texts), dress=dress)
