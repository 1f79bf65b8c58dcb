"""Runs a WSGI app on gunicorn.

Of the production servers, gunicorn is the one that keeps a path's percent-encoding, without which a document id that
holds a slash would reach the cluster as another path.
"""

import gc
import resource
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from purport.proxy.wire.worker import ConnectionWorker

CONNECTIONS = 1000  # of callers, in each worker
OPEN_FILES = 8 * CONNECTIONS  # each has one to the cluster too, and the usual limit is 1,024


class SharedLog(Logger):  # type: ignore[misc]
    """Leaves gunicorn's messages to the process's log, so that every line has one format."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


OPTIONS = {
    "logger_class": SharedLog,
    "worker_class": ConnectionWorker,
    "worker_connections": CONNECTIONS,
    "preload_app": True,
    # Longer than load balancers and clients keep an idle connection, so that they close it first.
    "keepalive": 620,
    "graceful_timeout": 30,
    # The cluster judges lengths for itself, and its security plugin reads headers with underscores.
    "limit_request_line": 8190,
    "limit_request_field_size": 64 * 1024,
    "header_map": "dangerous",
    # No header changes how a request is read, so the address of whoever sent it need not be checked.
    "forwarded_allow_ips": "*",
    "forwarder_headers": "",
    "secure_scheme_headers": {},
    "control_socket_disable": True,
    "loglevel": "warning",
}


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: WSGIApplication, options: dict[str, Any]) -> None:
        self.app, self.options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self.app


def run(app: WSGIApplication, address: str, workers: int, **hooks: Callable[..., None]) -> None:
    """Serve until SIGTERM or SIGINT, then let requests in flight finish. `hooks` are gunicorn's server hooks."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard))
    # While a new profile is being prepared, a request waits this long for its turn after each read and write.
    sys.setswitchinterval(0.001)
    # Workers are forked from this process. Frozen, its objects are never touched by their collectors, so stay shared.
    gc.freeze()
    Server(app, {**OPTIONS, "bind": address, "workers": workers, **hooks}).run()
