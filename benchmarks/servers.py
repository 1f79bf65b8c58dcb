"""Starting a proxy, and calling it or the cluster."""

import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import cycle
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import psutil
from common import UPSTREAM, scoreboard

from purport.engine.embedded.node import free_port

PURPORT = [sys.executable, "-m", "purport"]
PORT = 9280
CALLERS = 8


class Caller:
    """A client that costs almost nothing, so that what is measured is the server."""

    def __init__(self, port: int, host: str = "127.0.0.1") -> None:
        self.socket = socket.create_connection((host, port))

    def send(self, path: str, body: bytes, method: str = "POST") -> None:
        head = f"{method} {path} HTTP/1.1\r\nHost: shop\r\nAccept: */*\r\nContent-Type: application/json\r\n"
        self.socket.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    def receive(self) -> bytes:
        data = self.socket.recv(65536)
        length = re.search(rb"(?i)content-length: (\d+)", data)
        if not length or not data.startswith(b"HTTP/1.1 200"):
            raise SystemExit(data.decode())
        while len(data) - data.index(b"\r\n\r\n") - 4 < int(length[1]):
            data += self.socket.recv(65536)
        return data

    def __call__(self, path: str, body: bytes, method: str = "POST") -> bytes:
        self.send(path, body, method)
        return self.receive()


def straight() -> Caller:
    cluster = urlsplit(UPSTREAM)
    return Caller(cluster.port or 80, cluster.hostname or "")


def site_request(query: str) -> bytes:
    return msgspec.json.encode(scoreboard().site_request({"query": query}))


def tuned_request(query: str, *clauses: object) -> bytes:
    should = [scoreboard().tuned_clause(query), *clauses]
    return msgspec.json.encode({"size": 10, "_source": False, "query": {"bool": {"should": should}}})


class Server(NamedTuple):
    port: int
    master: psutil.Process

    @property
    def worker(self) -> psutil.Process:
        [worker] = self.master.children()
        return worker


@contextmanager
def forked(command: list[str]) -> Iterator[Server]:
    """Yields as soon as the server has forked its one worker. Until that serves, callers wait in the socket's queue."""
    port = free_port(PORT)
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            master = psutil.Process(process.pid)
            while not (master.children() and master.net_connections()):
                if process.poll() is not None:
                    raise SystemExit(f"{' '.join(command)} failed")
                time.sleep(0.01)
            yield Server(port, master)
        finally:
            process.terminate()


def purport() -> AbstractContextManager[Server]:
    return forked([*PURPORT, "serve", "--workers", "1"])


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def under_load(callers: Sequence[Caller], path: str, bodies: Sequence[bytes]) -> float:
    """Requests a second, with one always in flight for each caller."""
    began = time.perf_counter()
    for number, (caller, body) in enumerate(zip(cycle(callers), bodies)):
        if number >= len(callers):
            caller.receive()
        caller.send(path, body)
    for caller in callers:
        caller.receive()
    return len(bodies) / (time.perf_counter() - began)
