"""A search's way through the proxy: decide, send, flag, record."""

import logging
import time
from collections import defaultdict
from functools import partial

import msgspec
from msgspec.structs import replace

from purport.library import Catalogues
from purport.model.json import Json
from purport.model.outcome import Outcome
from purport.model.profile import Profile
from purport.proxy.config import Config
from purport.proxy.counters import Counters
from purport.proxy.envelopes import Envelope, Search, open_envelope, probe_request
from purport.proxy.hiding import readable
from purport.proxy.ladder import climb_down, may_have_moved
from purport.proxy.messages import Refusal, Reply, Request, Send, decode_exactly
from purport.proxy.query_log import QueryLog, Record
from purport.proxy.rollout import is_chosen
from purport.proxy.route import Route
from purport.proxy.shadow import Shadow
from purport.proxy.ubi_searches import UbiSearches
from purport.request.find import Found, find_text

PROBE_TIMEOUT = 1.0
FLAG = "x-purport"
RESULTS = ("passed", "rewritten", "fallback", "original")  # of the entries of an `_msearch`, the last here is flagged

log = logging.getLogger("purport")


class Searches:
    def __init__(
        self, config: Config, catalogues: Catalogues, counters: Counters, query_log: QueryLog, ubi: UbiSearches
    ) -> None:
        self.config, self.catalogues, self.counters, self.query_log = config, catalogues, counters, query_log
        self.shadow, self.ubi = Shadow(counters), ubi

    def __call__(self, request: Request, route: Route, send: Send) -> Reply:
        if self._is_plainly_foreign(request, route):
            self.counters.add("searches", "passed", "not attached")
            reply = send(request)
            envelope = open_envelope(request, route) if may_have_moved(reply) else None
            return climb_down(envelope, send, reply) if envelope else reply
        began = time.perf_counter()
        if (envelope := open_envelope(request, route)) is None:
            self.counters.add("searches", "passed", "unreadable")
            return send(request)
        self.ubi.take(envelope)
        chosen = [search for search in envelope.searches if self._prepare(search, request, route)]
        if self.config.shadow:
            return self._in_shadow(envelope, chosen, send)
        self._decide(chosen, request, send)
        added = time.perf_counter() - began
        if any(search.sent or search.options.wants_reply for search in envelope.searches):
            readable(request)
        reply = climb_down(envelope, send)
        self._record(envelope, added)
        return _annotated(self.ubi.answer(reply, envelope), envelope)

    def _is_plainly_foreign(self, request: Request, route: Route) -> bool:
        """Whether the search is on an index that purport does not know, so that its body need not be parsed."""
        if not route.target or route.endpoint == "_msearch" or self.catalogues.profile(route.target):
            return False
        return (
            isinstance(request.body, bytes)
            and not (request.compressed or b"purport" in request.body or "purport" in request.query)
            and b'"ubi"' not in request.body
            and not self.catalogues.touches_managed(route.target)
        )

    def _prepare(self, search: Search, request: Request, route: Route) -> bool:
        """Whether the search is to be rewritten. If not, it is left with the cause and, for the log, its text."""
        profile = self.catalogues.profile(search.index) if search.index else None
        if profile is None:
            search.cause = "not attached"
            return False
        if profile.managed and route.endpoint != "_count" and "stored_fields" not in request.query:
            search.hide_facts()
        if not search.options.rewrite:
            search.cause = "opted out"
        elif self.catalogues.paused:
            search.cause = "paused"
        elif self.config.rollout < 100:
            text = _typed_text(search, profile)
            shopper = request.headers.get((self.config.rollout_header or "").lower())
            if text and not is_chosen(shopper, text, self.config.rollout):
                search.outcome, search.cause = Outcome(text=text), "held out"
        return not search.cause

    def _decide(self, searches: list[Search], request: Request, send: Send) -> None:
        alike: defaultdict[object, list[Search]] = defaultdict(list)
        for search in searches:
            asked = replace(search.options, interpretation=False)
            alike[search.index, repr((asked, search.scoping, search.body.get("pit")))].append(search)
        for group in alike.values():
            first = group[0]
            if (rewriter := self.catalogues.rewriter(first.index)) is None:
                continue
            probe = partial(_probe, request, first, send)
            options = replace(first.options, interpretation=any(search.options.interpretation for search in group))
            outcomes = rewriter.decide_all([search.meaning for search in group], probe, options)
            for search, outcome in zip(group, outcomes, strict=True):
                search.outcome, search.sent, search.cause = outcome, outcome.body, outcome.cause or ""
                search.result = _result(outcome)

    def _record(self, envelope: Envelope, added: float) -> None:
        self.counters.add("added_seconds", amount=added)
        for search in envelope.searches:
            self.counters.add("searches", search.result, search.cause)
            if search.outcome.text and search.answer.total == 0:
                self.counters.add("empty_searches", search.result)
            if search.result in ("fallback", "original"):
                details = {"index": search.index, "result": search.result, "cause": search.cause}
                log.warning("search not rewritten in full", extra=details | _request_id(envelope.request))
            elif search.result == "rewritten":
                for reading in search.outcome.interpretation.get("readings", ()):
                    self.counters.add("readings", reading["kind"])
            if search.cause != "not attached" and not search.answer.is_denial:
                self.query_log.add(Record.of(search, added))

    def _in_shadow(self, envelope: Envelope, chosen: list[Search], send: Send) -> Reply:
        with self.shadow.serving():
            reply = self.ubi.answer(climb_down(envelope, send), envelope)
        for search in envelope.searches:
            self.counters.add("searches", "passed", search.cause or "shadow")
            self.shadow.notice(search.answer)
        if sample := [search for search in chosen if search.answer.status == 200]:
            self.shadow.offer(partial(self._try_out, envelope, sample, send))
        return reply

    def _try_out(self, envelope: Envelope, searches: list[Search], send: Send) -> None:
        before = [search.answer for search in searches]
        envelope.searches, envelope.request = searches, readable(envelope.request.with_params(scroll=None))
        began = time.perf_counter()
        self._decide(searches, envelope.request, send)
        added = time.perf_counter() - began
        if any(search.sent for search in searches):
            climb_down(envelope, send)
        for search, answer in zip(searches, before, strict=True):
            self.shadow.notice(search.answer)
            self.query_log.add(Record.of(search, added, before=answer))


def _typed_text(search: Search, profile: Profile) -> str | None:
    try:
        found = find_text(search.meaning, profile, search.options.text)
    except Exception:
        return None  # the rewriter will meet the same failure, and flag it
    return found.text if isinstance(found, Found) else None


def _result(outcome: Outcome) -> str:
    if outcome.body is not None:
        return "fallback" if outcome.cause else "rewritten"
    return "original" if outcome.cause == "error" else "passed"


def _probe(request: Request, search: Search, send: Send, body: Json) -> Json:
    reply = send(probe_request(request, search, body, PROBE_TIMEOUT))
    if reply.status != 200:
        raise Refusal(reply.status, "purport_probe_failed", f"The cluster answered a probe with {reply.status}.")
    answer: Json = reply.json()
    return answer


def _annotated(reply: Reply, envelope: Envelope) -> Reply:
    """A search that was simply passed through gets nothing added, unless the site asked."""
    searches = envelope.searches
    # Only a caller whom the cluster has answered may learn what the catalogue made of a text.
    asking = [search for search in searches if search.options.wants_reply and search.answer.status == 200]
    if asking and reply.is_json:
        for search in asking:
            search.content = _with_interpretation(search)
        reply = envelope.join(reply)
    worst = max(searches, key=lambda search: RESULTS.index(search.result))
    if (asking or worst.result != "passed") and not all(search.answer.is_denial for search in searches):
        reply.headers.append((FLAG, f"{worst.result}; cause={worst.cause}" if worst.cause else worst.result))
    return reply


def _with_interpretation(search: Search) -> bytes:
    if not search.content:
        return b""
    answer = decode_exactly(search.content)
    told = {"result": search.result, "cause": search.cause or None}
    if search.result != "original":
        told |= search.outcome.interpretation
    return msgspec.json.encode(answer | {"ext": {**answer.get("ext", {}), "purport": told}})


def _request_id(request: Request) -> dict[str, str]:
    return {"request_id": request.headers.get("x-opaque-id") or request.headers.get("x-request-id", "")}
