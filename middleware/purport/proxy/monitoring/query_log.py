"""What became of each search, kept in a hidden index for each day so that a day expires by being deleted."""

import logging
import time
import uuid
from collections import deque
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

import msgspec
from opensearchpy import OpenSearch, OpenSearchException, helpers

from purport.engine.state import state_index
from purport.proxy.monitoring.counters import Counters
from purport.proxy.search.answer import Answer
from purport.proxy.search.envelopes import Search

FORMAT = 1
FLUSH = 1.0  # seconds between two writes
BATCH = 500  # what a worker logs in that time at most, which caps the load that logging puts on the cluster
EXPIRY_CHECK = 3600.0
LONGEST_TEXT = 200
INDEX_BODY = {
    "settings": {"index.hidden": True, "number_of_shards": 1, "auto_expand_replicas": "0-1"},
    "mappings": {
        "dynamic": False,
        "properties": {"format": {"type": "integer"}, "at": {"type": "date"}, "index": {"type": "keyword"}},
    },
}

log = logging.getLogger("purport")


class Results(msgspec.Struct):
    total: int
    ids: list[str] = []


class Record(msgspec.Struct, omit_defaults=True):
    """Holds nothing about the shopper but the text."""

    format: int
    at: int  # milliseconds since 1970
    index: str
    result: str
    cause: str
    added_ms: float
    text: str = ""
    readings: list[str] = []
    relaxed: list[str] = []  # what was given up to find anything
    shadow: bool = False
    before: Results | None = None  # of the site's own search
    after: Results | None = None  # of purport's

    @classmethod
    def of(cls, search: Search, added: float, before: Answer | None = None) -> "Record":
        """`before` is what the site was answered, if the search was only tried in the shadow."""
        record = cls(FORMAT, time.time_ns() // 10**6, search.index, search.result, search.cause, round(added * 1000, 3))
        record.text = (search.outcome.text or "")[:LONGEST_TEXT]
        record.readings = [reading["label"] for reading in search.outcome.interpretation.get("readings", ())]
        record.relaxed = [dropped["label"] for dropped in search.outcome.interpretation.get("relaxed", ())]
        record.shadow = before is not None
        if before is not None:
            record.before, record.after = _results(before, with_ids=True), _results(search.answer, with_ids=True)
        elif search.cause == "held out":
            record.before = _results(search.answer)
        else:
            record.after = _results(search.answer)
        return record


def _results(answer: Answer, with_ids: bool = False) -> Results | None:
    return None if answer.total is None else Results(answer.total, answer.ids if with_ids else [])


class QueryLog:
    """A search only appends to a list. When the list is full or the cluster refuses it, records are dropped."""

    def __init__(
        self, client: OpenSearch, days: int, counters: Counters, name: str = "log", batch: int = BATCH
    ) -> None:
        self.client, self.days, self.counters, self.name, self.batch = client, days, counters, name, batch
        self.waiting: deque[msgspec.Struct] = deque()
        self.is_failing = False

    @property
    def room(self) -> int:
        return self.batch - len(self.waiting)

    def add(self, record: msgspec.Struct) -> None:
        if self.room <= 0:
            self.counters.add("dropped_records", "full")
        elif self.days:
            self.waiting.append(record)

    def run(self) -> None:
        next_check = 0.0
        while self.days:
            time.sleep(FLUSH)
            self.flush()
            if time.monotonic() > next_check:
                next_check = time.monotonic() + EXPIRY_CHECK
                self.expire()

    def flush(self) -> None:
        records, self.waiting = self.waiting, deque()
        if not records:
            return
        index = _index_for(self.name, _today())
        # The client sends a request again if its reply is cut off. With ids, no record is then stored twice.
        action = b'{"index":{"_id":"%b-%%d"}}\n%%b\n' % uuid.uuid4().hex.encode()
        lines = b"".join([action % (at, msgspec.json.encode(record)) for at, record in enumerate(list(records))])
        try:
            # Left to make the index itself, the cluster would make a visible one.
            if not self.client.indices.exists(index=index):
                self.client.indices.create(index=index, body=INDEX_BODY, ignore=400)
            self.client.bulk(index=index, body=lines, filter_path="errors")
            self.is_failing = False
        except OpenSearchException as error:
            self.counters.add("dropped_records", "cluster", amount=len(records))
            if not self.is_failing:
                log.warning("query log not written", extra={"cause": type(error).__name__})
            self.is_failing = True

    def expire(self) -> None:
        oldest = _index_for(self.name, _today() - timedelta(days=self.days - 1))
        try:
            for index in self.client.indices.get_settings(index=_index_for(self.name, "*"), expand_wildcards="all"):
                if index < oldest:
                    self.client.indices.delete(index=index, ignore=404)
        except OpenSearchException as error:
            log.warning("query log not expired", extra={"cause": type(error).__name__})


def read_records(client: OpenSearch, since: datetime, index: str | None = None) -> Iterator[Record]:
    filters = [{"term": {"format": FORMAT}}, {"range": {"at": {"gte": int(since.timestamp() * 1000)}}}]
    query = {"bool": {"filter": [*filters, {"term": {"index": index}}] if index else filters}}
    if logs := log_indexes(client):
        for hit in helpers.scan(client, {"query": query}, index=logs, size=5000):
            yield msgspec.convert(hit["_source"], Record)


def log_indexes(client: OpenSearch, name: str = "log") -> list[str]:
    """The indexes of a log, made ready to be read."""
    pattern = _index_for(name, "*")
    logs = list(client.indices.get_settings(index=pattern, expand_wildcards="all"))
    if logs:
        client.indices.refresh(index=pattern, expand_wildcards="all")
    return logs


def _today() -> date:
    return datetime.now(UTC).date()


def _index_for(name: str, day: date | str) -> str:
    return f"{state_index()}-{name}-{day}"
