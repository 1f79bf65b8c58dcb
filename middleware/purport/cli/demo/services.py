"""The engine and the proxy, for as long as the demo runs."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import urllib3

from purport.cli.engine import start
from purport.engine.embedded.home import default_home
from purport.engine.embedded.node import DEFAULT_PORT, HOST, Node, free_port
from purport.model.errors import PurportError

READY_SECONDS = 180


@contextmanager
def embedded_engine() -> Iterator[str]:
    """Its URL. A stranger on the usual port may be somebody's real cluster, so the engine takes another."""
    node = Node(default_home())
    was_running = node.running()
    try:
        yield start(node, free_port(DEFAULT_PORT)).url
    finally:
        if not was_running:
            node.down()


@contextmanager
def proxy_process(upstream: str, port: int, keeps_log: bool) -> Iterator[subprocess.Popen[bytes]]:
    """`purport serve`, once it is ready. The upstream goes by the environment, since it may hold a password."""
    command = [sys.executable, "-P", "-m", "purport", "serve", "--workers=1", *([] if keeps_log else ["--log-days=0"])]
    environment = os.environ | {"PURPORT_UPSTREAM": upstream, "PURPORT_HOST": HOST, "PURPORT_PORT": str(port)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            _await_ready(process, port)
            yield process
        finally:
            process.terminate()


def _await_ready(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + READY_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(urllib3.exceptions.HTTPError):
            if urllib3.request("GET", f"http://{HOST}:{port}/_purport/ready", timeout=5, retries=False).status == 200:
                return
        time.sleep(0.1)
    raise PurportError("The proxy did not start. Run `purport serve` to see why.")
