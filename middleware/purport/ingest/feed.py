"""Google Merchant feeds in XML (RSS and Atom), and any XML that lists its products as flatly."""

from collections.abc import Iterator
from typing import Any, BinaryIO, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from purport.ingest.rows import MAX_DEPTH, MAX_ROW_CHARS, TOO_DEEP, TOO_LONG, FileFault, Record, Refused
from purport.ingest.table import add_field, tidy
from purport.model.json import Json

_PRODUCTS = ("item", "entry", "product", "offer")
_PROSE = ("description", "summary", "content")
_CHUNK = 2**16


def feed_records(file: BinaryIO) -> Iterator[Record | Refused]:
    feed = _Feed()
    chunk = file.read(_CHUNK)
    feed.skipped = chunk[: len(chunk) - len(chunk.lstrip())].count(b"\n")
    chunk = chunk.lstrip()
    while chunk:
        yield from feed.parse(chunk)
        chunk = file.read(_CHUNK)
    yield from feed.parse(b"")
    if not feed.product_line:
        raise FileFault("this is XML or HTML with no <item> or <entry> in it, so it is not a product feed.")


class _Feed:
    def __init__(self) -> None:
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._characters, self._refuse_entity
        self.skipped = 0  # blank lines before the declaration, which templates leave and the parser refuses
        self._product: TreeBuilder | None = None
        self._depth = self._product_depth = self.product_line = self._unused = 0
        self._done: list[Record | Refused] = []

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self.skipped

    def parse(self, chunk: bytes) -> list[Record | Refused]:
        try:
            self._parser.Parse(chunk, not chunk)
        except (expat.ExpatError, LookupError, ValueError) as error:
            cause = str(error).partition(": line")[0]
            fix = "Save it as UTF-8, write & as &amp;, and close every element."
            raise FileFault(f"this is not well-formed XML ({cause}). {fix}", self._line) from None
        self._unused = 0 if self._done else self._unused + len(chunk)
        if self._unused > MAX_ROW_CHARS:
            raise FileFault(f"{TOO_LONG}, or no <item> or <entry> follows.", self.product_line or self._line)
        done, self._done = self._done, []
        return done

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        raise FileFault(f"the file declares the entity {name!r}. Write its text out in its place.", self._line)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > 2 * MAX_DEPTH:
            raise FileFault(f"{TOO_DEEP}.", self._line)
        if not self._product and _local(tag).lower() in _PRODUCTS:
            self._product, self._product_depth, self.product_line = TreeBuilder(), self._depth, self._line
        if self._product:
            self._product.start(_local(tag), attributes)

    def _characters(self, text: str) -> None:
        if self._product:
            self._product.data(text)

    def _close(self, tag: str) -> None:
        if self._product:
            element = self._product.end(_local(tag))
            if self._depth == self._product_depth:
                line, fields, self._product = self.product_line, _fields(element), None
                self._done.append(Record(line, fields) if fields else Refused(line, f"the <{tag}> has no fields"))
        self._depth -= 1


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


def _fields(element: Element) -> Json:
    fields = {_local(name): text for name, text in element.attrib.items() if not name.startswith("xmlns")}
    for child in element:
        if value := _value(child):
            add_field(fields, child.tag, value)
    return fields


def _value(element: Element) -> Any:
    text = tidy(element.text or "")
    if not len(element):
        return text or element.get("href")
    if text or element.tag in _PROSE:
        return tidy((element.text or "") + "".join(tostring(child, encoding="unicode") for child in element))
    return _fields(element)
