"""A gunicorn worker with a thread for each connection.

gunicorn's own threaded worker hands every request from a poller to a small pool and back. That costs as much as the
proxying itself, and a few clients that trickle can hold the whole pool.
"""

import logging
import os
import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from gunicorn import http, util
from gunicorn.http import wsgi
from gunicorn.http.errors import ConfigurationProblem, ParseException
from gunicorn.workers.base import Worker

from purport.proxy.wire.connection import set_timeout
from purport.proxy.wire.environ import CALLER, RAW_HEADERS
from purport.proxy.wire.messages import Refusal

LINGER = 1.0  # after SIGTERM, how long an idle connection may still bring a request that was already on its way
STALLED = 1.0  # in a full worker, a caller who has kept it waiting so long makes room for another

log = logging.getLogger("purport")


class Response(wsgi.Response):  # type: ignore[misc]
    """Adds no `Server` or `Date` of its own, and sends a small reply in one packet."""

    headers_sent: bool

    def default_headers(self) -> list[str]:
        lines = ["HTTP/{}.{} {}\r\n".format(*self.req.version, self.status)]
        if self.should_close():
            lines.append("Connection: close\r\n")
        elif self.req.version < (1, 1):
            lines.append("Connection: keep-alive\r\n")
        return [*lines, "Transfer-Encoding: chunked\r\n"] if self.chunked else lines

    def write(self, arg: bytes) -> None:
        if self.headers_sent or self._omits_body or len(arg) != self.response_length:
            super().write(arg)
            return
        head = "".join([*self.default_headers(), *[f"{name}: {value}\r\n" for name, value in self.headers], "\r\n"])
        self.headers_sent, self.sent = True, len(arg)
        self.sock.sendall(head.encode("latin-1") + arg)


def _refuse(client: socket.socket, error: Exception) -> None:
    """gunicorn would answer in HTML, and log the line at fault, which may hold a secret."""
    reason = f"The request is not valid HTTP, or its line or headers are too long ({type(error).__name__})."
    reply = Refusal(400, "purport_bad_request", reason).reply()
    head = "".join(f"{name}: {value}\r\n" for name, value in reply.headers)
    with suppress(OSError):
        client.sendall(f"HTTP/1.1 400 Bad Request\r\nConnection: close\r\n{head}\r\n".encode() + reply.content())
        util.close_graceful(client)


class Body:
    """A request's body, which tells the worker while it waits for the caller."""

    def __init__(self, source: IO[bytes], client: socket.socket, awaited: dict[socket.socket, float]) -> None:
        self.source, self.client, self.awaited = source, client, awaited

    def read(self, size: int = -1) -> bytes:
        self.awaited[self.client] = time.monotonic()
        try:
            return self.source.read(size)
        finally:
            del self.awaited[self.client]


class ConnectionWorker(Worker):  # type: ignore[misc]
    def run(self) -> None:
        self.open: set[socket.socket] = set()
        self.idle: set[socket.socket] = set()
        self.awaited: dict[socket.socket, float] = {}  # since when each has had to send or take something
        threads = ThreadPoolExecutor(self.cfg.worker_connections)
        for listener in self.sockets:
            listener.setblocking(False)
        while self.alive and self.ppid == os.getppid():
            self.notify()
            if len(self.open) >= self.cfg.worker_connections:
                self._make_room()
                time.sleep(0.01)
                continue
            for ready in select.select(self.wait_fds, [], [], 1.0)[0]:
                if ready == self.PIPE[0]:
                    os.read(ready, 64)
                    continue
                with suppress(BlockingIOError, ConnectionError):
                    client, address = ready.accept()
                    self.open.add(client)
                    threads.submit(self._converse, client, address, ready.getsockname())
        self._drain()
        self.cfg.worker_exit(None, self)
        os._exit(0)  # an orderly exit would wait for the threads of requests that have had their time

    def _drain(self) -> None:
        self.alive = False
        for listener in self.sockets:
            listener.close()
        began = time.monotonic()
        while self.open and (waited := time.monotonic() - began) < self.cfg.graceful_timeout:
            self.notify()
            if waited > LINGER:
                self._hang_up_idle()
            time.sleep(0.02)

    def handle_quit(self, sig: int, frame: Any) -> None:
        """Ctrl-C drains too: the threads of open connections would keep the process from ending."""
        self.alive = False

    def _hang_up_idle(self) -> None:
        for client in list(self.idle):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RD)

    def _make_room(self) -> None:
        """Callers that idle, trickle or do not read their replies must not keep the others out."""
        stalled = [client for client, since in self.awaited.copy().items() if since < time.monotonic() - STALLED]
        for client in stalled[: 1 + self.cfg.worker_connections // 50]:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RD if client in self.idle else socket.SHUT_RDWR)

    def _converse(self, client: socket.socket, address: Any, server: Any) -> None:
        try:
            set_timeout(client, self.cfg.keepalive)
            parser = http.get_parser(self.cfg, client, address)
            while True:
                self.idle.add(client)
                self.awaited[client] = time.monotonic()
                request = next(parser)
                self.idle.discard(client)
                del self.awaited[client]
                if not self._answer(request, client, address, server):
                    util.close_graceful(client)
                    break
        except (OSError, StopIteration, Refusal):
            pass  # the caller hung up or stalled, or the cluster cut a reply off, which the caller must see too
        except (ParseException, ConfigurationProblem) as error:
            _refuse(client, error)
        except Exception:
            log.exception("connection failed")
        finally:
            self.idle.discard(client)
            self.awaited.pop(client, None)
            self.open.discard(client)
            client.close()

    def _answer(self, request: Any, client: socket.socket, address: Any, server: Any) -> bool:
        response, environ = wsgi.create(request, client, address, server, self.cfg, Response)
        environ["wsgi.multithread"] = True
        environ[RAW_HEADERS], environ[CALLER] = request.headers, client
        environ["wsgi.input"] = Body(request.body, client, self.awaited)
        pieces = self.wsgi(environ, response.start_response)
        try:
            if not self.alive:
                response.force_close()
            for piece in pieces:
                self.awaited[client] = time.monotonic()
                response.write(piece)
                del self.awaited[client]
            response.close()
        finally:
            if hasattr(pieces, "close"):
                pieces.close()
        return not response.should_close()
