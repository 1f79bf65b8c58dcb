"""What purport reads in real queries, against other people's labels.

readings.py list       every limit and exclusion drawn from the ESCI queries, to be read through
readings.py recall     recall against QueryNER's dev labels
readings.py peers      agreement with Recognizers-Text's cases in four languages
readings.py time       microseconds a query for each recogniser
"""

import gzip
import math
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click
from common import SCOREBOARD, percentile, scoreboard

from purport.catalogue.product import read_product
from purport.catalogue.survey import Survey
from purport.model.profile import Profile
from purport.model.roles import Role, Roles
from purport.model.text import Text
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from purport.understand.comparators import Comparators, Relation
from purport.understand.money_amounts import Amounts
from purport.understand.number import Numbers, numbers
from purport.understand.reader import RECOGNISERS
from purport.understand.recogniser import Context
from purport.understand.size_syntax import SizeSyntax
from purport.understand.tokens import tokenize

DATA = SCOREBOARD.parent / "data"
# Each QueryNER type, and the kinds of reading that answer to it.
KINDS = {
    "price": ("limit", "order"),
    "UoM": ("size",),
    "color": ("colour",),
    "creator": ("name",),
    "core_product_type": ("head",),
}


def esci_queries() -> list[str]:
    with gzip.open(DATA / "esci-queries.txt.gz", "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines]


def segments(case: dict[str, Any]) -> list[tuple[str, int, int]]:
    """The type of each labelled segment, and where it stands in the tokens joined by spaces."""
    found: list[tuple[str, int, int]] = []
    start = 0
    for token, tag in zip(case["tokens"], case["tags"], strict=True):
        if tag.startswith("I-") and found:
            found[-1] = (*found[-1][:2], start + len(token))
        elif tag != "O":
            found.append((tag[2:], start, start + len(token)))
        start += len(token) + 1
    return found


def training_profile() -> Profile:
    """A catalogue in which each training query is a title, and its creator the brand."""
    roles = Roles({Role.TITLE: ("title",), Role.BRAND: ("brand",)})
    survey = Survey(load_lexicon())
    for number, case in enumerate(scoreboard().read_jsonl(DATA / "queryner" / "train.jsonl.gz")):
        title = " ".join(case["tokens"])
        brands = [title[start:end] for kind, start, end in segments(case) if kind == "creator"]
        product = read_product(str(number), {"title": title, "brand": brands}, roles)
        survey.count(product, survey.read(product))
    return survey.complete(Profile(roles=roles))


def spans(rewriter: Rewriter, query: str) -> list[tuple[str, int, int]]:
    plan = rewriter.plan(query)
    covered = [(reading.meaning.kind, reading.first, reading.last) for reading in plan.readings]
    covered += [("head", plan.head.first, plan.head.last)] if plan.head else []
    return [(kind, plan.text.tokens[first].start, plan.text.tokens[last - 1].end) for kind, first, last in covered]


@click.group(help=__doc__)
def main() -> None: ...


@main.command("list")
def list_readings() -> None:
    rewriter, counts = Rewriter(), Counter[str]()
    for query in esci_queries():
        for reading in rewriter.explain(query)["readings"]:
            if reading["kind"] in ("price", "rating", "date", "exclusion"):
                counts[reading["kind"]] += 1
                print(f"{reading['kind']}\t{reading['label']}\t{query}")
    print(dict(counts))


@main.command()
def recall() -> None:
    """A label is recalled when a reading of its kind overlaps it."""
    rewriter = Rewriter(training_profile())
    labelled, recalled, read, right = (Counter[str]() for _ in range(4))
    for case in scoreboard().read_jsonl(DATA / "queryner" / "dev.jsonl.gz"):
        found, labels = spans(rewriter, " ".join(case["tokens"])), segments(case)
        for name, kinds in KINDS.items():
            ours = [(start, end) for kind, start, end in found if kind in kinds]
            theirs = [(start, end) for kind, start, end in labels if kind == name]
            labelled[name] += len(theirs)
            read[name] += len(ours)
            recalled[name] += sum(any(a < end and start < b for a, b in ours) for start, end in theirs)
            right[name] += sum(any(a < end and start < b for a, b in theirs) for start, end in ours)
    for name in KINDS:
        print(
            f"{name}: recalled {recalled[name]} of {labelled[name]}; {right[name]} of {read[name]} readings labelled so"
        )


class PeerReader:
    """The values that purport's readers find in a sentence, whether or not a shop query would filter on them."""

    def __init__(self) -> None:
        lexicon = load_lexicon()
        self._comparators = Comparators(lexicon)
        self._amounts = Amounts(lexicon, self._comparators)
        self._numbers = Numbers(lexicon)
        self._sizes = SizeSyntax(lexicon)

    def values(self, model: str, text: Text) -> Iterator[tuple[float | None, ...]]:
        if model == "Currency":
            for amount in self._amounts.find(text, frozenset({"GBP"})):
                if amount.currency:  # the peer counts cents where purport counts whole units
                    yield (amount.value if amount.currency.codes else amount.number.value,)
        elif model == "Dimension":
            parts = (part.measure for written in self._sizes.find(text) for part in written.parts)
            yield from ((part.value,) for part in parts if part.unit)
        else:
            yield from self._ranges(text)

    def _ranges(self, text: Text) -> Iterator[tuple[float | None, ...]]:
        lows, highs = [], []
        for bound in self._comparators.bounds(text, numbers(text, self._numbers, money=True)):
            values = sorted(amount.value for amount in bound.amounts)
            if bound.relation is Relation.BETWEEN:
                yield tuple(values)
            elif bound.relation is not Relation.AROUND:
                (highs if bound.relation in (Relation.BELOW, Relation.AT_MOST) else lows).append(values[0])
        # Two one-sided limits filter as the range between them does.
        yield from ((low, high) for low in (*lows, None) for high in (*highs, None) if (low, high) != (None, None))


def expected_values(value: str, language: str) -> tuple[float | None, ...]:
    if ends := re.fullmatch(r"[\[(]([^,]*),([^,]*)[\])]", value):
        return tuple(float(end) if end else None for end in ends.groups())
    return (float(value if language == "en" else value.replace(",", ".")),)


def agree(ours: tuple[float | None, ...], theirs: tuple[float | None, ...]) -> bool:
    pairs = zip(ours, theirs, strict=False)
    return all(a == b if a is None or b is None else math.isclose(a, b, rel_tol=1e-3) for a, b in pairs)


@main.command()
@click.option("--show", is_flag=True, help="Print each case that disagrees.")
def peers(show: bool) -> None:
    """A case agrees when every value that it expects is found, or it expects none and none is found."""
    reader, cases, agreed = PeerReader(), Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for case in scoreboard().read_jsonl(DATA / "peer-cases" / "recognizers-text.jsonl.gz"):
        ours = list(reader.values(case["model"], tokenize(case["input"])))
        theirs = [expected_values(one["value"], case["lang"]) for one in case["expected"] if one["value"]]
        agrees = all(any(agree(one, other) for one in ours) for other in theirs) if theirs else not ours
        cases[case["model"], case["lang"]] += 1
        agreed[case["model"], case["lang"]] += agrees
        if show and not agrees:
            print(case["model"], case["lang"], [one["text"] for one in case["expected"]] or case["input"], ours)
    for key in sorted(cases):
        print(*key, f"{agreed[key]} of {cases[key]}")


@main.command("time")
def time_recognisers() -> None:
    texts, context = [tokenize(query) for query in esci_queries()], Context()
    for name, build in RECOGNISERS.items():
        recognise, times = build(load_lexicon()), []
        for text in texts:
            began = time.process_time()
            list(recognise(text, context))
            times.append((time.process_time() - began) * 1e6)
        print(f"{name}: median {statistics.median(times):.0f} µs, p99 {percentile(times, 99):.0f} µs")


if __name__ == "__main__":
    main()
