"""Reads a WordNet or a SKOS vocabulary as rules that expand a search."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO
from xml.parsers.expat import ExpatError

from defusedxml import DefusedXmlException

from purport.ingest.rows import FileFault
from purport.ingest.rules.skos import read_rdf_xml, read_turtle
from purport.ingest.rules.syntax import MAX_PHRASE_CHARS, Concept, Parsed
from purport.ingest.rules.wordnet import read_lmf, read_prolog
from purport.model.rules import Alternative, Kind, Rule, Trigger

MAX_FILE_BYTES = 500 * 2**20
VOCABULARIES = ("wordnet", "skos")
_MARK = b"\xef\xbb\xbf"
_OPENING_BYTES = 2**16  # room for a licence in comments
_OPENINGS: list[tuple[str, Callable[[BinaryIO], Iterator[Concept]], re.Pattern[bytes]]] = [
    ("wordnet", read_lmf, re.compile(rb"<LexicalResource\b")),
    ("wordnet", read_prolog, re.compile(rb"^s\(\d{9},", re.MULTILINE)),
    ("skos", read_rdf_xml, re.compile(rb"""xmlns:\w{1,30}=["'](?:http://www.w3.org/1999/02/22-rdf-|&rdf;)""")),
    (
        "skos",
        read_turtle,
        re.compile(rb"^[ \t]*+(?:@?(?:prefix [\w.-]*+: ?|base )\s*+<|<http\S++\s++[<a])", re.M | re.I),
    ),
]


def read_vocabulary(file: BinaryIO, name: str, format: str | None, set_name: str | None) -> Parsed | None:
    """None if the file is not one, and `format` does not say that it is."""
    opening = file.read(_OPENING_BYTES)
    file.seek(len(_MARK) * opening.startswith(_MARK))
    for kind, read, pattern in _OPENINGS:
        if format in (None, kind) and pattern.search(opening.removeprefix(_MARK)):
            return _parsed(_within_limit(file), read, name, set_name or kind)
    if format in VOCABULARIES:
        raise FileFault("a WordNet must be WN-LMF XML or wn_s.pl, and SKOS must be RDF/XML or Turtle. This is neither.")
    return None


def _within_limit(file: BinaryIO) -> BinaryIO:
    start = file.tell()
    while file.read(2**20):
        if file.tell() > MAX_FILE_BYTES:
            raise FileFault(f"a vocabulary can have at most {MAX_FILE_BYTES >> 20} MB. Export a part of it.")
    file.seek(start)
    return file


def _parsed(file: BinaryIO, read: Callable[[BinaryIO], Iterator[Concept]], name: str, set_name: str) -> Parsed:
    try:
        rules = [(0, rule) for concept in read(file) if (rule := _rule(concept, name))]
    except (SyntaxError, ExpatError, DefusedXmlException) as error:
        raise FileFault(f"the vocabulary cannot be read ({str(error)[:200]}). Mend it or export it again.") from None
    return Parsed(name, {set_name: rules}, is_vocabulary=True)


def _rule(concept: Concept, origin: str) -> Rule | None:
    names = dict.fromkeys(filter(None, map(_plain, concept.names)))
    finds: dict[str, Alternative] = {}
    for other in concept.finds:
        if phrase := _plain(other.phrase):
            finds.setdefault(phrase, other._replace(phrase=phrase))
    if not (names and finds and len(names | finds) > 1):
        return None
    return Rule(Kind.EXPAND, tuple(map(Trigger, names)), tuple(finds.values()), origin=origin)


def _plain(label: str) -> str:
    """Without a qualifier, as in `Cranes (machinery)`. Empty for what no one would type."""
    return " ".join(label.partition(" (")[0].lower().split()) if len(label) <= MAX_PHRASE_CHARS else ""
