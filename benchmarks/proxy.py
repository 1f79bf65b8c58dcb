"""The proxy's cost, beside its baselines.

    python benchmarks/proxy.py pass      a pass-through, beside a bare Flask + urllib3 proxy on the same server
    python benchmarks/proxy.py search    attached and managed searches, beside `tuned_clause` straight to the cluster

`search` needs the scoreboard's Home Depot catalogue attached as plain-homedepot and loaded as managed-homedepot.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import urllib3
from common import UPSTREAM, percentile, scoreboard, scratch_name, side_by_side, suite
from flask import Flask, Response, request

from purport.engine.client import connect
from purport.proxy import server

CALLERS = 8


def bare_proxy() -> Flask:
    app, pool = Flask("bare"), urllib3.PoolManager(maxsize=CALLERS)

    @app.route("/<path:path>", methods=["GET", "POST"])
    def forward(path: str) -> Response:
        headers = {name: value for name, value in request.headers if name != "Host"}
        reply = pool.request(request.method, UPSTREAM + request.full_path, body=request.get_data(), headers=headers)
        return Response(reply.data, reply.status, list(reply.headers.items()))

    return app


class Caller:
    """A client that costs almost nothing, so that what is measured is the server."""

    def __init__(self, port: int, host: str = "127.0.0.1") -> None:
        self.socket = socket.create_connection((host, port))

    def send(self, path: str, body: bytes) -> None:
        head = f"POST {path} HTTP/1.1\r\nHost: shop\r\nAccept: */*\r\nContent-Type: application/json\r\n"
        self.socket.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    def receive(self) -> bytes:
        data = self.socket.recv(65536)
        length = re.search(rb"(?i)content-length: (\d+)", data)
        if not length or not data.startswith(b"HTTP/1.1 200"):
            raise SystemExit(data.decode())
        while len(data) - data.index(b"\r\n\r\n") - 4 < int(length[1]):
            data += self.socket.recv(65536)
        return data

    def __call__(self, path: str, body: bytes) -> bytes:
        self.send(path, body)
        return self.receive()


def straight() -> Caller:
    cluster = urlsplit(UPSTREAM)
    return Caller(cluster.port or 80, cluster.hostname or "")


@contextmanager
def serving(command: list[str], port: int) -> Iterator[int]:
    """Yields the process id of the server's one worker."""
    process = subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with suppress(OSError):
                Caller(port)("/_count", b"{}")
                break
            time.sleep(0.2)
        yield int(subprocess.check_output(["pgrep", "-n", "-P", str(process.pid)]))
    finally:
        process.terminate()
        process.wait()


def purport(port: int) -> AbstractContextManager[int]:
    return serving([str(Path(sys.executable).with_name("purport")), "serve", "--workers", "1"], port)


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def under_load(port: int, worker: int, path: str, body: bytes, count: int) -> tuple[float, float]:
    """Requests a second with several always in flight, and the worker's CPU milliseconds for each."""
    callers = [Caller(port) for _ in range(CALLERS)]
    began, used = time.perf_counter(), cpu_seconds(worker)
    for caller in callers:
        caller.send(path, body)
    for number in range(count):
        callers[number % CALLERS].receive()
        callers[number % CALLERS].send(path, body)
    for caller in callers:
        caller.receive()
    count += CALLERS
    return count / (time.perf_counter() - began), (cpu_seconds(worker) - used) / count * 1000


def pass_through(port: int, count: int) -> None:
    client = connect(UPSTREAM)
    with scratch_name(client) as index, ExitStack() as stack:
        path, body = f"/{index}/_search", b'{"query": {"term": {"stock": 5}}}'
        client.index(index=index, id="1", body={"title": "Oak desk " * 100, "stock": 5}, refresh=True)
        servers = {
            "bare Flask + urllib3": (port, stack.enter_context(serving([sys.executable, __file__, "bare"], port))),
            "purport": (port + 1, stack.enter_context(purport(port + 1))),
        }
        callers = {"straight": straight()} | {name: Caller(port) for name, (port, _) in servers.items()}
        rivals = {name: lambda _, caller=caller: caller(path, body) for name, caller in callers.items()}
        side_by_side(rivals, range(count))  # warms the cluster's JIT
        times = side_by_side(rivals, range(count))
        print(f"{'':22}{'added p50 ms':>14}{'requests/s':>12}{'CPU ms each':>13}")
        for name, (own_port, worker) in servers.items():
            added = percentile(times[name], 50) - percentile(times["straight"], 50)
            rate, cpu = under_load(own_port, worker, path, body, count * 3)
            print(f"{name:22}{added:14.3f}{rate:12,.0f}{cpu:13.3f}")


def searches(port: int, count: int) -> None:
    score = scoreboard()
    cases = list({case["query"]: case for case in suite("judged")}.values())[: 2 * count]

    def tuned(case: dict[str, str]) -> bytes:
        return json.dumps({"size": 10, "_source": False, "query": score.tuned_clause(case["query"])}).encode()

    def through_purport(index: str, case: dict[str, str]) -> None:
        if b"x-purport: rewritten" not in proxy(f"/{index}/_search", json.dumps(score.site_request(case)).encode()):
            passed.append(case["query"])

    with purport(port):
        cluster, proxy, passed = straight(), Caller(port), list[str]()
        rivals = {
            "tuned_clause, straight": lambda case: cluster("/plain-homedepot/_search", tuned(case)),
            "attached": lambda case: through_purport("plain-homedepot", case),
            "managed": lambda case: through_purport("managed-homedepot", case),
        }
        # The JIT is warmed on other texts, so that no cache has seen those that are timed.
        side_by_side(rivals, cases[::2])
        times = side_by_side(rivals, cases[1::2])
    print(f"{'':24}{'p50 ms':>8}{'p99 ms':>8}")
    for name, values in times.items():
        print(f"{name:24}{percentile(values, 50):8.2f}{percentile(values, 99):8.2f}")
    print(f"{len(cases[1::2])} texts timed; {len(passed)} of all {2 * len(cases)} were not rewritten")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["pass", "search", "bare"])
    parser.add_argument("--port", type=int, default=9231, help="this and the next are used")
    parser.add_argument("--count", type=int, default=2000)
    args = parser.parse_args()
    if args.what == "bare":
        server.run(bare_proxy(), f"127.0.0.1:{args.port}", workers=1)
    else:
        (pass_through if args.what == "pass" else searches)(args.port, args.count)


if __name__ == "__main__":
    main()
