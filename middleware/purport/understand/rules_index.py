"""Finds the rules that a text sets off, in time that does not depend on how many rules there are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from purport.model.rules import Alternative, Kind, Rule, Trigger
from purport.model.text import Shape, Text, Token
from purport.understand.tokens import tokenize

_JOINERS = frozenset("-./_")
# The stemmer leaves the plural of a word with no vowel, such as `TVs`, as it is.
_ENDS_IN_INITIALS = re.compile(r"\b[b-df-hj-np-tv-xz]{1,3}[b-df-hj-np-rtv-xz]$", re.IGNORECASE)


class Entry(NamedTuple):
    order: int  # the rule's place among the rules
    rule: Rule
    kind: Kind
    others: tuple[Alternative, ...]  # the rule's alternatives, each once, without the trigger's own phrase
    trigger: Trigger
    words: tuple[str, ...]  # that must be typed just so; none when stems are enough


# Covers text.tokens[first:last], with what a trigger's `*` stood for. A plain tuple, as many queries make one.
Match = tuple[int, int, list[Entry], str]


def alternatives(rules: Iterable[Rule], typed: Iterable[Trigger] = ()) -> tuple[Alternative, ...]:
    """Other than what was typed. Of two rules that offer one phrase, the earlier gives its weight."""
    phrases: dict[str, Alternative] = {}
    for rule in rules:
        for other in rule.alternatives:
            phrases.setdefault(other.phrase, other)
    for trigger in typed:
        phrases.pop(trigger.phrase, None)
    return tuple(phrases.values())


class _Node:
    """The triggers that begin with the same stems."""

    __slots__ = ("anywhere", "following", "prefixes", "restricted")

    def __init__(self) -> None:
        self.following: dict[str, _Node] = {}
        self.anywhere: list[Entry] | None = None
        self.restricted: list[Entry] | None = None  # to a place in the query, or to one form of the words
        self.prefixes: dict[int, dict[str, list[Entry]]] | None = None  # by the length of the unfinished word


class RuleIndex:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root = _Node()
        for order, rule in enumerate(rules):
            for trigger in rule.triggers:
                self._add(order, rule, trigger, trigger.phrase)
                if not (trigger.exact or trigger.is_prefix) and _ENDS_IN_INITIALS.search(trigger.phrase):
                    self._add(order, rule, trigger, trigger.phrase + "s")

    def _add(self, order: int, rule: Rule, trigger: Trigger, phrase: str) -> None:
        tokens = _without_hyphens(tokenize(phrase).tokens)
        unfinished = tokens.pop().text if trigger.is_prefix else ""
        node = self._root
        for token in tokens:
            node = node.following.get(token.stem) or node.following.setdefault(token.stem, _Node())
        if unfinished:
            node.prefixes = node.prefixes or {}
            entries = node.prefixes.setdefault(len(unfinished), {}).setdefault(unfinished, [])
        elif trigger.exact or trigger.at_start or trigger.at_end:
            entries = node.restricted = node.restricted or []
        else:
            entries = node.anywhere = node.anywhere or []
        words = tuple(token.text for token in tokens) if trigger.exact else ()
        entries.append(Entry(order, rule, rule.kind, alternatives([rule], [trigger]), trigger, words))

    def find(self, text: Text) -> list[Match]:
        """Every match, from left to right."""
        tokens, count, root = text.tokens, len(text.tokens), self._root
        found: list[Match] = []
        for first, token in enumerate(tokens):
            if root.prefixes:
                found += _prefix_matches(root.prefixes, tokens, first, first)
            node, last = root.following.get(token.stem), first + 1
            while node is not None:
                entries = node.anywhere
                if node.restricted:
                    entries = _allowed(node.restricted, tokens, first, last) + (entries or [])
                is_glued = last < count and tokens[last].glued
                if entries and not (
                    (token.glued and _inside_word(tokens, first)) or (is_glued and _inside_word(tokens, last))
                ):
                    found.append((first, last, entries, ""))
                if last == count:
                    break
                if is_glued and tokens[last].text == "-" and _joins(tokens, last):
                    last += 1
                if node.prefixes:
                    found += _prefix_matches(node.prefixes, tokens, first, last)
                node, last = node.following.get(tokens[last].stem), last + 1
        return found


def _prefix_matches(
    prefixes: dict[int, dict[str, list[Entry]]], tokens: Sequence[Token], first: int, at: int
) -> Iterator[Match]:
    word = tokens[at].text
    for length, by_prefix in prefixes.items():
        if length <= len(word) and (entries := by_prefix.get(word[:length])) and not _inside_word(tokens, first):
            last = at + 1
            while _inside_word(tokens, last):
                last += 1
            capture = "".join(token.text for token in tokens[at:last])[length:]
            if capture and (allowed := _allowed(entries, tokens, first, last)):
                yield first, last, allowed, capture


def _allowed(entries: list[Entry], tokens: Sequence[Token], first: int, last: int) -> list[Entry]:
    allowed = []
    for entry in entries:
        trigger, words = entry.trigger, entry.words
        if (trigger.at_start and _has_words(tokens[:first])) or (trigger.at_end and _has_words(tokens[last:])):
            continue
        if not words or words == tuple([token.text for token in _without_hyphens(tokens[first:last])])[: len(words)]:
            allowed.append(entry)
    return allowed


def _has_words(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and (tokens[0].text.isalnum() or any(token.shape is not Shape.MARK for token in tokens))


def _joins(tokens: Sequence[Token], at: int) -> bool:
    """Whether this token is a mark that ties two pieces together, as in `t-shirt` and `1/2`."""
    if not 0 < at < len(tokens) - 1 or tokens[at].text not in _JOINERS:
        return False
    before, mark, after = tokens[at - 1 : at + 2]
    return mark.glued and after.glued and Shape.MARK not in (before.shape, after.shape)


def _inside_word(tokens: Sequence[Token], cut: int) -> bool:
    """Whether a cut before this token would break up a code, a fraction or a compound."""
    if not 0 < cut < len(tokens) or not tokens[cut].glued:
        return False
    return (
        Shape.MARK not in (tokens[cut - 1].shape, tokens[cut].shape) or _joins(tokens, cut) or _joins(tokens, cut - 1)
    )


def _without_hyphens(tokens: Sequence[Token]) -> list[Token]:
    return [token for at, token in enumerate(tokens) if token.text != "-" or not _joins(tokens, at)]
