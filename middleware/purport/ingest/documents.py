"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import msgspec

from purport.ingest.lines import numbered_lines
from purport.ingest.names import listed, squeezed
from purport.ingest.rows import MAX_DEPTH, MAX_ROW_CHARS, TOO_DEEP, TOO_LONG, FileFault, Record, Refused

# Only the standard decoder can say where a value ends, and take the NaN that Python's own encoder writes.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None, strict=False)
_BETWEEN = re.compile(r"(?:[\s,:]+|//[^\n]*\n)*+")
_CHUNK = 2**16
_WRAPPERS = 3  # how deep inside objects a list of products may lie
_Found = tuple[int, Any]  # a line and a value


def json_records(file: TextIO, by_line: bool) -> Iterator[Record | Refused]:
    """`by_line`: the file's name says JSON Lines."""
    start = [text or "" for _, (_, text) in zip(range(20), numbered_lines(file), strict=False)]
    lines = [line for text in start if (line := text.strip()) and not line.startswith("//")]
    file.seek(0)
    is_document = not lines or lines[0] in ("{", "[") or lines[0].startswith(("[{", "[ {"))
    if not is_document and len(lines) > 1 and (by_line or _is_object(lines[0])):
        return _records(_each_line(file))
    return _records(_in_list(file, _list_path(file)))


def _is_object(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line.rstrip(",")), dict)
    except (ValueError, RecursionError):
        return False


def _each_line(file: TextIO) -> Iterator[_Found | Refused]:
    for number, text in numbered_lines(file):
        if text is None:
            yield Refused(number, TOO_LONG)
        elif (text := text.strip().rstrip(",")) and not text.startswith("//"):
            try:
                yield number, _DECODER.decode(text)
            except RecursionError:
                yield Refused(number, TOO_DEEP)
            except ValueError as error:
                yield Refused(number, f"the line is not valid JSON ({_cause(error)})")


def _cause(error: Exception) -> str:
    return (
        error.msg.removesuffix(" at").removesuffix(" starting")
        if isinstance(error, json.JSONDecodeError)
        else "a number is too long"
    )


def _list_path(file: TextIO) -> tuple[str, ...] | None:
    """The keys under which an outer object lists the products. None if what stands outermost is the products."""
    scanner = _Scanner(file)
    paths: dict[tuple[str, ...], None] = {}
    if scanner.peek() == "{":
        paths = dict.fromkeys(path for path, _, value in scanner.members() if isinstance(value, dict))
    is_alone, is_product = not scanner.peek(), scanner.names & {"title", "name", "sku", "id"}
    file.seek(0)
    known = [path for name in listed("lists") for path in paths if squeezed(path[-1]) == name]
    if not is_alone or not paths or (is_product and not known):
        return None
    if known or len(paths) == 1:
        return next(iter(known or paths))
    names = ", ".join(".".join(path) for path in list(paths)[:5])
    raise FileFault(f'the file holds several lists ({names}). Name the one with the products "products".')


def _in_list(file: TextIO, path: tuple[str, ...] | None) -> Iterator[_Found]:
    scanner = _Scanner(file)
    if path and scanner.peek():
        yield from ((line, value) for at, line, value in scanner.members() if at == path)
    while mark := scanner.peek():
        yield from scanner.items() if mark == "[" else [scanner.value()]


class _Scanner:
    """Steps through a document, holding one value at a time."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._text, self._at, self._line = file, "", 0, 1
        self.names: set[str] = set()  # of the outermost object's plain values

    def _more(self) -> bool:
        more = self._file.read(max(_CHUNK, len(self._text) - self._at))
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _go(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def peek(self) -> str:
        """The next character that matters; "" at the end."""
        while True:
            between = _BETWEEN.match(self._text, self._at)
            self._go(between.end() if between else self._at)
            if len(self._text) - self._at > _CHUNK // 2 or not self._more():
                return self._text[self._at : self._at + 1]

    def value(self) -> _Found:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise FileFault(f"{TOO_DEEP}.", self._line) from None
            except ValueError as error:
                at = getattr(error, "pos", self._at)
                line, is_cut = self._line + self._text.count("\n", self._at, at), at > len(self._text) - 10
                is_cut = is_cut or "Unterminated" in str(error)
                if is_cut and len(self._text) - self._at > MAX_ROW_CHARS:
                    raise FileFault(f"{TOO_LONG}.", self._line) from None
                if not (is_cut and self._more()):
                    raise FileFault(f"this is not valid JSON ({_cause(error)}).", line) from None
            else:
                line = self._line
                self._go(end)
                return line, value

    def _inside(self, closer: str) -> Iterator[None]:
        self._at += 1
        while (mark := self.peek()) != closer:
            if not mark:
                raise FileFault(f"the file ends before its closing {closer}. Export it again.", self._line)
            yield None
        self._at += 1

    def items(self) -> Iterator[_Found]:
        return (self.value() for _ in self._inside("]"))

    def members(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], int, Any]]:
        """The items of each list in an object, with the keys that lead to it."""
        for _ in self._inside("}"):
            name = str(self.value()[1])
            if (mark := self.peek()) == "[":
                yield from (((*path, name), *found) for found in self.items())
            elif mark == "{" and len(path) < _WRAPPERS:
                yield from self.members((*path, name))
            else:
                self.value()
                self.names.update(() if path else (squeezed(name),))


def _records(values: Iterable[_Found | Refused]) -> Iterator[Record | Refused]:
    """A search hit, and a `_bulk` action with its document, are each read as the document with its `_id`."""
    id = None
    for found in values:
        if isinstance(found, Refused):
            id = None
            yield found
            continue
        line, value = found
        match value:
            case {"index": dict(action)} | {"create": dict(action)} if len(value) == 1:
                id = action.get("_id")
                continue
            case {"_source": dict(source)}:
                id, value = value.get("_id"), source
        yield _record(line, value, id)
        id = None


def _record(line: int, value: Any, id: Any) -> Record | Refused:
    if not isinstance(value, dict) or not value:
        return Refused(line, 'a product must be a JSON object, such as {"id": "1", "title": "Oak desk"}')
    if _is_too_deep(value, MAX_DEPTH):
        return Refused(line, TOO_DEEP)
    try:
        msgspec.json.encode([value, id])
    except UnicodeEncodeError:
        return Refused(line, r"a text holds half of a \u escape pair")
    id = value.pop("_id", id)  # the cluster refuses a field of this name
    id = id.get("$oid", id) if isinstance(id, dict) else id
    return Record(line, value if id is None else {"id": id} | value)


def _is_too_deep(node: dict[str, Any] | list[Any], levels: int) -> bool:
    children = node.values() if isinstance(node, dict) else node
    return not levels or any(_is_too_deep(child, levels - 1) for child in children if type(child) in (dict, list))
