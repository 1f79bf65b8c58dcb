"""What a merchandiser's rules do to one query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from purport.model.json import Json
from purport.model.rules import CAPTURE, Alternative, Kind, Rule, Rules, Trigger, synonym_group
from purport.model.text import Shape, Text, Token
from purport.understand.rules_index import Match, RuleIndex
from purport.understand.tokens import tokenize

_LONGEST_LABEL = 200
_ACTING = frozenset({Kind.BOOST, Kind.BURY, Kind.PIN, Kind.FILTER, Kind.REDIRECT})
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


@dataclass(frozen=True, slots=True)
class _Replaced(Text):
    """Its tokens point at what the shopper typed, and read as if the replacements had been typed."""

    spellings: dict[int, str]  # of the new tokens, by place

    def typed(self, first: int, last: int) -> str:
        return "".join(
            " " * (not token.glued) + (self.spellings.get(at) or self.raw[token.start : token.end])
            for at, token in enumerate(self.tokens[first:last], first)
        ).lstrip()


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
        self._index = RuleIndex(rule for some in rules for rule in some.all())

    def fire(self, text: Text) -> Fired:
        """Replace once, then match the result. Actions and redirects also answer to the words as they were typed."""
        matches = self._index.find(text)
        if not matches:
            return _new(Fired, (text, (), (), (), None, ()))
        acting: dict[int, Firing] = {}
        offers, literal, fired = _sort_out(text, matches, acting)
        synonyms: list[Synonym] = []
        if _REPLACE in offers and (replaced := _replace(text, offers[_REPLACE])):
            text, synonyms = replaced
            typed = [firing for offer in offers[_REPLACE] for firing in offer.firings]
            offers, literal, fired = _sort_out(text, self._index.find(text), acting)
            fired = typed + fired
        if _SYNONYM in offers:
            synonyms = _with_synonyms(synonyms, offers[_SYNONYM], fired)
        actions, redirect = [], None
        for order in sorted(acting):
            firing = acting[order]
            if not firing.rule.url:
                actions.append(firing)
            elif redirect:
                continue
            redirect = redirect or firing.rule.url or None
            fired.append(firing)
        return _new(Fired, (text, synonyms, literal, actions, redirect, fired))


class _Offer(NamedTuple):
    """What the synonyms, or the replacements, over the same tokens put forward."""

    first: int
    last: int
    firings: list[Firing]
    triggers: list[str]


def _sort_out(
    text: Text, matches: list[Match], acting: dict[int, Firing]
) -> tuple[dict[Kind, list[_Offer]], list[tuple[int, int]], list[Firing]]:
    """Adds to `acting`, and gives the offers, the literal ranges and the rules that made those ranges.

    Where offers of one kind overlap, the leftmost and then the longest wins.
    """
    offers: dict[Kind, list[_Offer]] = {}
    literal, fired = [], []
    for first, last, entries, capture in matches:
        start, end = text.tokens[first].start, text.tokens[last - 1].end
        for order, rule, trigger, _ in entries:
            kind, firing = rule.kind, _new(Firing, (_filled_in(rule, capture) if capture else rule, start, end))
            if kind in _ACTING:
                acting.setdefault(order, firing)
            elif kind is _LITERAL:
                literal.append((first, last))
                fired.append(firing)
            elif not (held := offers.setdefault(kind, [])) or first >= held[-1].last:
                held.append(_new(_Offer, (first, last, [firing], [trigger.phrase])))
            elif first == held[-1].first and last > held[-1].last:
                held[-1] = _new(_Offer, (first, last, [firing], [trigger.phrase]))
            elif first == held[-1].first and last == held[-1].last:
                held[-1].firings.append(firing)
                held[-1].triggers.append(trigger.phrase)
    return offers, literal, fired


def _filled_in(rule: Rule, capture: str) -> Rule:
    alternatives = (Alternative(phrase.replace(CAPTURE, capture), weight) for phrase, weight in rule.alternatives)
    conditions = (
        replace(condition, values=tuple(value.replace(CAPTURE, capture) for value in condition.values))
        for condition in rule.conditions
    )
    return replace(rule, alternatives=tuple(alternatives), conditions=tuple(conditions))


def _phrases(offer: _Offer) -> dict[str, Alternative]:
    """Of two rules that offer one phrase, the earlier gives its weight."""
    phrases: dict[str, Alternative] = {}
    for firing in offer.firings:
        for other in firing.rule.alternatives:
            phrases.setdefault(other.phrase, other)
    return phrases


def _with_synonyms(replaced: list[Synonym], offers: list[_Offer], fired: list[Firing]) -> list[Synonym]:
    """Adds to `fired`. Words that a replacement gave synonyms of its own get no more."""
    synonyms = []
    for offer in offers:
        if replaced and any(offer.first < other.last and other.first < offer.last for other in replaced):
            continue
        others = _phrases(offer)
        for phrase in offer.triggers:
            others.pop(phrase, None)
        if others:
            synonyms.append(_new(Synonym, (offer.first, offer.last, tuple(others.values()))))
            fired += offer.firings
    return sorted(replaced + synonyms) if replaced else synonyms


def _replace(text: Text, offers: list[_Offer]) -> tuple[Text, list[Synonym]] | None:
    """A replacement's first phrase takes the words' place and the rest are its synonyms. None if no word is left."""
    tokens: list[Token] = []
    synonyms: list[Synonym] = []
    spellings: dict[int, str] = {}
    done = 0
    for offer in offers:
        tokens += text.tokens[done : offer.first]
        done = offer.last
        if phrases := tuple(_phrases(offer).values()):
            phrase = tokenize(phrases[0].phrase)
            spellings |= {len(tokens) + at: phrase.typed(at, at + 1) for at in range(len(phrase.tokens))}
            new = _tokens_over(phrase, text.tokens[offer.first : offer.last])
            if new and phrases[1:]:
                synonyms.append(Synonym(len(tokens), len(tokens) + len(new), phrases[1:]))
            tokens += new
    tokens += text.tokens[done:]
    if all(token.shape is Shape.MARK for token in tokens):
        return None
    return _Replaced(text.raw, tuple(tokens), tuple([token.text for token in tokens]), spellings), synonyms


def _tokens_over(phrase: Text, old: Sequence[Token]) -> list[Token]:
    """The first is glued where the old words were, so that `-word` still rules out."""
    start, end = old[0].start, old[-1].end
    return [
        _new(Token, (*token[:3], start, end, token.glued if at else old[0].glued))
        for at, token in enumerate(phrase.tokens)
    ]
