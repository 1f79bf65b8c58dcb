"""A loopback relay in front of the real cluster, which records requests and can spoil them."""

import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.proxy import Response, call, encode

HANG_UP = object()  # after the cluster has run the request
CUT_OFF = object()  # half-way through the reply's body
TRICKLE = object()  # the reply's body comes a byte at a time


@dataclass
class Seen:
    method: str
    path: str
    headers: Message
    body: bytes
    connection: socket.socket

    @property
    def is_marked(self):
        return b"marked" in self.body

    @property
    def is_probe(self):
        return b'"track_total_hits":false' in self.body

    def await_hang_up(self):
        """Answers nothing until the proxy gives the request up."""
        self.connection.settimeout(20)
        self.connection.recv(1)
        return error(504, "too_late")


def error(status, kind):
    body = encode({"error": {"type": kind, "reason": "from the relay"}, "status": status})
    return Response(status, [("content-type", "application/json")], body)


def on_marked(*faults):
    """Gives each fault to one sending of the marked search, and relays all else."""
    remaining = iter(faults)
    return lambda seen: next(remaining, None) if seen.is_marked else None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        relay = self.server
        relay.connections.add(self.connection)
        seen = Seen(self.command, self.path, self.headers, self.read_body(), self.connection)
        relay.seen.append(seen)
        fault = relay.fault(seen)
        kept = {
            name: value
            for name, value in self.headers.items()
            if name.lower() not in ("transfer-encoding", "content-length")
        }
        reply = (
            fault
            if isinstance(fault, Response)
            else call(relay.cluster, self.command, self.path, seen.body or None, kept)
        )
        is_cut_off = fault is CUT_OFF or reply.is_cut_off
        self.close_connection = fault is HANG_UP or is_cut_off
        if fault is HANG_UP:
            return
        self.send_response_only(reply.status)
        for name, value in reply.headers:
            if name.lower() != "content-length":
                self.send_header(name, value)
        self.send_header("content-length", str(len(reply.body)))
        self.end_headers()
        if fault is TRICKLE:
            for byte in reply.body:
                self.wfile.write(bytes([byte]))
                time.sleep(0.05)
            return
        self.wfile.write(reply.body[: len(reply.body) // 2] if is_cut_off else reply.body)

    do_GET = do_POST = do_PUT = do_DELETE = do_HEAD = do_OPTIONS = relay

    def read_body(self):
        if "transfer-encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        pieces = []
        while size := int(self.rfile.readline(), 16):
            pieces.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(pieces)


class Relay(ThreadingHTTPServer):
    """`fault` is asked about each request: None relays it, and a `Response` answers in the cluster's place."""

    def __init__(self, cluster, port=0, tls=None):
        super().__init__(("127.0.0.1", port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.cluster, self.connections = cluster, set()
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def reset(self):
        self.seen, self.fault = [], lambda seen: None

    def requests_to(self, prefix):
        return [seen for seen in self.seen if seen.path.startswith(prefix)]

    @property
    def sendings(self):
        return [seen for seen in self.seen if seen.is_marked]

    @property
    def probes(self):
        return [seen for seen in self.seen if seen.is_probe]

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""

    def server_close(self):
        self.shutdown()
        self.socket.close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
