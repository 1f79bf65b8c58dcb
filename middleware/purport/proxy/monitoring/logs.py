"""The proxy's log: a JSON object a line on stderr, so that nothing a shopper types can become its structure."""

import logging
import uuid
from collections import Counter
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec

STANDARD = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
LONGEST_ID = 200
LINES_A_SECOND = 20  # from one place in the code, in one worker

_serving: ContextVar[tuple[dict[str, str], dict[str, str]] | None] = ContextVar("serving", default=None)


def serving(headers: dict[str, str]) -> None:
    """What this thread logs from now on is about the request with these headers."""
    _serving.set((headers, {}))


def request_ids() -> dict[str, str]:
    """Worked out only once a request has something to log."""
    if (request := _serving.get()) is None:
        return {}
    headers, ids = request
    if not ids:
        given = headers.get("x-opaque-id") or headers.get("x-request-id")
        ids["request_id"] = given[:LONGEST_ID] if given else uuid.uuid4().hex
        if trace := headers.get("traceparent"):
            ids["trace_id"] = trace[3:35]
    return ids


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC)
        line = {"at": at, "level": record.levelname.lower(), "message": record.getMessage(), **request_ids()}
        line |= {key: value for key, value in vars(record).items() if key not in STANDARD}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return msgspec.json.encode(line, enc_hook=str).decode()


class Throttle(logging.Filter):
    """An outage fails every request alike, and a line for each would slow the proxy and fill the disk."""

    def __init__(self) -> None:
        super().__init__()
        self._second = 0
        self._lines: Counter[tuple[str, int]] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if (second := int(record.created)) != self._second:
            self._second, self._lines = second, Counter()
        self._lines[record.pathname, record.lineno] += 1
        return self._lines[record.pathname, record.lineno] <= LINES_A_SECOND


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    handler.addFilter(Throttle())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    # It logs every failed request with a traceback, once a second while the cluster is down.
    logging.getLogger("opensearch").setLevel(logging.ERROR)
