"""Clicks and judgments in one form, cut into what is learned from and what is held back."""

import math
import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from purport.evaluate.cases import Case, sample
from purport.learn.signals import Evidence, query_key, weigh
from purport.model.feedback import Event, Judgment
from purport.rewrite import LONGEST_TEXT

HELD_BACK = 0.1  # for tuning, and as much again for checking
MOST_HELD_BACK = 20_000  # clicks, each time
MOST_VARIANTS = 8  # documents that one product id stands for
MOST_TUNING, MOST_CHECKING = 700, 1200  # queries; each costs a search for every signal or part


class Example(NamedTuple):
    """For the encoder."""

    query: str
    positives: dict[str, float]  # product texts, with their gains
    negatives: list[str]  # texts that the search ranks high for it, wrongly


class History(NamedTuple):
    evidence: list[Evidence]  # oldest first
    is_judged: bool


class Slices(NamedTuple):
    past: list[Evidence]
    tuning: list[Case]
    checking: list[Case]


def history_of(events: Iterable[Event], judgments: Iterable[Judgment], documents: Mapping[str, list[str]]) -> History:
    """`documents` has the `_id`s that go by each product id. Feedback on other products is left out."""
    grades: dict[tuple[str, str], list[float]] = defaultdict(list)
    for judgment in judgments:
        grades[query_key(judgment.query), judgment.product].append(judgment.grade)
    evidence = [Evidence(*pair, None, sum(some) / len(some)) for pair, some in grades.items()] or weigh(events)
    usable = [
        Evidence(item.query, id, item.time, item.weight, item.client, item.count)
        for item in evidence
        if len(item.query) <= LONGEST_TEXT
        for id in documents.get(item.product, ())[:MOST_VARIANTS]
    ]
    return History(usable, bool(grades))


def slices_of(history: History) -> Slices:
    """The latest clicks are held back; of judgments, whole queries, and the same ones in every run."""
    evidence = history.evidence
    if history.is_judged:
        parts: dict[int, list[Evidence]] = defaultdict(list)
        for item in evidence:
            parts[{0: 1, 5: 2}.get(zlib.crc32(item.query.encode(errors="replace")) % 10, 0)].append(item)
        return Slices(parts[0], cases_of(parts[1], MOST_TUNING, True), cases_of(parts[2], MOST_CHECKING, True))
    if any(item.time is None for item in evidence):
        evidence = random.Random(0).sample(evidence, len(evidence))
    size = min(math.ceil(HELD_BACK * len(evidence)), MOST_HELD_BACK)
    past, recent, latest = evidence[: -2 * size], evidence[-2 * size : -size], evidence[-size:]
    return Slices(past, cases_of(recent, MOST_TUNING), cases_of(latest, MOST_CHECKING))


def cases_of(evidence: Sequence[Evidence], most: int, is_judged: bool = False) -> list[Case]:
    """Of too many, a sample that keeps the frequent queries and lets each rare one stand for its like."""
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for item in evidence:
        totals[item.query][item.product] += item.weight
    wanted = ((query, {id: gain for id, gain in gains.items() if gain > 0}) for query, gains in totals.items())
    cases = [Case(query, gains, 1 if is_judged else sum(gains.values())) for query, gains in wanted if gains]
    return cases if len(cases) <= most else sample(cases, most)
