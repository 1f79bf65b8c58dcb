"""The few sentences of a document that are worth reading, however long the document is."""

import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import chain, islice
from typing import NamedTuple

from purport.catalogue.product import plain_text
from purport.model.lexicon import Lexicon
from purport.model.text import Text
from purport.plan.plan import Term
from purport.results.documents import Document
from purport.results.topic import Topic
from purport.understand.phrases import listed_words
from purport.understand.tokens import tokenize

MOST_CHARACTERS = 200_000  # of one document
MOST_SCANNED = 3000  # sentences, however short
MOST_SENTENCES = 10  # of one document, each with the one after it
LONGEST_SENTENCE = 500
_BLOCK_END = re.compile(r"<(?:br|/p|/li|/div|/h\d|/tr)\b[^<>]{0,20}>", re.IGNORECASE)
_END = re.compile(r"""[.!?]["')]? (?![a-z])|\n\s*""")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_LONGEST_ABBREVIATION = 8


class Passage(NamedTuple):
    field: str
    is_title: bool
    text: Text
    offset: int  # of its first character, in its field
    places: dict[Term, list[int]]  # where the query's terms stand in it
    before: set[Term]  # the terms that the sentence before it holds
    refers_back: bool  # it opens with a pronoun
    after: tuple[str, ...]  # the next sentences


class _Sentence(NamedTuple):
    field: str
    offset: int
    raw: str


class Passages:
    def __init__(self, lexicon: Lexicon) -> None:
        self._abbreviations = listed_words(lexicon, "answers", "abbreviations")
        self._pronouns = listed_words(lexicon, "answers", "pronouns")

    def of(self, document: Document, titles: tuple[str, ...], fields: list[str], topic: Topic) -> list[Passage]:
        """In the document's own order."""
        sentences = list(islice(self._sentences(document, titles, fields), MOST_SCANNED))
        best = nlargest(MOST_SENTENCES, range(len(sentences)), key=lambda at: topic.hints(sentences[at].raw))
        named = [at for at, sentence in enumerate(sentences[:MOST_SENTENCES]) if sentence.field in titles]
        passages: dict[int, Passage] = {}
        for at in sorted({*named, *best, *(at + 1 for at in best)} - {len(sentences)}):
            field, offset, raw = sentences[at]
            text = tokenize(raw)
            before = set(passages[at - 1].places) if at - 1 in passages else set()
            refers_back = text.words[0] in self._pronouns
            after = tuple(one.raw for one in sentences[at + 1 : at + 4] if one.field == field)
            passages[at] = Passage(field, field in titles, text, offset, topic.places(text), before, refers_back, after)
        return list(passages.values())

    def _sentences(self, document: Document, titles: tuple[str, ...], fields: list[str]) -> Iterator[_Sentence]:
        left = MOST_CHARACTERS
        for field in dict.fromkeys((*titles, *fields)):
            joined = "\n".join(value[:left] for value in document.values(field) if isinstance(value, str))[:left]
            left -= len(joined)
            text = _SPACES.sub(" ", plain_text(_BLOCK_END.sub("\n", joined)))
            for start, end in [(0, min(len(text), LONGEST_SENTENCE))] if field in titles else self._cuts(text):
                if raw := text[start:end].strip():
                    yield _Sentence(field, start, raw)

    def _cuts(self, text: str) -> Iterator[tuple[int, int]]:
        start = 0
        for end in chain((found.end() for found in _END.finditer(text) if self._ends(text, found)), [len(text)]):
            while end - start > LONGEST_SENTENCE:
                cut = text.rfind(" ", start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE) + 1
                yield start, (start := cut or start + LONGEST_SENTENCE)
            yield start, (start := end)

    def _ends(self, text: str, mark: re.Match[str]) -> bool:
        """Not after `Dr.`, an initial, or the number of a step."""
        if not mark[0].startswith("."):
            return True
        before = text[max(0, mark.start() - _LONGEST_ABBREVIATION) : mark.start()].replace("\n", ". ")
        rest, _, word = before.rpartition(" ")
        is_step = word.isdecimal() and len(word) < 3 and (not rest or rest[-1] in ".:")
        return not (is_step or word.lower() in self._abbreviations or (len(word) == 1 and word.isupper()))
