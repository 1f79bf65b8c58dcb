"""Sums up the query log."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from purport.proxy.monitoring.query_log import Record, Results

LISTED = 10


@dataclass(slots=True)
class Empties:
    searches: int = 0
    empty: int = 0
    share: float | None = None

    def count(self, results: Results | None) -> None:
        if results is not None:
            self.searches += 1
            self.empty += results.total == 0
            self.share = self.empty / self.searches


@dataclass(slots=True)
class Change:
    index: str
    text: str
    readings: list[str]
    before: Results
    after: Results
    changed: float  # the share of the first ten places that hold another product
    searches: int = 0


@dataclass(slots=True)
class Report:
    searches: int = 0
    with_text: int = 0
    shadowed: int = 0
    share_rewritten: float | None = None  # of those with text
    results: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    before: Empties = field(default_factory=Empties)
    after: Empties = field(default_factory=Empties)
    added_ms: dict[str, float] = field(default_factory=dict)
    biggest_changes: list[Change] = field(default_factory=list)
    commonest: list[tuple[str, int]] = field(default_factory=list)
    commonest_empty: list[tuple[str, int]] = field(default_factory=list)
    commonest_relaxed: list[tuple[str, int, list[str]]] = field(default_factory=list)  # with what was given up


def summarise(records: Iterable[Record]) -> Report:
    report = Report()
    times: Counter[float] = Counter()
    texts: Counter[str] = Counter()
    empty: Counter[str] = Counter()
    relaxed: Counter[tuple[str, tuple[str, ...]]] = Counter()
    changes: dict[tuple[str, str], Change] = {}
    for record in records:
        report.searches += 1
        report.shadowed += record.shadow
        report.results[record.result] += 1
        if record.cause:
            report.causes[record.cause] += 1
        times[round(record.added_ms, 2)] += 1
        if not record.text:
            continue
        report.with_text += 1
        texts[record.text] += 1
        if record.relaxed:
            relaxed[record.text, tuple(record.relaxed)] += 1
        report.before.count(record.before)
        report.after.count(record.after)
        if record.after and record.after.total == 0:
            empty[record.text] += 1
        if change := _change(record):
            changes.setdefault((record.index, record.text), change).searches += 1
    if report.with_text:
        report.share_rewritten = report.results["rewritten"] / report.with_text
    if times:
        report.added_ms = {f"p{percent}": _percentile(times, percent) for percent in (50, 95, 99)}
    report.biggest_changes = heapq.nlargest(LISTED, changes.values(), key=_weight)
    report.commonest, report.commonest_empty = texts.most_common(LISTED), empty.most_common(LISTED)
    report.commonest_relaxed = [(text, count, list(lost)) for (text, lost), count in relaxed.most_common(LISTED)]
    return report


def _change(record: Record) -> Change | None:
    before, after = record.before, record.after
    if not before or not after or before == after:
        return None
    places = max(len(before.ids), len(after.ids))
    kept = sum(old == new for old, new in zip(before.ids, after.ids, strict=False))
    return Change(record.index, record.text, record.readings, before, after, 1 - kept / places if places else 0.0)


def _weight(change: Change) -> tuple[float, int, int]:
    """Products that came or went count for more than products that only moved."""
    replaced = len(set(change.before.ids) ^ set(change.after.ids))
    return change.changed * change.searches, replaced, abs(change.before.total - change.after.total)


def _percentile(counts: Counter[float], percent: int) -> float:
    remaining = counts.total() * percent / 100
    for value in sorted(counts):
        remaining -= counts[value]
        if remaining <= 0:
            break
    return value
