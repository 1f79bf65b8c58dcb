"""One keep-alive HTTP/1.1 connection to a node.

urllib3 and `http.client` normalise paths and cost more than the rest of a pass-through together, so this writes the
request itself and leaves parsing to llhttp.
"""

import select
import socket
import ssl
import time
from collections.abc import Iterator

from httptools import HttpParserError, HttpResponseParser

from purport.engine.client import Node
from purport.proxy.messages import CHUNK, HOP_BY_HOP, Reply, Request

CONNECT_TIMEOUT = 2.0
# A reply up to this size is read whole before any of it is relayed, so that one which is cut off can be asked again.
SMALL_REPLY = 1024 * 1024


class Receiver:
    """Collects what the parser finds in one reply."""

    __slots__ = ("closes", "done", "framed", "has_head", "headers", "phrase", "pieces")

    def __init__(self) -> None:
        self.headers: list[tuple[str, str]] = []
        self.pieces: list[bytes] = []
        self.phrase = b""
        self.has_head = self.done = self.framed = self.closes = False

    def on_status(self, phrase: bytes) -> None:
        self.phrase += phrase

    def on_header(self, name: bytes, value: bytes) -> None:
        text = name.decode("latin-1")
        lower = text.lower()
        if lower in ("content-length", "transfer-encoding"):
            self.framed = True
        elif lower == "connection":
            self.closes = b"close" in value.lower()
        if lower not in HOP_BY_HOP and not self.has_head:
            self.headers.append((text, value.decode("latin-1")))

    def on_headers_complete(self) -> None:
        self.has_head = True

    def on_body(self, piece: bytes) -> None:
        self.pieces.append(piece)

    def on_message_complete(self) -> None:
        self.done = True


class Connection:
    def __init__(self, node: Node, tls: ssl.SSLContext | None, pool: list["Connection"]) -> None:
        self.prefix, self.authority, self.pool = node.prefix, node.authority, pool
        self.idle_since = 0.0
        self.socket = socket.create_connection((node.host, node.port), CONNECT_TIMEOUT)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        if tls and node.tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=node.host)

    def is_stale(self) -> bool:
        """An idle connection has nothing to read, unless the node has closed it."""
        poller = select.poll()
        poller.register(self.socket, select.POLLIN)
        return bool(poller.poll(0))

    def exchange(self, request: Request) -> Reply:
        """Raises OSError if the connection fails. It returns to its pool once the whole reply has been read."""
        try:
            if self.socket.gettimeout() != request.timeout:
                self.socket.settimeout(request.timeout)
            return self._receive(request.method == "HEAD", reusable=self._send(request))
        except BaseException:
            self.socket.close()
            raise

    def _send(self, request: Request) -> bool:
        """False if the node stopped listening, as it does to refuse a body, in which case its answer awaits."""
        body = request.body
        length = len(body) if isinstance(body, bytes) else request.length
        framing = "transfer-encoding: chunked\r\n" if length is None else f"content-length: {length}\r\n"
        if length == 0 and request.method in ("GET", "HEAD"):
            framing = ""
        target = f"{request.path}?{request.query}" if request.query else request.path
        lines = "".join([f"{name}: {value}\r\n" for name, value in request.headers.items()])
        head = f"{request.method} {self.prefix}{target} HTTP/1.1\r\nhost: {self.authority}\r\n{lines}{framing}\r\n"
        try:
            if isinstance(body, bytes):
                self.socket.sendall(head.encode("latin-1") + body)
            else:
                self.socket.sendall(head.encode("latin-1"))
                for data in _chunked(body) if length is None else body:
                    self.socket.sendall(data)
        except (ConnectionError, ssl.SSLEOFError):
            return False
        return True

    def _receive(self, head_only: bool, reusable: bool) -> Reply:
        receiver = Receiver()
        parser = HttpResponseParser(receiver)
        size = 0
        while not (receiver.done or (receiver.has_head and (head_only or size > SMALL_REPLY))):
            size += self._feed(parser, receiver)
        reply = Reply(parser.get_status_code(), receiver.phrase.decode("latin-1"), receiver.headers)
        if receiver.done or head_only:
            reply.body = b"".join(receiver.pieces)
            self._release(reusable and not receiver.closes)
        else:
            reply.body = self._rest(parser, receiver, reusable)
        return reply

    def _rest(self, parser: HttpResponseParser, receiver: Receiver, reusable: bool) -> Iterator[bytes]:
        try:
            while not receiver.done:
                self._feed(parser, receiver)
                yield from receiver.pieces
                receiver.pieces.clear()
        finally:
            self._release(reusable and receiver.done and not receiver.closes)

    def _feed(self, parser: HttpResponseParser, receiver: Receiver) -> int:
        data = self.socket.recv(CHUNK)
        if not data:
            if receiver.framed or not receiver.has_head:
                raise ConnectionResetError("the connection closed before the reply was complete")
            receiver.done = receiver.closes = True
        try:
            parser.feed_data(data)
        except HttpParserError:
            raise ConnectionError("the reply is not HTTP; check whether the node wants https://") from None
        return len(data)

    def _release(self, reusable: bool) -> None:
        if reusable:
            self.idle_since = time.monotonic()
            self.pool.append(self)
        else:
            self.socket.close()


def _chunked(body: Iterator[bytes]) -> Iterator[bytes]:
    for data in body:
        if data:
            yield b"%x\r\n%b\r\n" % (len(data), data)
    yield b"0\r\n\r\n"
