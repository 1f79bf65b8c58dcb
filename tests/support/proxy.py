"""A real `purport serve` process, and a client that changes nothing of what it sends or gets."""

import gzip
import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families

AMPLE_BUDGET = 30  # seconds, so that a busy machine changes no test's result


@dataclass
class Response:
    status: int
    headers: list
    body: bytes
    is_cut_off: bool = False  # a relay sends only half of it

    def header(self, name):
        return next((value for key, value in self.headers if key.lower() == name), None)

    @property
    def content(self):
        return gzip.decompress(self.body) if self.header("content-encoding") == "gzip" else self.body

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def ids(self):
        return ids(self.json)


def ids(answer):
    return [hit["_id"] for hit in answer["hits"]["hits"]]


def encode(body):
    """A dict is JSON, a list is a line of JSON for each item, and anything else is sent as it is."""
    if isinstance(body, list):
        return "".join(json.dumps(line) + "\n" for line in body).encode()
    return json.dumps(body).encode() if isinstance(body, dict) else body


def with_type(body, headers):
    given = {name.lower(): value for name, value in (headers or {}).items()}
    return given if body is None else {"content-type": "application/json"} | given


def call(url, method, path, body=None, headers=None):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request(method, path, encode(body), with_type(body, headers))
        reply = connection.getresponse()
        return Response(reply.status, reply.getheaders(), reply.read())


def eventually(check, seconds=20):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Proxy:
    url: str
    process: subprocess.Popen
    log: Path

    def __call__(self, method, path, body=None, headers=None):
        return call(self.url, method, path, body, headers)

    def count(self, name, **labels):
        rows = self("GET", "/_purport/counters").json[name]
        return sum(row["count"] for row in rows if labels.items() <= row.items())

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self("GET", "/_purport/metrics").body.decode())
        samples = [sample for family in families for sample in family.samples if sample.name == f"purport_{name}"]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def connect(self):
        return socket.create_connection(("127.0.0.1", urlsplit(self.url).port), timeout=30)

    @property
    def workers(self):
        """Their process ids."""
        if not Path("/proc/self/status").exists():
            pytest.skip("finds the workers through /proc")
        statuses = Path("/proc").glob("[0-9]*/status")
        return {int(status.parent.name) for status in statuses if _is_child(status, self.process.pid)}

    def is_live(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(OSError):
            return self("GET", "/_purport/live").status == 200


def _is_child(status, parent):
    with suppress(OSError):
        return f"\nPPid:\t{parent}\n" in status.read_text()


@contextmanager
def running_proxy(upstream, *options, env=None, workers=1, prelude=""):
    """`prelude` is Python that runs first."""
    port = str(free_port())
    program = f"{prelude}\nfrom purport.cli.main import main; main()"
    command = [sys.executable, "-c", program, "serve", "--upstream", upstream]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            [*command, "--port", port, "--workers", str(workers), *options],
            env=os.environ | {"PURPORT_BUDGET": str(AMPLE_BUDGET)} | (env or {}),
            stdout=log,
            stderr=log,
        )
        try:
            proxy = Proxy(f"http://127.0.0.1:{port}", process, Path(log.name))
            eventually(proxy.is_live, seconds=120)
            yield proxy
        finally:
            process.terminate()
            process.wait(60)
