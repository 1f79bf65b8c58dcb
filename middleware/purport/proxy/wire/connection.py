"""One keep-alive HTTP/1.1 connection to a node.

urllib3 and `http.client` normalise paths and cost more than the rest of a pass-through together, so this writes the
request itself and leaves parsing to llhttp.
"""

import math
import select
import socket
import ssl
import struct
import time
from collections.abc import Iterable, Iterator
from itertools import chain

from httptools import HttpParserError, HttpResponseParser

from purport.engine.client import Node
from purport.proxy.wire.messages import CHUNK, HOP_BY_HOP, Refusal, Reply, Request

CONNECT_TIMEOUT = 2.0
GLANCE = 0.5  # seconds between two looks at whether the caller still waits
# A machine that has vanished closes no connection. These find it out in 8 seconds; not every system has them all.
KEEP_ALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3}
UNACKNOWLEDGED_MS = 8000
# A reply up to this size is read whole before any of it is relayed, so that one which is cut off can be asked again.
SMALL_REPLY = 1024 * 1024
ONE_WRITE = 32 * 1024  # so much fits in a socket's buffer, and never has to wait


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


def is_overdue(error: OSError) -> bool:
    """Whether purport's own clock ran out. A time-out with a number is TCP's, and means that the node is gone."""
    return isinstance(error, BlockingIOError) or (isinstance(error, TimeoutError) and error.errno is None)


def set_timeout(connection: socket.socket, seconds: float) -> None:
    """With Python's own time-out, each read and write takes two system calls and gives up the GIL twice."""
    if isinstance(connection, ssl.SSLSocket):  # it would take the system's for a reason to try again
        connection.settimeout(seconds)
        return
    connection.setblocking(True)
    interval = struct.pack("ll", *divmod(math.ceil(seconds * 10**6), 10**6))
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        connection.setsockopt(socket.SOL_SOCKET, option, interval)


class Connection:
    def __init__(self, node: Node, tls: ssl.SSLContext | None, pool: list["Connection"], timeout: float) -> None:
        self.prefix, self.authority, self.pool = node.prefix, node.authority, pool
        self.idle_since = self.timeout = 0.0
        self.socket = socket.create_connection((node.host, node.port), min(timeout, CONNECT_TIMEOUT))
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._tune(TCP_NODELAY=1, TCP_USER_TIMEOUT=UNACKNOWLEDGED_MS, **KEEP_ALIVE)
        if tls and node.tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=node.host)
        self._wait_at_most(GLANCE)

    def _tune(self, **options: int) -> None:
        for name, value in options.items():
            if hasattr(socket, name):
                self.socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    def _wait_at_most(self, seconds: float) -> None:
        if self.timeout != seconds:
            self.timeout = seconds
            set_timeout(self.socket, seconds)

    def is_stale(self) -> bool:
        """An idle connection has nothing to read, unless the node has closed it."""
        return _is_readable(self.socket)

    def exchange(self, request: Request) -> Reply:
        """Raises OSError if the connection fails. It returns to its pool once the whole reply has been read."""
        try:
            return self._receive(request, reusable=self._send(request))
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
        start = head.encode("latin-1")
        try:
            if not isinstance(body, bytes):
                self._send_patiently(chain([start], _chunked(body) if length is None else body), request.timeout)
            elif len(start) + len(body) > ONE_WRITE:
                self._send_patiently([start, body], request.timeout)
            else:
                self.socket.sendall(start + body)
        except (ConnectionError, ssl.SSLEOFError):
            return False
        return True

    def _send_patiently(self, pieces: Iterable[bytes], timeout: float) -> None:
        """A busy node may stop reading for a while, which the system would take for a lost one."""
        self._wait_at_most(timeout)
        self._tune(TCP_USER_TIMEOUT=0)
        for data in pieces:
            self.socket.sendall(data)
        self._tune(TCP_USER_TIMEOUT=UNACKNOWLEDGED_MS)

    def _receive(self, request: Request, reusable: bool) -> Reply:
        receiver = Receiver()
        parser = HttpResponseParser(receiver)
        head_only, room = request.method == "HEAD", math.inf if request.is_read_whole else SMALL_REPLY
        deadline = time.monotonic() + request.timeout
        while not (receiver.done or (receiver.has_head and (head_only or room < 0))):
            room -= _feed(self._read(request, deadline), parser, receiver)
        reply = Reply(parser.get_status_code(), receiver.phrase.decode("latin-1"), receiver.headers)
        if receiver.done or head_only:
            reply.body = b"".join(receiver.pieces)
            self._release(reusable and not receiver.closes)
        else:
            reply.body = self._rest(request, parser, receiver, reusable)
        return reply

    def _rest(
        self, request: Request, parser: HttpResponseParser, receiver: Receiver, reusable: bool
    ) -> Iterator[bytes]:
        try:
            while not receiver.done:
                _feed(self._read(request, time.monotonic() + request.timeout), parser, receiver)
                yield from receiver.pieces
                receiver.pieces.clear()
        finally:
            self._release(reusable and receiver.done and not receiver.closes)

    def _read(self, request: Request, deadline: float) -> bytes:
        """Closing the connection is what makes the cluster cancel a search."""
        while (left := deadline - time.monotonic()) > 0:
            self._wait_at_most(min(left, GLANCE))
            try:
                return self.socket.recv(CHUNK)
            except OSError as error:
                if not is_overdue(error):
                    raise
            if request.repeatable and request.caller and _has_hung_up(request.caller):
                raise Refusal(400, "purport_caller_left", "The caller hung up, so the request was given up.")
        raise TimeoutError

    def _release(self, reusable: bool) -> None:
        if reusable:
            self.idle_since = time.monotonic()
            self.pool.append(self)
        else:
            self.socket.close()


def _feed(data: bytes, parser: HttpResponseParser, receiver: Receiver) -> int:
    if not data:
        if receiver.framed or not receiver.has_head:
            raise ConnectionResetError("the connection closed before the reply was complete")
        receiver.done = receiver.closes = True
    try:
        parser.feed_data(data)
    except HttpParserError:
        raise ConnectionError("the reply is not HTTP; check whether the node wants https://") from None
    return len(data)


def _is_readable(connection: socket.socket) -> bool:
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    return bool(poller.poll(0))


def _has_hung_up(caller: socket.socket) -> bool:
    try:
        return _is_readable(caller) and not caller.recv(1, socket.MSG_PEEK)
    except OSError:
        return True


def _chunked(body: Iterator[bytes]) -> Iterator[bytes]:
    for data in body:
        if data:
            yield b"%x\r\n%b\r\n" % (len(data), data)
    yield b"0\r\n\r\n"
