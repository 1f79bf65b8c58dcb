"""A search's way through the proxy: decide, send, flag, record."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from purport.library import Catalogues
from purport.model.outcome import Outcome
from purport.model.profile import Profile
from purport.proxy.config import Config
from purport.proxy.guards.hiding import readable
from purport.proxy.monitoring.counters import Counters
from purport.proxy.monitoring.logs import request_ids
from purport.proxy.monitoring.query_log import QueryLog, Record
from purport.proxy.search.annotation import annotated, flag, settle_result
from purport.proxy.search.envelopes import Envelope, Search, holds_options, open_envelope
from purport.proxy.search.example_searches import decide_examples, not_attached, refuse, with_refusals
from purport.proxy.search.explanations import asks_for_them, without_quotes
from purport.proxy.search.ladder import climb_down, may_have_moved
from purport.proxy.search.probes import Probes
from purport.proxy.search.rollout import is_chosen
from purport.proxy.search.shadow import Shadow
from purport.proxy.ubi.searches import UbiSearches
from purport.proxy.wire.messages import Refusal, Reply, Request, Send
from purport.proxy.wire.route import Route
from purport.request.find import Found, find_text

# Besides readings, these parts of an interpretation are counted as kinds of rewrite.
_KINDS = {"synonyms": "synonym", "corrections": "correction", "relaxed": "relaxed"}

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
        try:
            envelope = open_envelope(request, route)
        except Refusal as refusal:
            # The cluster would refuse `ext.purport`, for a reason that says nothing of size.
            if refusal.status != 413 or holds_options(request):
                raise
            return self._pass_unread(request, route, send)
        if envelope is None:
            self.counters.add("searches", "passed", "unreadable")
            return send(request)
        self.ubi.take(envelope)
        chosen = [search for search in envelope.searches if self._prepare(search, request, route)]
        if self.config.shadow:
            return self._in_shadow(envelope, chosen, send)
        self._decide(chosen, request, send)
        decided = time.perf_counter()
        if any(search.sent or search.options.wants_reply for search in envelope.searches):
            readable(request).is_read_whole = True
        reply = with_refusals(climb_down(envelope, send), envelope)
        self.counters.time("cluster", time.perf_counter() - decided)
        self._record(envelope, decided - began)
        return annotated(self.ubi.answer(without_quotes(reply, envelope), envelope), envelope)

    def _pass_unread(self, request: Request, route: Route, send: Send) -> Reply:
        is_foreign = self.config.shadow or (route.target and not self.catalogues.profile(route.target))
        self.counters.add("searches", "passed" if is_foreign else "original", "too large")
        reply = send(request)
        if not is_foreign and reply.status == 200:
            flag(reply, "original", "too large")
        return reply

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
            if search.options.like and not self.config.shadow:
                refuse([search], not_attached(search.index, self.catalogues.ready))
            return False
        if profile.managed and route.endpoint != "_count" and "stored_fields" not in request.query:
            search.hide_facts()
        if not search.options.rewrite:
            search.cause = "opted out"
        elif self.catalogues.paused:
            search.cause = "paused"
        elif "scroll" in request.query and asks_for_them(search, request):
            search.cause = "explained scroll"  # nothing would tell that its later pages quote a rewrite
        elif self.config.rollout < 100 and not search.options.like:
            text = _typed_text(search, profile)
            shopper = request.headers.get((self.config.rollout_header or "").lower())
            if text and not is_chosen(shopper, text, self.config.rollout):
                search.outcome, search.cause = Outcome(text=text), "held out"
        return not search.cause

    def _decide(self, searches: list[Search], request: Request, send: Send) -> None:
        probes = Probes(request, send, self.config.budget)
        patient = None  # an answer depends on an example's probes, so together they may take as long as a search
        for group in _alike(searches):
            first, options = group[0], group[0].options
            if (rewriter := self.catalogues.rewriter(first.index)) is None:
                continue
            if any(search.options.interpretation for search in group):
                options = replace(options, interpretation=True)
            if options.like:
                patient = patient or Probes(request, send, request.timeout)
                decide_examples(group, rewriter, options, patient)
                continue
            bodies = [search.meaning for search in group]
            outcomes = rewriter.decide_all(bodies, partial(probes.ask, first), options, probes.deadline)
            for search, outcome in zip(group, outcomes, strict=True):
                search.outcome = outcome
                settle_result(search)

    def _record(self, envelope: Envelope, added: float) -> None:
        counters = self.counters
        counters.time("added", added)
        for search in envelope.searches:
            counters.add("searches", search.result, search.cause)
            for stage, seconds in search.outcome.stages.items():
                counters.time(stage, seconds)
            if search.outcome.text and search.answer.total == 0:
                counters.add("empty_searches", search.result)
            if search.result in ("fallback", "original"):
                details = {"index": search.index, "result": search.result, "cause": search.cause}
                log.warning("search not rewritten in full", extra=details | request_ids())
            elif search.result == "rewritten":
                for kind in _kinds(search.outcome):
                    counters.add("rewrites", kind)
            if self.query_log.days and search.cause != "not attached" and not search.answer.is_denial:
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
        envelope.request.caller = None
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


def _alike(searches: list[Search]) -> Iterable[list[Search]]:
    """Groups of searches that can share a plan and its probes."""
    if len(searches) == 1:
        return [searches]
    groups: defaultdict[object, list[Search]] = defaultdict(list)
    for search in searches:
        asked = replace(search.options, interpretation=False)
        groups[search.index, repr((asked, search.scoping, search.body.get("pit")))].append(search)
    return groups.values()


def _kinds(outcome: Outcome) -> set[str]:
    """From the interpretation, so that a count tells no more of hidden documents than a reply does."""
    told = outcome.interpretation
    readings = {reading["kind"] for reading in told.get("readings", ())}
    return readings.union(kind for part, kind in _KINDS.items() if told.get(part))
