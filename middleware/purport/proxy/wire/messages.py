"""Requests and replies as values, with bodies that stream until somebody needs them whole."""

import gzip
import socket
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from itertools import chain
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, unquote_plus, urlencode

import msgspec

from purport.examples.turns import Busy
from purport.model.errors import PurportError

CHUNK = 64 * 1024
MAX_BODY = 100 * 1024 * 1024  # the cluster's own default `http.max_content_length`
MAX_PARSED = 4 * 1024 * 1024  # as Python's objects, JSON takes up to 25 times its size
_INFLATED_AT_ONCE = 4096
PATIENT = 3600.0  # a reindex or a force merge answers only when it is done
TOKEN_HEADER = "X-Purport-Token"  # holds the admin token
MISTAKE = "illegal_argument_exception"
COMPRESSED = frozenset({"gzip", "x-gzip", "deflate"})
HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te", "trailer"}
    | {"transfer-encoding", "upgrade"}
)

# Numbers with a fraction stay as they were written, so that `19.90` and long decimals survive a round trip.
decode_exactly = msgspec.json.Decoder(float_hook=msgspec.Raw).decode


class Refusal(Exception):
    """An answer of purport's own, which reaches the caller in the shape of the cluster's errors."""

    def __init__(self, status: int, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.status, self.kind = status, kind

    @classmethod
    def of(cls, error: PurportError) -> Self:
        return cls(429, "purport_busy", str(error)) if isinstance(error, Busy) else cls(400, MISTAKE, str(error))

    def reply(self) -> "Reply":
        cause = {"type": self.kind, "reason": str(self)}
        return Reply.of_json(self.status, {"error": {"root_cause": [cause], **cause}, "status": self.status})


def too_large(limit: int) -> Refusal:
    reason = f"purport reads at most {limit:,} bytes of a body, decompressed. Send smaller requests."
    return Refusal(413, "purport_body_too_large", reason)


def too_deep() -> Refusal:
    return Refusal(400, "purport_bad_request", "The JSON is nested too deeply.")


def _failing(refusal: Refusal) -> Iterator[bytes]:
    def fail() -> bytes:
        raise refusal

    return iter(fail, b"")


class Inflater:
    """Decompresses gzip or deflate piece by piece, in constant memory."""

    def __init__(self, limit: int) -> None:
        self.limit = self.room = limit
        self.stream = zlib.decompressobj(zlib.MAX_WBITS | 32)

    def feed(self, data: bytes) -> Iterator[bytes]:
        # zlib copies the input that it has yet to read at every step, which over a large one takes quadratic time.
        for start in range(0, len(data), _INFLATED_AT_ONCE):
            yield from self._inflate(data[start : start + _INFLATED_AT_ONCE])

    def _inflate(self, data: bytes) -> Iterator[bytes]:
        while data:
            if self.stream.eof:  # gzip allows several members, one after another
                self.stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
            try:
                piece = self.stream.decompress(data, CHUNK)
            except zlib.error as error:
                raise Refusal(400, "purport_bad_encoding", f"The body is not valid gzip or deflate: {error}") from None
            self.room -= len(piece)
            if self.room < 0:
                raise too_large(self.limit)
            yield piece
            data = self.stream.unused_data or self.stream.unconsumed_tail


@dataclass(slots=True)
class Request:
    method: str
    path: str  # percent-encoded, as it came
    query: str
    headers: dict[str, str]  # lower-case names; none that describe the connection or the body's length
    body: bytes | Iterator[bytes] = b""
    length: int | None = None  # of a streamed body, where known
    limit: int = MAX_BODY
    timeout: float = PATIENT
    repeatable: bool = False  # a read, which another node may be asked again
    is_read_whole: bool = False  # its reply is, however large
    token: str | None = field(default=None, repr=False)  # kept out of the headers, so that it is never sent on
    is_admins: bool = False  # that is the admin token
    caller: socket.socket | None = None  # a read is given up when its caller hangs up

    @property
    def segments(self) -> list[str]:
        parts = [part for part in self.path.split("/") if part]
        return [unquote(part) for part in parts] if "%" in self.path else parts

    @property
    def params(self) -> dict[str, str]:
        # The cluster takes a semicolon for an ampersand.
        return dict(parse_qsl(self.query.replace(";", "&"), keep_blank_values=True)) if self.query else {}

    @property
    def compressed(self) -> bool:
        return self.headers.get("content-encoding", "").lower() in COMPRESSED

    def chunks(self) -> Iterator[bytes]:
        """The decompressed body. A streamed one can be read only once."""
        raw = iter([self.body]) if isinstance(self.body, bytes) else self.body
        return self._inflated(raw) if self.compressed else raw

    def _inflated(self, raw: Iterator[bytes]) -> Iterator[bytes]:
        inflater = Inflater(self.limit)
        for data in raw:
            yield from inflater.feed(data)
        if not inflater.stream.eof and inflater.room < inflater.limit:
            raise Refusal(400, "purport_bad_encoding", "The compressed body ends too early.")

    def raw(self, limit: int | None = None) -> bytes:
        """The whole body as it came. Even if it is too large, the request can still be sent on."""
        limit = min(limit or self.limit, self.limit)
        if not isinstance(self.body, bytes):
            read = bytearray()
            try:
                while len(read) <= limit and (data := next(self.body, None)) is not None:
                    read += data
            except Refusal as refusal:
                self.body = _failing(refusal)  # or what is left of the stream would pass for the whole
                raise
            if len(read) > limit:
                self.body = chain([bytes(read)], self.body)
                raise too_large(limit)
            self.body = bytes(read)
        return self.body

    def content(self, limit: int | None = None) -> bytes:
        """The whole decompressed body."""
        raw = self.raw(limit)
        return b"".join(replace(self, limit=min(limit or self.limit, self.limit)).chunks()) if self.compressed else raw

    def with_body(self, body: bytes | Iterator[bytes]) -> Self:
        """This request with another, uncompressed body."""
        headers = {name: value for name, value in self.headers.items() if name != "content-encoding"}
        return replace(self, headers=headers, body=body, length=None)

    def with_params(self, **changes: str | None) -> Self:
        """This request with some URL parameters set, or removed by None. The others keep their bytes."""
        pairs = self.query.replace(";", "&").split("&")
        kept = [pair for pair in pairs if pair and unquote_plus(pair.partition("=")[0]) not in changes]
        added = urlencode({name: value for name, value in changes.items() if value is not None})
        return replace(self, query="&".join([*kept, added] if added else kept))


@dataclass(slots=True)
class Reply:
    status: int
    phrase: str
    headers: list[tuple[str, str]]  # as they came, less those that describe the connection
    body: bytes | Iterable[bytes] = b""
    _inflated: bytes | None = field(default=None, init=False, repr=False, compare=False)

    @classmethod
    def of_json(cls, status: int, value: Any) -> Self:
        body = msgspec.json.encode(value)
        headers = [("content-type", "application/json; charset=UTF-8"), ("content-length", str(len(body)))]
        return cls(status, HTTPStatus(status).phrase, headers, body)

    def header(self, name: str) -> str:
        for key, value in self.headers:
            if key.lower() == name:
                return value
        return ""

    @property
    def is_json(self) -> bool:
        return "json" in self.header("content-type")

    def content(self) -> bytes:
        """The whole decompressed body."""
        if not isinstance(self.body, bytes):
            self.body = b"".join(self.body)
        if self._inflated is None:
            is_compressed = self.body and self.header("content-encoding") in COMPRESSED
            self._inflated = zlib.decompress(self.body, zlib.MAX_WBITS | 32) if is_compressed else self.body
        return self._inflated

    def json(self) -> Any:
        return msgspec.json.decode(self.content())

    def with_content(self, content: bytes) -> Self:
        """This reply with another body, compressed as the first was."""
        if (encoding := self.header("content-encoding")) in COMPRESSED:
            content = zlib.compress(content, 1) if encoding == "deflate" else gzip.compress(content, 1)
        headers = [header for header in self.headers if header[0].lower() != "content-length"]
        return replace(self, headers=[*headers, ("content-length", str(len(content)))], body=content)

    def with_json(self, value: Any) -> Self:
        """This reply with another value, indented if the first was."""
        content = msgspec.json.encode(value)
        is_pretty = self.content()[1:2] == b"\n"
        return self.with_content(msgspec.json.format(content) + b"\n" if is_pretty else content)


Send = Callable[[Request], Reply]
