"""What a merchandiser's rules do to one query."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from purport.model.json import Json
from purport.model.rules import CAPTURE, Alternative, Kind, Rule, Rules, Trigger, synonym_group
from purport.model.text import Shape, Text
from purport.understand.respelling import Change, respelled
from purport.understand.rules_index import Entry, Match, RuleIndex, alternatives
from purport.understand.rules_thesaurus import Thesaurus

_LONGEST_LABEL = 200
# Each of these saves a little on a path that has a few microseconds in all.
_SYNONYM, _REPLACE, _LITERAL = Kind.SYNONYM, Kind.REPLACE, Kind.LITERAL
_new = tuple.__new__


class Synonym(NamedTuple):
    first: int  # covers Fired.text.tokens[first:last]
    last: int
    alternatives: tuple[Alternative, ...]  # other than the words themselves, in the rules' order


class Firing(NamedTuple):
    rule: Rule
    start: int  # raw[start:end] set it off
    end: int

    def describe(self, raw: str) -> Json:
        label = str(self.rule)
        return {
            "kind": self.rule.kind.value,
            "label": label if len(label) <= _LONGEST_LABEL else label[:_LONGEST_LABEL] + "…",
            "origin": self.rule.origin,
            "start": self.start,
            "end": self.end,
            "text": raw[self.start : self.end],
        }


class Fired(NamedTuple):
    text: Text  # after replacements; a new token points at the words that it replaced
    synonyms: Sequence[Synonym] = ()  # from left to right, none overlapping
    literal: Sequence[tuple[int, int]] = ()  # ranges of `text.tokens` that are never read as structure
    actions: Sequence[Firing] = ()  # boost, bury, pin and filter, in the rules' order
    redirect: str | None = None
    rules: Sequence[Firing] = ()  # all that fired


def synonym_rules(groups: Iterable[Iterable[str]], one_way: Iterable[tuple[str, Iterable[str]]] = ()) -> Rules:
    """Rules from groups of equal phrases, and from phrases that also find others."""
    rules = [synonym_group(tuple(map(Alternative, group)), "built in") for group in groups]
    for phrase, others in one_way:
        rules.append(Rule(Kind.SYNONYM, (Trigger(phrase),), tuple(map(Alternative, others)), origin="built in"))
    return Rules({"built-in": tuple(rules)})


class RuleBook:
    def __init__(self, *rules: Rules) -> None:
        every = [rule for some in rules for rule in some.all()]
        self._index = RuleIndex(rule for rule in every if rule.kind is not Kind.EXPAND)
        self.thesaurus = Thesaurus(rule for rule in every if rule.kind is Kind.EXPAND)

    def fire(self, text: Text) -> Fired:
        """Replace once, then match the result. Actions and redirects also answer to the words as they were typed."""
        matches = self._index.find(text)
        if not matches:
            return _new(Fired, (text, (), (), (), None, ()))
        acting: dict[int, Firing] = {}
        offers, replacements, literal, fired = _sort_out(text, matches, acting)
        synonyms: list[Synonym] = []
        if replacements and (replaced := _replace(text, replacements)):
            text, synonyms = replaced
            offers, _, literal, fired = _sort_out(text, self._index.find(text), acting)
            fired = [firing for _, _, firings, _ in replacements for firing in firings] + fired
        if offers:
            synonyms = _with_synonyms(synonyms, offers, fired)
        actions, redirect = [], None
        for order in sorted(acting) if acting else ():
            firing = acting[order]
            if not firing.rule.url:
                actions.append(firing)
            elif redirect:
                continue
            redirect = redirect or firing.rule.url or None
            fired.append(firing)
        return _new(Fired, (text, synonyms, literal, actions, redirect, fired))


# The synonyms, or the replacements, over text.tokens[first:last]. A plain tuple, like `Match`.
_Offer = tuple[int, int, list[Firing], list[Entry]]


def _sort_out(
    text: Text, matches: list[Match], acting: dict[int, Firing]
) -> tuple[list[_Offer], list[_Offer], list[tuple[int, int]], list[Firing]]:
    """Adds to `acting`, and gives the synonyms, the replacements, the literal ranges and the rules that made those.

    Where offers of one kind overlap, the leftmost and then the longest wins.
    """
    synonyms: list[_Offer] = []
    replacements: list[_Offer] = []
    literal, fired, tokens = [], [], text.tokens
    for first, last, entries, capture in matches:
        start, end = tokens[first].start, tokens[last - 1].end
        for entry in entries:
            if capture:
                entry = _filled_in(entry, capture)
            kind, firing = entry.kind, _new(Firing, (entry.rule, start, end))
            if kind is _SYNONYM or kind is _REPLACE:
                held = synonyms if kind is _SYNONYM else replacements
                if not held or first >= held[-1][1]:
                    held.append((first, last, [firing], [entry]))
                elif first == held[-1][0] and last > held[-1][1]:
                    held[-1] = first, last, [firing], [entry]
                elif (first, last) == held[-1][:2]:
                    held[-1][2].append(firing)
                    held[-1][3].append(entry)
            elif kind is _LITERAL:
                literal.append((first, last))
                fired.append(firing)
            else:
                acting.setdefault(entry.order, firing)
    return synonyms, replacements, literal, fired


def _filled_in(entry: Entry, capture: str) -> Entry:
    phrases = (Alternative(phrase.replace(CAPTURE, capture), weight) for phrase, weight in entry.rule.alternatives)
    conditions = (
        replace(condition, values=tuple(value.replace(CAPTURE, capture) for value in condition.values))
        for condition in entry.rule.conditions
    )
    rule = replace(entry.rule, alternatives=tuple(phrases), conditions=tuple(conditions))
    return entry._replace(rule=rule, others=alternatives([rule], [entry.trigger]))


def _with_synonyms(replaced: list[Synonym], offers: list[_Offer], fired: list[Firing]) -> list[Synonym]:
    """Adds to `fired`. Words that a replacement gave synonyms of its own get no more."""
    synonyms = []
    for first, last, firings, entries in offers:
        if replaced and any(first < other.last and other.first < last for other in replaced):
            continue
        others = entries[0].others
        if len(entries) > 1:
            others = alternatives([entry.rule for entry in entries], [entry.trigger for entry in entries])
        if others:
            synonyms.append(_new(Synonym, (first, last, others)))
            fired += firings
    return sorted(replaced + synonyms) if replaced else synonyms


def _replace(text: Text, offers: list[_Offer]) -> tuple[Text, list[Synonym]] | None:
    """A replacement's first phrase takes the words' place and the rest are its synonyms. None if no word is left."""
    phrases = [alternatives(entry.rule for entry in entries) for _, _, _, entries in offers]
    changes = (Change(*offer[:2], some[0].phrase if some else "") for offer, some in zip(offers, phrases, strict=True))
    replaced, places = respelled(text, changes)
    if all(token.shape is Shape.MARK for token in replaced.tokens):
        return None
    return replaced, [
        Synonym(place.start, place.stop, some[1:])
        for place, some in zip(places, phrases, strict=True)
        if place and some[1:]
    ]
