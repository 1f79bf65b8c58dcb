"""A WordNet, as WN-LMF XML or as the Prolog file `wn_s.pl`."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from defusedxml.ElementTree import iterparse

from purport.ingest.rows import FileFault
from purport.ingest.rules.syntax import MAX_PHRASE_CHARS, Concept
from purport.model.rules import Alternative

# A word's rarer senses would find other things altogether, as `head` would toilets.
MOST_SENSES = 2
_NOUNS_AND_ADJECTIVES = ("n", "a", "s")
_FACT = re.compile(r"s\((\d+), ?\d+, ?'(.*)', ?(\w)(?:, ?(\d{1,9})(?:, ?\d+)?)?\)\.")
_ESCAPE = re.compile(r"['\\](['\\])")
_POSITION = re.compile(r"\((?:a|p|ip)\)$")  # where an adjective may stand


class _Sense(NamedTuple):
    synset: str
    word: str
    part_of_speech: str
    rank: int  # among the word's senses, from 1


def read_lmf(file: BinaryIO) -> Iterator[Concept]:
    return _concepts(_lmf_senses(file))


def read_prolog(file: BinaryIO) -> Iterator[Concept]:
    return _concepts(_prolog_senses(file))


def _lmf_senses(file: BinaryIO) -> Iterator[_Sense]:
    for _, element in iterparse(file):
        if element.tag == "LexicalEntry" and (lemma := element.find("Lemma")) is not None:
            for rank, sense in enumerate(element.iterfind("Sense[@synset]"), 1):
                yield _Sense(sense.attrib["synset"], lemma.get("writtenForm", ""), lemma.get("partOfSpeech", ""), rank)
        if element.tag in ("LexicalEntry", "Synset"):
            element.clear()


def _prolog_senses(file: BinaryIO) -> Iterator[_Sense]:
    seen: Counter[str] = Counter()
    for number, line in enumerate(io.TextIOWrapper(file, encoding="utf-8-sig"), 1):
        if not (text := line.strip()) or text.startswith(("%", "#", ":-")):
            continue
        if len(text) > 2 * MAX_PHRASE_CHARS or not (fact := _FACT.fullmatch(text)):
            raise FileFault(f"{text[:80]!r} is not a line of wn_s.pl, such as s(102084071,1,'dog',n,1,42).", number)
        seen[word := _POSITION.sub("", _ESCAPE.sub(r"\1", fact[2]))] += 1
        yield _Sense(fact[1], word, fact[3], int(fact[4] or seen[word]))


def _concepts(senses: Iterable[_Sense]) -> Iterator[Concept]:
    synsets: dict[str, list[_Sense]] = {}
    for sense in senses:
        if sense.part_of_speech in _NOUNS_AND_ADJECTIVES and sense.rank <= MOST_SENSES:
            synsets.setdefault(sense.synset, []).append(sense)
    for members in synsets.values():
        words = [sense.word.replace("_", " ") for sense in sorted(members, key=lambda sense: sense.rank)]
        yield Concept(words, list(map(Alternative, words)))
