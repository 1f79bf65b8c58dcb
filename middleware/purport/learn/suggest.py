"""Synonyms and spellings for a person to accept, from queries that lead to the same products."""

import math
import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Postfix, Prefix

from purport.ingest.rules.native import write_native
from purport.learn.signals import Evidence, voters_in
from purport.learn.train import Trainer, stems_of
from purport.model.rules import Alternative, Kind, Rule, Rules, Trigger
from purport.rewrite import Rewriter
from purport.understand.tokens import fold

FEWEST_VOTERS = 3
LEAST_COSINE = 0.7
LEAST_SPELLING_LIKENESS = 0.7
# Words that look nothing alike need more to go on.
UNALIKE, UNALIKE_VOTES, UNALIKE_COSINE = 0.4, 5, 0.95
MOST_WORDS, MOST_PARTNERS, MOST_SUGGESTIONS = 3, 20, 200
_WORD = re.compile(r"[^\W_]+")

Words = tuple[str, ...]
Votes = dict[str, float]  # by product


class Suggestion(NamedTuple):
    rule: Rule
    reason: str


def suggest(evidence: Sequence[Evidence], trainer: Trainer, rewriter: Rewriter) -> list[Suggestion]:
    """The most frequent first. What purport already understands is left out."""
    miner = _Miner(_votes(evidence), trainer, rewriter)
    found: dict[tuple[Trigger, ...], Suggestion] = {}
    for suggestion in filter(None, map(miner.suggestion, miner.votes)):
        found.setdefault(suggestion.rule.triggers, suggestion)
        if len(found) == MOST_SUGGESTIONS:
            break
    return list(found.values())


def rules_file(suggestions: Sequence[Suggestion]) -> str:
    """Each file has a set of its own, so that importing it keeps the suggestions accepted earlier."""
    head = write_native(Rules({time.strftime("suggested-%Y%m%d-%H%M%S"): ()}))
    advice = "# Delete the lines that are wrong, and import the rest with `purport rules import`.\n"
    return head + advice + "".join(f"\n# {reason}\n{rule}\n" for rule, reason in suggestions)


class _Miner:
    def __init__(self, votes: dict[Words, Votes], trainer: Trainer, rewriter: Rewriter) -> None:
        self.votes = votes
        self._votes_with = cache(self._sum_votes)
        self._trainer = trainer
        self._rewriter = rewriter
        self._naming: dict[str, list[Words]] = defaultdict(list)  # the queries that name a product in its own words
        self._with_word: dict[str, list[Words]] = defaultdict(list)
        for query, own in votes.items():
            is_plain = all(word.isalpha() or word.isdigit() for word in query)
            if is_plain and stems_of(" ".join(query)) <= trainer.stems(_favourite(own)):
                self._naming[_favourite(own)].append(query)
            for word in set(query):
                self._with_word[word].append(query)

    def suggestion(self, query: Words) -> Suggestion | None:
        own = self.votes[query]
        partners = self._naming[_favourite(own)][:MOST_PARTNERS]
        changes = [
            (*change, one) for one in partners if (change := _change(query, one)) and self._agree(query, one, *change)
        ]
        if not changes or self._is_understood(query, _favourite(own)):
            return None
        typed, meant, partner = max(changes, key=lambda change: _likeness(change[0], change[1]))
        is_unknown = any(word.isalpha() and word not in self._rewriter.profile.vocabulary.words for word in typed)
        kind = Kind.REPLACE if is_unknown and _likeness(typed, meant) >= LEAST_SPELLING_LIKENESS else Kind.SYNONYM
        rule = Rule(kind, (Trigger(" ".join(typed)),), (Alternative(" ".join(meant)),))
        return Suggestion(rule, f'"{" ".join(query)}" leads to the same products as "{" ".join(partner)}"')

    def _agree(self, query: Words, partner: Words, typed: Words, meant: Words) -> bool:
        """Whether two queries lead to the same products, and so do their differing words in other queries."""
        own, least = self.votes[query], LEAST_COSINE
        if _likeness(typed, meant) < UNALIKE:
            if not UNALIKE_VOTES <= sum(own.values()) <= sum(self.votes[partner].values()):
                return False
            least = UNALIKE_COSINE
        return _cosine(own, self.votes[partner]) >= least <= _cosine(self._votes_with(typed), self._votes_with(meant))

    def _is_understood(self, query: Words, product: str) -> bool:
        return all(
            any(
                stems_of(words) <= self._trainer.stems(product)
                for words in (term.typed, *(o.words for o in term.others))
            )
            for term in self._rewriter.plan(" ".join(query)).terms
        )

    def _sum_votes(self, words: Words) -> Votes:
        total: Votes = defaultdict(float)
        for query in min((self._with_word[word] for word in words), key=len):
            for id, weight in self.votes[query].items() if set(words) <= set(query) else ():
                total[id] += weight
        return total


def _votes(evidence: Sequence[Evidence]) -> dict[Words, Votes]:
    chosen = [item for item in evidence if item.weight > 0]
    counts = Counter(item.query for item in chosen)
    frequent = (query for query, count in counts.items() if count >= FEWEST_VOTERS)
    spelled = {query: tuple(_WORD.findall(fold(query).replace("'", ""))) for query in frequent}
    votes: dict[Words, Votes] = defaultdict(lambda: defaultdict(float))
    voters, voter_of = defaultdict(set), voters_in(chosen)
    for item in chosen:
        if words := spelled.get(item.query):
            votes[words][item.product] += item.weight
            if voter := voter_of(item):
                voters[words].add(voter)
    ordered = sorted(votes, key=lambda words: -len(voters[words]))
    return {words: votes[words] for words in ordered if len(voters[words]) >= FEWEST_VOTERS}


def _favourite(votes: Votes) -> str:
    return max(votes, key=votes.__getitem__)


def _cosine(one: Votes, other: Votes) -> float:
    product = sum(weight * other.get(id, 0) for id, weight in one.items())
    return product / (math.hypot(*one.values()) * math.hypot(*other.values()))


def _likeness(typed: Words, meant: Words) -> float:
    """Of spelling. An abbreviation is a little alike, though never enough to pass for a typo."""
    initials = "".join(word if word.isdigit() else word[0] for word in meant)
    whole, short = (OSA.normalized_similarity("".join(typed), other) for other in ("".join(meant), initials))
    return float(max(whole, 0.6 * short))


def _change(one: Words, other: Words) -> tuple[Words, Words] | None:
    """The few words in which two queries differ, unless one merely adds to the other or has another number."""
    start = Prefix.similarity(one, other)
    end = Postfix.similarity(one[start:], other[start:])
    typed, meant = one[start : len(one) - end], other[start : len(other) - end]
    is_usable = all(0 < len(part) <= MOST_WORDS and not "".join(part).isdigit() for part in (typed, meant))
    return (typed, meant) if is_usable and not set(typed) & set(meant) else None
