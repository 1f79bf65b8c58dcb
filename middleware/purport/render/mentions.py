"""Clauses that find a thing's words in one field, and the denials of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from Stemmer import Stemmer

from purport.model.exclusion import FalseFriends, Negators
from purport.model.json import Json
from purport.model.profile import Dialect
from purport.model.schema import KEYWORD_TYPES, Field
from purport.render.clauses import any_of
from purport.render.intervals import adjacent, either, in_order, intervals, one_of
from purport.render.target import OWN_SUBFIELD
from purport.understand.things import key_of, plural, words_of
from purport.understand.tokens import fold, stem

_LIST_AFTER = 10  # words between a negator and the last thing of its list
_LIST_BEFORE = 5
_WORDS_A_PATTERN = 6  # the time to compile a regular expression grows faster than its length
_GAP = "[ -@_|]"
_MOST_UNSEEN = 4


@lru_cache(maxsize=5000)
def _likely_terms(word: str) -> frozenset[str]:
    """What the usual analyzers make of a word."""
    forms = {word, fold(word), plural(word), plural(fold(word))}
    return frozenset(forms | set(map(stem, forms)) | set(Stemmer("porter").stemWords(list(forms))))


def _with_plural(phrase: str) -> str:
    """As a regular expression. Only letters and digits are kept, so typed text is never syntax."""
    one = f"{_GAP}+".join(re.findall(r"[^\W_]+", phrase))
    ending = plural(phrase).removeprefix(phrase)
    return f"{one[:-1]}(y|ies)" if ending.endswith("ies") else f"{one}({ending})?"


def clause_count(node: Any) -> int:
    """No less than what a clause takes of the cluster's limit."""
    if isinstance(node, list):
        return sum(map(clause_count, node))
    if not isinstance(node, dict):
        return 0
    if "match" in node:
        words = next(iter(node["match"].values()))
        return len(words_of(words["query"] if isinstance(words, dict) else words))
    count = sum(clause_count(value) for key, value in node.items() if key not in ("terms", "ids")) or 1
    # A sequence is written out once for each alternative of several words in it.
    for rule in node.get("all_of", {}).get("intervals", ()):
        count *= 1 + sum("max_gaps" in one.get("match", ()) for one in rule.get("any_of", {}).get("intervals", ()))
    return count


@dataclass(frozen=True, slots=True)
class Finder:
    field: Field
    negators: Negators
    dialect: Dialect
    stems: frozenset[str] | None = None  # those of the lexicon's stems that the field is known to hold

    @property
    def is_own(self) -> bool:
        return self.field.name == f"{self.field.source}.{OWN_SUBFIELD}"

    @property
    def is_whole(self) -> bool:
        """Whether a value is one term, as in a keyword field."""
        return self.field.type in KEYWORD_TYPES or not (self.field.splits_words or self.field.makes_grams)

    @property
    def sees_order(self) -> bool:
        return self.field.has_positions and not self.field.makes_grams and not self.is_whole

    def forms(self, phrases: Iterable[str]) -> list[str]:
        if self.is_own:
            return list({key_of(phrase): phrase for phrase in phrases}.values())
        if self.field.stems:
            return list(phrases)
        return list(dict.fromkeys(form for phrase in phrases for form in (phrase, plural(phrase))))

    def mention(self, phrases: Sequence[str]) -> list[Json]:
        """Any of the phrases, through the field's own analyzer, whatever stands round it."""
        if not phrases or self.is_whole:
            return self._in_keyword(phrases)
        if self.is_own:
            return self.likely_mention(phrases)
        forms, name = self.forms(phrases), self.field.name
        words = [] if self.field.makes_grams else [form for form in forms if form.isalpha()]
        clauses = [self._phrase(form) for form in forms if form not in words]
        return [*clauses, {"match": {name: " ".join(words)}}] if words else clauses

    def likely_mention(self, phrases: Sequence[str]) -> list[Json]:
        """The same in fewer clauses, by foreseeing the analyzer."""
        if not phrases or self.is_whole:
            return self.mention(phrases)
        words = [phrase for phrase in phrases if phrase.isalpha()]
        clauses = [self._phrase(form) for form in self.forms(phrase for phrase in phrases if not phrase.isalpha())]
        return [*clauses, self._terms(words)] if words else clauses

    def rough_mention(self, phrases: Sequence[str]) -> list[Json]:
        """The same in three clauses: any phrase's first word with any phrase's last counts as a phrase."""
        longer = [words for words in map(words_of, phrases) if len(words) > 1]
        if not longer or self.is_whole:
            return self.likely_mention(phrases)
        ends = [self._terms([words[end] for words in longer]) for end in (0, -1)]
        return [*self.likely_mention([one for one in phrases if len(words_of(one)) == 1]), {"bool": {"filter": ends}}]

    def affirmation(
        self, phrases: Sequence[str], friends: Sequence[FalseFriends], denials: Sequence[Json]
    ) -> list[Json]:
        """Any of the phrases, outside its false friends and the given denials."""
        excuses = [*denials, *(rule for group in friends for rule in self._friend_rules(group, phrases))]
        if not phrases or not excuses or not self.sees_order:
            return self.mention(phrases)
        rule = {"intervals": list(map(adjacent, self.forms(phrases))), "filter": {"not_overlapping": either(excuses)}}
        return [self.intervals({"any_of": rule})]

    def plain_denials(self, phrases: Sequence[str]) -> list[Json]:
        """Rules for `no X` and `X free`."""
        thing, free = one_of(self.forms(phrases)), self._as_written(self.negators.trailing)
        other_free = in_order(free, either([one_of(self.negators.not_trailing), self._as_written(self.negators.links)]))
        return [
            in_order(self._as_written(self.negators.leading), thing),
            in_order(thing, free, not_overlapping=other_free),
        ]

    def listed_denials(self, phrases: Sequence[str]) -> list[Json]:
        """Rules for what may be a denial in a list. Only for purport's own analyzer, which keeps every word."""
        # Single words throughout: the cluster writes out every combination of longer alternatives.
        words = list(map(words_of, phrases))
        firsts, lasts = (one_of(self.forms(one[end] for one in words)) for end in (0, -1))
        free, having = one_of(self.negators.trailing + self.negators.others), one_of(self.negators.having)
        leading = one_of(self.negators.leading + self.negators.trailing + self.negators.others)
        return [
            in_order(leading, firsts, gaps=_LIST_AFTER, not_containing=having),
            *(in_order(adjacent(start), firsts, gaps=_LIST_AFTER) for start in self.negators.phrases),
            in_order(lasts, free, gaps=_LIST_BEFORE, not_containing=having),
        ]

    def denial(self, names: Sequence[str], denied_by: Sequence[str]) -> list[Json]:
        """Matches where the field plainly says that the product lacks the thing."""
        if self.is_whole:
            return self._keyword_denials(names) + self._keyword_values(denied_by)
        if not self.sees_order:
            return []
        phrases = [adjacent(phrase) for phrase in denied_by if " " in phrase]
        words = self.likely_mention([word for word in denied_by if " " not in word])
        return [self.intervals(*self.plain_denials(names), *phrases), *words]

    def whole_affirmation(self, names: Sequence[str]) -> list[Json]:
        return [{"bool": {"filter": any_of(self.mention(names)), "must_not": self._keyword_denials(names)}}]

    def intervals(self, *rules: Json) -> Json:
        return intervals(self.field.name, either(rules), self.dialect)

    def _as_written(self, words: Sequence[str]) -> Json:
        """For words that the field's analyzer may drop: OpenSearch fails on a rule that is left with no word."""
        if self.is_own:
            return one_of(words)
        return either({"match": {"query": word, "analyzer": "keyword"}} for word in words)

    def _friend_rules(self, group: FalseFriends, phrases: Sequence[str]) -> list[Json]:
        words = self.forms(word for word in group.words if word in phrases)
        before = [in_order(one_of(group.before), one_of(words))] if group.before and words else []
        return [*before, *map(adjacent, self.forms(group.phrases))] if words else []

    def _terms(self, words: Sequence[str]) -> Json:
        terms = set(map(key_of, words)) if self.is_own else set().union(*map(_likely_terms, words))
        return {"terms": {self.field.name: sorted(terms)}}

    def _phrase(self, phrase: str) -> Json:
        if self.sees_order:
            return {"match_phrase": {self.field.name: phrase}}
        return {"match": {self.field.name: {"query": phrase, "operator": "and"}}}

    def _is_seen(self, phrase: str) -> bool:
        return self.stems is None or self.stems.issuperset(key_of(phrase).split())

    def _in_keyword(self, phrases: Sequence[str]) -> list[Json]:
        """Words that no value has yet are looked for as whole values, but for the first few."""
        unseen = [phrase for phrase in phrases if not self._is_seen(phrase)][_MOST_UNSEEN:]
        return self._patterns([one for one in phrases if one not in unseen], "{0}") + self._keyword_values(unseen)

    def _keyword_values(self, phrases: Sequence[str]) -> list[Json]:
        forms = {form.replace(" ", gap) for one in phrases for form in (one, plural(one)) for gap in " -"}
        values = {cased for form in forms for cased in (form, form.title(), form.capitalize(), form.upper())}
        return [{"terms": {self.field.name: sorted(values)}}] if values else []

    def _keyword_denials(self, names: Sequence[str]) -> list[Json]:
        if not any(map(self._is_seen, self.negators.leading + self.negators.trailing)):
            return []
        leading, trailing = "|".join(self.negators.leading), "|".join(self.negators.trailing)
        return self._patterns(names, f"(({leading})[ _\\-]{{0}}|{{0}}[ _\\-]({trailing}))")

    def _patterns(self, phrases: Sequence[str], shape: str) -> list[Json]:
        """Regular expressions for whole words within a keyword."""
        forms = [_with_plural(one) for one in phrases]
        batches = (
            "|".join(forms[start : start + _WORDS_A_PATTERN]) for start in range(0, len(forms), _WORDS_A_PATTERN)
        )
        patterns = (f"([^{_GAP[1:]}*{_GAP})*{shape.format(f'({batch})')}({_GAP}.*)?" for batch in batches)
        return [{"regexp": {self.field.name: {"value": value, "case_insensitive": True}}} for value in patterns]
