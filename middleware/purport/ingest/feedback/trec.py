"""TREC qrels, and the topics that give their queries' text."""

import html
import io
import re
from collections.abc import Iterator
from pathlib import Path

from purport.ingest.feedback.layout import layout_of
from purport.ingest.feedback.values import read_id
from purport.ingest.files import open_unpacked, reading
from purport.ingest.formats import open_catalogue
from purport.ingest.lines import numbered_lines
from purport.ingest.rows import TOO_LONG, FileFault, Record, Refused
from purport.ingest.table import tidy

_QREL = re.compile(r"([^\s,;]+)\s+(?:Q?\d+)\s+(\S+)\s+(-?\d+(?:\.\d+)?)")
_TOPIC = re.compile(r"([^\s:,;]+)[\s:,;]+(.+)")
_TAG = re.compile(r'<(?:num>\s*+(?:Number:)?|topic\s++(?:number|id)=")([^<"]*)|<(?:title|query)>([^<]*)')


def first_line(path: Path) -> str:
    with open_unpacked(path) as file:
        start = file.read(2**16).decode("utf-8-sig", "replace")
    return next((line for text in start.splitlines() if (line := text.strip()) and not line.startswith("#")), "")


def is_qrel(line: str) -> bool:
    return _QREL.fullmatch(line) is not None


def qrel_records(path: Path) -> Iterator[Record | Refused]:
    for number, line in _lines(path):
        if found := _QREL.fullmatch(line):
            yield Record(number, {"qid": found[1], "docno": found[2], "grade": found[3]})
        else:
            yield Refused(number, "the line is not of the form: topic 0 product grade")


def read_topics(path: Path) -> dict[str, str]:
    """From tagged TREC topics, JSON Lines, a table with a header, or lines of an id and a text."""
    with reading(path):
        first = first_line(path)
        names = layout_of(re.split(r"[,;\t|]", first))
        has_header = bool(names.search or names.product) and not any(map(str.isdigit, first))
        if first.startswith("<"):
            topics = dict(_tagged(" ".join(line for _, line in _lines(path))))
        elif first.startswith(("{", "[")) or has_header:
            topics = dict(_tabled(path))
        else:
            topics = dict(_plain(path))
        if not topics:
            raise FileFault("the file holds no topics. Write an id, a tab and a query on each line.")
    return topics


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with open_unpacked(path) as file:
        for number, text in numbered_lines(io.TextIOWrapper(file, encoding="utf-8-sig")):
            if text is None:
                raise FileFault(f"{TOO_LONG}.", number)
            if (line := tidy(text)) and not line.startswith("#"):
                yield number, line


def _tagged(text: str) -> Iterator[tuple[str, str]]:
    topic = None
    for tag in _TAG.finditer(text):
        if tag[1]:
            topic = tag[1].strip()
        elif topic and tag[2]:
            yield topic, html.unescape(tag[2]).strip().removeprefix("Topic:").strip()
            topic = None


def _tabled(path: Path) -> Iterator[tuple[str, str]]:
    with open_catalogue(path, []) as (records, _):
        for record in records:
            if isinstance(record, Refused):
                raise FileFault(f"{record.reason}.", record.line)
            row, names = record.fields, layout_of(record.fields)
            id, text = row.get(names.search or names.product or ""), row.get(names.query or "text", row.get("title"))
            if isinstance(id, str | int) and text is not None:
                yield read_id(id), str(text)


def _plain(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in _lines(path):
        if not (found := _TOPIC.fullmatch(line)):
            raise FileFault("the line is not an id followed by a query.", number)
        yield read_id(_unquoted(found[1])), _unquoted(found[2])


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if text[0] == text[-1] == '"' else text
