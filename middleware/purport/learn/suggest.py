"""Synonyms and spellings for a person to accept, from queries that lead to the same products."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz.distance import OSA

from purport.ingest.rules.native import write_native
from purport.learn.signals import Evidence
from purport.learn.train import Trainer
from purport.model.rules import Alternative, Kind, Rule, Rules, Trigger
from purport.plan.predict import memory_key
from purport.rewrite import Rewriter
from purport.understand.tokens import stem

FEWEST_VOTERS = 3
LEAST_COSINE = 0.7
LEAST_SPELLING_LIKENESS = 0.7
MOST_WORDS, MOST_PARTNERS, MOST_SUGGESTIONS = 3, 20, 200

Words = tuple[str, ...]
Votes = dict[str, float]  # by product


class Suggestion(NamedTuple):
    rule: Rule
    reason: str


def suggest(evidence: Sequence[Evidence], trainer: Trainer, rewriter: Rewriter) -> list[Suggestion]:
    """The most frequent first. What purport already reads so is left out."""
    votes = _votes(evidence, trainer)

    def has(product: str, words: Words) -> bool:
        return all(stem(word) in trainer.stems(product) for word in words)

    # For each product, the queries that name it in the catalogue's own words.
    partners: dict[str, list[Words]] = defaultdict(list)
    with_word: dict[str, list[Words]] = defaultdict(list)
    for words, own in votes.items():
        if has(_favourite(own), words):
            partners[_favourite(own)].append(words)
        for word in set(words):
            with_word[word].append(words)
    found: dict[Words, Suggestion] = {}
    for words, own in votes.items():
        alike = (one for one in partners[_favourite(own)][:MOST_PARTNERS] if _cosine(own, votes[one]) >= LEAST_COSINE)
        changes = [(*change, one) for one in alike if (change := _change(words, one))]
        if not changes or has(_favourite(own), words):
            continue
        typed, meant, partner = min(changes, key=lambda change: len(change[0]))
        uses = (votes[one] for one in with_word[typed[0]] if set(typed) <= set(one))
        if typed in found or not _mostly(uses, lambda id, a=typed, b=meant: has(id, b) and not has(id, a)):
            continue
        if rule := _rule(words, typed, meant, rewriter):
            found[typed] = Suggestion(rule, f'"{" ".join(words)}" leads to the same products as "{" ".join(partner)}"')
            if len(found) == MOST_SUGGESTIONS:
                break
    return list(found.values())


def rules_file(suggestions: Sequence[Suggestion]) -> str:
    """Each file has a set of its own, so that importing it keeps the suggestions accepted earlier."""
    head = write_native(Rules({time.strftime("suggested-%Y%m%d-%H%M%S"): ()}))
    advice = "# Delete the lines that are wrong, and import the rest with `purport rules import`.\n"
    return head + advice + "".join(f"\n# {reason}\n{rule}\n" for rule, reason in suggestions)


def _votes(evidence: Sequence[Evidence], trainer: Trainer) -> dict[Words, Votes]:
    chosen = [item for item in evidence if item.weight > 0]
    counts = Counter(item.query for item in chosen)
    votes: dict[Words, Votes] = defaultdict(lambda: defaultdict(float))
    voters = defaultdict(set)
    for item in chosen:
        if counts[item.query] >= FEWEST_VOTERS and (spellings := trainer.wanted(item.query).spellings):
            votes[spellings[0]][item.product] += item.weight
            voters[spellings[0]].add(item.client or id(item))
    frequent = sorted(votes, key=lambda words: -len(voters[words]))
    return {words: votes[words] for words in frequent if len(voters[words]) >= FEWEST_VOTERS}


def _favourite(votes: Votes) -> str:
    return max(votes, key=votes.__getitem__)


def _cosine(one: Votes, other: Votes) -> float:
    product = sum(weight * other.get(id, 0) for id, weight in one.items())
    return product / (math.hypot(*one.values()) * math.hypot(*other.values()))


def _mostly(uses: Iterable[Votes], test: Callable[[str], bool]) -> bool:
    return sum(weight if test(id) else -2 * weight for votes in uses for id, weight in votes.items()) > 0


def _change(one: Words, other: Words) -> tuple[Words, Words] | None:
    """The few words in which two queries differ, unless one merely adds to the other or has another number."""
    start = len(commonprefix([one, other]))
    end = len(commonprefix([one[start:][::-1], other[start:][::-1]]))
    parts = one[start : len(one) - end], other[start : len(other) - end]
    is_usable = all(0 < len(part) <= MOST_WORDS and not "".join(part).isdigit() for part in parts)
    return parts if is_usable and not set(map(stem, parts[0])) & set(map(stem, parts[1])) else None


def _rule(query: Words, typed: Words, meant: Words, rewriter: Rewriter) -> Rule | None:
    terms = rewriter.plan(" ".join(query)).terms
    searched = {
        stem(word) for term in terms for word in " ".join([term.meant, *(o.words for o in term.others)]).split()
    }
    if set(map(stem, meant)) <= searched or memory_key(typed) == memory_key(meant):
        return None
    is_unknown = any(word not in rewriter.profile.vocabulary.words for word in typed)
    is_typo = is_unknown and OSA.normalized_similarity("".join(typed), "".join(meant)) >= LEAST_SPELLING_LIKENESS
    return Rule(Kind.REPLACE if is_typo else Kind.SYNONYM, (Trigger(" ".join(typed)),), (Alternative(" ".join(meant)),))
