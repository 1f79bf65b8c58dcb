"""Finds the rules that a text sets off, in time that does not depend on how many rules there are."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from purport.model.rules import Rule, Trigger
from purport.model.text import Shape, Text, Token
from purport.understand.tokens import tokenize

_JOINERS = frozenset("-./_")
# The stemmer leaves the plural of a word with no vowel, such as `TVs`, as it is.
_ENDS_IN_INITIALS = re.compile(r"\b[b-df-hj-np-tv-xz]{1,3}[b-df-hj-np-rtv-xz]$", re.IGNORECASE)


class Match(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    order: int  # the rule's place among the rules
    rule: Rule
    trigger: Trigger
    capture: str  # what the trigger's `*` stood for


class _Entry(NamedTuple):
    order: int
    rule: Rule
    trigger: Trigger
    words: tuple[str, ...]  # that must be typed just so; none when stems are enough


class _Node:
    """The triggers that begin with the same stems."""

    __slots__ = ("following", "prefixes", "whole")

    def __init__(self) -> None:
        self.following: dict[str, _Node] = {}
        self.whole: list[_Entry] = []
        self.prefixes: dict[int, dict[str, list[_Entry]]] = {}  # by the length of the unfinished word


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
        entries = node.prefixes.setdefault(len(unfinished), {}).setdefault(unfinished, []) if unfinished else node.whole
        entries.append(_Entry(order, rule, trigger, tuple(token.text for token in tokens) if trigger.exact else ()))

    def find(self, text: Text) -> list[Match]:
        """Every match, from left to right."""
        tokens, root = text.tokens, self._root
        found: list[Match] = []
        for first, token in enumerate(tokens):
            if root.prefixes:
                _match_prefixes(root, tokens, first, first, found)
            node, last = root.following.get(token.stem), first + 1
            while node:
                if node.whole:
                    _match(node.whole, tokens, first, last, "", found)
                if last == len(tokens):
                    break
                if tokens[last].text == "-" and _joins(tokens, last):
                    last += 1
                if node.prefixes:
                    _match_prefixes(node, tokens, first, last, found)
                node, last = node.following.get(tokens[last].stem), last + 1
        return found


def _match_prefixes(node: _Node, tokens: Sequence[Token], first: int, at: int, found: list[Match]) -> None:
    word = tokens[at].text
    for length, by_prefix in node.prefixes.items():
        if length <= len(word) and (entries := by_prefix.get(word[:length])) and not _inside_word(tokens, first):
            last = at + 1
            while _inside_word(tokens, last):
                last += 1
            if capture := "".join(token.text for token in tokens[at:last])[length:]:
                _match(entries, tokens, first, last, capture, found)


def _match(
    entries: list[_Entry], tokens: Sequence[Token], first: int, last: int, capture: str, found: list[Match]
) -> None:
    if _inside_word(tokens, first) or _inside_word(tokens, last):
        return
    for order, rule, trigger, words in entries:
        if (trigger.at_start and _has_words(tokens[:first])) or (trigger.at_end and _has_words(tokens[last:])):
            continue
        if not words or words == tuple(token.text for token in _without_hyphens(tokens[first:last]))[: len(words)]:
            found.append(Match(first, last, order, rule, trigger, capture))


def _has_words(tokens: Sequence[Token]) -> bool:
    return any(token.shape is not Shape.MARK for token in tokens)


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
