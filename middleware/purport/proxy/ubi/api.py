"""Takes User Behavior Insights queries and events that a site's server or its shoppers' browsers post."""

import time
import zlib
from collections import Counter, defaultdict
from typing import Any

import msgspec
from flask import Flask, Response, request

from purport.engine.client import Cluster
from purport.ingest.feedback.ubi import ORIGIN
from purport.ingest.feedback.values import ANONYMOUS
from purport.proxy.config import Config
from purport.proxy.guards.access import admit_to_role, is_from_a_browser, names_a_gateway
from purport.proxy.monitoring.query_log import QueryLog
from purport.proxy.ubi.records import Stored, to_store
from purport.proxy.wire.environ import read_request
from purport.proxy.wire.messages import Refusal, Reply, Request

PATHS = ("ubi", "ubi_events", "ubi_queries")  # UBI's JavaScript collector adds the last two to its base URL
MAX_BODY = 1024 * 1024
MAX_RECORDS = 1000
RECORDS_A_MINUTE = 3000  # from one address
CLIENTS_A_DAY = 20  # from one address
MOST_ADDRESSES = 100_000
ORIGINS = 2**16  # so few that an address cannot be told from its mark
_FAULTS_LISTED = 10


def add_ubi_routes(app: Flask, prefix: str, config: Config, log: QueryLog) -> None:
    collector = Collector(log)
    is_signed = Cluster.at(config.upstream).aws_region is not None

    def collect() -> Response:
        try:
            if request.method == "OPTIONS":
                return Response(status=204, headers=_cross_origin())
            if is_signed:
                admit_to_role(request, config.caller_token)
            reply = collector.collect(read_request(request.environ, MAX_BODY), _shoppers_address())
        except Refusal as refusal:
            log.counters.add("refusals", refusal.kind)
            reply = refusal.reply()
        return Response(reply.body, reply.status, [*reply.headers, *_cross_origin().items()])

    for path in PATHS:
        app.add_url_rule(prefix + path, view_func=collect, methods=["POST", "OPTIONS"])


def _shoppers_address() -> str | None:
    """None for a post from the site's own servers. The last in a list is the one that the site's own gateway saw."""
    if not (is_from_a_browser(request) or names_a_gateway(request)):
        return None
    return request.headers.get("x-forwarded-for", request.remote_addr or "").replace(",", " ").rpartition(" ")[2]


def _cross_origin() -> dict[str, str]:
    """Any page may post, as it could with a form. `sendBeacon` insists on credentials, though none are read."""
    if not request.origin:
        return {}
    return {
        "access-control-allow-origin": request.origin,
        "access-control-allow-credentials": "true",
        "access-control-allow-headers": "content-type, content-encoding",
        "access-control-max-age": "86400",
        "vary": "origin",
    }


class Collector:
    def __init__(self, log: QueryLog) -> None:
        self.log = log
        self._minute = self._day = 0
        self._posted: Counter[int] = Counter()
        self._clients: defaultdict[int, set[int]] = defaultdict(set)

    def collect(self, request: Request, address: str | None) -> Reply:
        if not self.log.days:
            raise Refusal(404, "purport_ubi_off", "This proxy keeps no UBI records. Start it with --ubi-days 90.")
        records, faults = _checked(_parsed(request.content()))
        if faults and not records:
            raise Refusal(400, "purport_bad_ubi", f"Record {faults[0]['record']}: {faults[0]['reason']}.")
        if address is not None:
            self._limit(zlib.crc32(address.encode()), records)
        if len(records) > self.log.room:
            raise _too_many("The log is full.")
        for record in records:
            self.log.add(record)
        return Reply.of_json(202, {"accepted": len(records), "refused": len(faults), "faults": faults[:_FAULTS_LISTED]})

    def _limit(self, address: int, records: list[Stored]) -> None:
        """A browser names its own client, so one that keeps changing the name is no longer believed."""
        minute = int(time.time() // 60)
        if minute != self._minute or len(self._posted) > MOST_ADDRESSES:
            self._minute, self._posted = minute, Counter()
        if minute // 1440 != self._day or len(self._clients) > MOST_ADDRESSES:
            self._day, self._clients = minute // 1440, defaultdict(set)
        if self._posted[address] + len(records) > RECORDS_A_MINUTE:
            raise _too_many(f"One address may post {RECORDS_A_MINUTE:,} records a minute.")
        self._posted[address] += len(records)
        known = self._clients[address]
        for ubi in (record.ubi for record in records):
            ubi[ORIGIN] = f"{self._day}-{address % ORIGINS}"
            client = hash(ubi.get("client_id") or ubi.get("user_id") or ubi.get("session_id") or ubi.get("query_id"))
            if len(known) < CLIENTS_A_DAY:
                known.add(client)
            elif client not in known:
                ubi.update(client_id=ANONYMOUS, user_id=None, session_id=None)


def _parsed(content: bytes) -> list[Any]:
    """An object, a list or JSON Lines, whatever the content type: `sendBeacon` calls a string `text/plain`."""
    try:
        values = msgspec.json.Decoder().decode_lines(content)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, "purport_bad_ubi", f"The body is not JSON or JSON Lines: {error}") from None
    records = [item for value in values for item in (value if isinstance(value, list) else [value])]
    if len(records) > MAX_RECORDS:
        raise Refusal(413, "purport_body_too_large", f"Post at most {MAX_RECORDS:,} records at a time.")
    return records


def _checked(posted: list[Any]) -> tuple[list[Stored], list[dict[str, Any]]]:
    records, faults = [], []
    for number, item in enumerate(posted, 1):
        try:
            records.append(to_store(item))
        except ValueError as error:
            faults.append({"record": number, "reason": str(error)})
    return records, faults


def _too_many(cause: str) -> Refusal:
    return Refusal(429, "purport_too_many_records", f"{cause} Nothing of this request was kept. Send it again later.")
