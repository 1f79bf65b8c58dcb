"""The passage that best answers a question, with the answer marked."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from purport.model.code import Code
from purport.model.json import Json
from purport.model.question import Expected, Question
from purport.model.roles import Role
from purport.model.size import Size
from purport.plan.plan import Term
from purport.render.target import Target
from purport.results.candidates import Candidates
from purport.results.documents import Document
from purport.results.facts import facts
from purport.results.mention import Mention
from purport.results.passages import Passage
from purport.results.topic import Topic
from purport.understand.tokens import tokenize

LEAST_COVERAGE = 0.62  # of the question's words: both of two, or two of three
LEAST_FOR_A_FACT = 0.8
# What one of the question's words counts for, where the answer's own sentence lacks it.
REFERRED_TO, IN_TITLE, JUST_BEFORE, ELSEWHERE = 0.9, 0.8, 0.7, 0.5
FIT, NEARNESS, RANK = 0.5, 0.15, 0.02  # beside coverage, which counts 1
FACT_FIT = 0.9
SAME = 0.01  # coverages this close are equal
CLAUSE_GAP = 8  # in tokens
_CLAUSE_BREAKS = frozenset({",", ";", "and", "but", "while"})


class Read(NamedTuple):
    document: Document
    passages: list[Passage]

    def terms(self, only_title: bool = False) -> set[Term]:
        return {term for one in self.passages if one.is_title or not only_title for term in one.places}


class _Answer(NamedTuple):
    score: float
    field: str
    passage: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Answering:
    question: Question
    topic: Topic
    target: Target
    candidates: Candidates

    def best(self, results: list[Read]) -> Json | None:
        coverages = [self._coverage(read.terms()) for read in results]
        # What the product that was asked about does not say, a similar one cannot answer.
        least = max([LEAST_FOR_A_FACT, *coverages]) - SAME
        found = [
            (answer.score - RANK * rank, answer, read.document)
            for rank, (read, coverage) in enumerate(zip(results, coverages, strict=True))
            if coverage >= LEAST_COVERAGE and self._has_its_codes(read)
            for answer in (
                *self._in_text(read, coverage >= least),
                *(self._in_fields(read) if coverage >= least else ()),
            )
        ]
        if not found:
            return None
        _, (_, field, passage, start, end), document = max(found, key=lambda one: one[0])
        marked = {"text": passage[start:end], "passage": passage, "start": start, "end": end}
        return {
            "expects": str(self.question.expects),
            **marked,
            "id": document.id,
            "index": document.index,
            "field": field,
        }

    def _coverage(self, terms: set[Term]) -> float:
        """The `makes` of `who makes X` names a field, so no text need hold it."""
        verb = self.question.verb if self.question.field else None
        return self.topic.share([*terms, *(term for term, _ in self.topic.aspects if verb and term.first == verb.at)])

    def _has_its_codes(self, read: Read) -> bool:
        codes = {term for term, _ in self.topic.aspects if isinstance(term.meaning, Code)}
        return codes <= read.terms()

    def _in_text(self, read: Read, is_the_one: bool) -> Iterator[_Answer]:
        anywhere, in_title = read.terms(), read.terms(only_title=True)
        for passage in self._answering(read, is_the_one):
            worth = dict.fromkeys(anywhere, ELSEWHERE) | dict.fromkeys(passage.before, JUST_BEFORE)
            worth |= dict.fromkeys(in_title, IN_TITLE) | dict.fromkeys(
                passage.before if passage.refers_back else (), REFERRED_TO
            )
            worth |= dict.fromkeys(passage.places, 1.0)
            if self._coverage({term for term in worth if worth[term] > ELSEWHERE}) < LEAST_COVERAGE:
                continue
            coverage = sum(share * self.topic.share([term]) for term, share in worth.items()) if worth else 1
            for mention in self.candidates.find(passage, self.question, self.target.profile):
                if not self._repeats_the_question(passage, mention):
                    score = coverage + FIT * mention.fit + NEARNESS * _nearness(passage, mention)
                    yield self._marked(score, passage, mention)

    def _answering(self, read: Read, with_title: bool) -> Iterator[Passage]:
        """Where the title asks how to do it, the answer starts at the first step."""
        is_a_guide = self.question.expects is Expected.HOW_TO and self._coverage(read.terms(only_title=True)) > 1 - SAME
        for passage in (one for one in read.passages if with_title or not one.is_title):
            yield passage
            if is_a_guide and not passage.is_title and self.candidates.wordings.is_a_step(passage.text):
                return

    def _repeats_the_question(self, passage: Passage, mention: Mention) -> bool:
        """A product may be named by the very size that is asked for."""
        words = [word for word in passage.text.words[mention.first : mention.last] if word[0].isalnum()]
        is_a_size = any(isinstance(term.meaning, Size) for term in passage.places) and self.question.measures
        return not is_a_size and all(map(self.topic.has, words))

    def _marked(self, score: float, passage: Passage, mention: Mention) -> _Answer:
        text = passage.text
        quoted, start, end = text.raw, text.tokens[mention.first].start, text.tokens[mention.last - 1].end
        end -= end == len(quoted) and quoted.endswith(".")
        if self.question.expects is Expected.HOW_TO:
            steps = list(takewhile(lambda raw: self.candidates.wordings.is_a_step(tokenize(raw)), passage.after))
            quoted = " ".join([quoted, *steps])
            end = len(quoted) if steps else end
        return _Answer(score, passage.field, quoted, start, end)

    def _in_fields(self, read: Read) -> Iterator[_Answer]:
        title = next((passage.text.raw for passage in read.passages if passage.is_title), "")
        named = {term for one in read.passages if one.field not in self._prose() for term in one.places}
        if (coverage := self._coverage(named)) >= LEAST_FOR_A_FACT:
            for field, value in facts(read.document, self.question, self.target):
                passage = f"{title}\n{field}: {value}".lstrip()
                yield _Answer(
                    coverage + FIT * FACT_FIT + NEARNESS, field, passage, len(passage) - len(value), len(passage)
                )

    def _prose(self) -> tuple[str, ...]:
        return self.target.profile.roles.of(Role.DESCRIPTION)


def _nearness(passage: Passage, mention: Mention) -> float:
    """From 0 to 1: how close the question's words stand, where another clause is far."""

    def gap(at: int) -> int:
        between = passage.text.words[min(at, mention.last) : max(at, mention.first)]
        return 1 + len(between) + CLAUSE_GAP * (not _CLAUSE_BREAKS.isdisjoint(between))

    gaps = [min(map(gap, places)) for places in passage.places.values()]
    return sum(math.sqrt(1 / one) for one in gaps) / len(gaps) if gaps else 0
