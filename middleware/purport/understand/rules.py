"""What a merchandiser's rules do to one query."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from purport.model.json import Json
from purport.model.rules import CAPTURE, Alternative, Kind, Rule, Rules, Trigger, synonym_group
from purport.model.text import Shape, Text, Token
from purport.understand.rules_index import Match, RuleIndex
from purport.understand.tokens import tokenize

_LONGEST_LABEL = 200
_ACTING = frozenset({Kind.BOOST, Kind.BURY, Kind.PIN, Kind.FILTER, Kind.REDIRECT})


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
        self._index = RuleIndex(rule for some in rules for rule in some.all())

    def fire(self, text: Text) -> Fired:
        """Replace once, then match the result. Actions and redirects also answer to the words as they were typed."""
        matches = self._index.find(text)
        if not matches:
            return Fired(text)
        fired: list[Firing] = []
        synonyms: list[Synonym] = []
        acting = {match.order: _firing(text, match) for match in matches if match.rule.kind in _ACTING}
        replacing = _longest(matches, Kind.REPLACE)
        if replacing and (replaced := _replace(text, replacing)):
            fired += [_firing(text, match) for same in replacing for match in same]
            text, synonyms = replaced
            matches = self._index.find(text)
            acting = {match.order: _firing(text, match) for match in matches if match.rule.kind in _ACTING} | acting

        offered = synonyms[:]
        for same in _longest(matches, Kind.SYNONYM):
            first, last = same[0][:2]
            if all(last <= other.first or other.last <= first for other in offered) and (others := _others(same)):
                synonyms.append(Synonym(first, last, others))
                fired += [_firing(text, match) for match in same]
        literal = [match for match in matches if match.rule.kind is Kind.LITERAL]
        if not acting and not literal:
            return Fired(text, sorted(synonyms), (), (), None, fired)

        ordered = [acting[order] for order in sorted(acting)]
        actions = [firing for firing in ordered if not firing.rule.url]
        redirects = [firing for firing in ordered if firing.rule.url][:1]
        fired += [*(_firing(text, match) for match in literal), *actions, *redirects]
        redirect = redirects[0].rule.url if redirects else None
        return Fired(text, sorted(synonyms), [match[:2] for match in literal], actions, redirect, fired)


def _firing(text: Text, match: Match) -> Firing:
    rule = match.rule
    if match.capture and rule.conditions:
        conditions = (
            replace(condition, values=tuple(value.replace(CAPTURE, match.capture) for value in condition.values))
            for condition in rule.conditions
        )
        rule = replace(rule, conditions=tuple(conditions))
    return Firing(rule, text.tokens[match.first].start, text.tokens[match.last - 1].end)


def _longest(matches: list[Match], kind: Kind) -> list[list[Match]]:
    """Matches grouped by their words. Where words overlap, the leftmost and then the longest win."""
    groups: list[list[Match]] = []
    for match in matches:
        if match.rule.kind is not kind:
            continue
        held = groups[-1][0] if groups else None
        if held is None or match.first >= held.last:
            groups.append([match])
        elif match.first == held.first and match.last == held.last:
            groups[-1].append(match)
        elif match.first == held.first and match.last > held.last:
            groups[-1] = [match]
    return groups


def _offered(match: Match) -> Sequence[Alternative]:
    if not match.capture:
        return match.rule.alternatives
    return [Alternative(phrase.replace(CAPTURE, match.capture), weight) for phrase, weight in match.rule.alternatives]


def _others(same: list[Match]) -> tuple[Alternative, ...]:
    """What rules over the same words offer, each phrase once, without the words themselves."""
    others = {other.phrase: other for match in same for other in _offered(match)}
    for match in same:
        if not match.capture:
            others.pop(match.trigger.phrase, None)
    return tuple(others.values())


def _replace(text: Text, replacing: list[list[Match]]) -> tuple[Text, list[Synonym]] | None:
    """A replacement's first phrase takes the words' place and the rest are its synonyms. None if no word is left."""
    tokens: list[Token] = []
    synonyms: list[Synonym] = []
    done = 0
    for same in replacing:
        first, last = same[0][:2]
        tokens += text.tokens[done:first]
        done = last
        if phrases := list(dict.fromkeys(other for match in same for other in _offered(match))):
            new = _tokens_over(phrases[0].phrase, text.tokens[first:last])
            if new and phrases[1:]:
                synonyms.append(Synonym(len(tokens), len(tokens) + len(new), tuple(phrases[1:])))
            tokens += new
    tokens += text.tokens[done:]
    if all(token.shape is Shape.MARK for token in tokens):
        return None
    return Text(text.raw, tuple(tokens), tuple(token.text for token in tokens)), synonyms


def _tokens_over(phrase: str, old: Sequence[Token]) -> list[Token]:
    """The first is glued where the old words were, so that `-word` still rules out."""
    return [
        token._replace(start=old[0].start, end=old[-1].end, glued=token.glued if at else old[0].glued)
        for at, token in enumerate(tokenize(phrase).tokens)
    ]
