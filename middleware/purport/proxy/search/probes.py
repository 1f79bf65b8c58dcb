"""Runs the core's probes for one request, within that request's time."""

import time
from urllib.parse import quote, urlencode

import msgspec

from purport.model.json import Json
from purport.model.outcome import READS_HITS
from purport.proxy.guards.hiding import SOURCE_PARAMS
from purport.proxy.search.envelopes import Search
from purport.proxy.wire.messages import Refusal, Reply, Request, Send
from purport.request.dsl import listed, mapping

STOPPING = frozenset({401, 429, 502, 503, 504})  # no further probe would fare better
# These choose what of its hits a search is shown, and outrank its body.
SHOWING = (*SOURCE_PARAMS, "_source_include", "_source_exclude", "stored_fields", "filter_path", "terminate_after")


class Probes:
    def __init__(self, request: Request, send: Send, seconds: float) -> None:
        self.request, self.send, self.deadline = request, send, time.perf_counter() + seconds
        self.stopped_by: tuple[int, str, str] | None = None

    def ask(self, search: Search, body: Json) -> Json:
        if self.stopped_by:
            raise Refusal(*self.stopped_by)
        if (left := self.deadline - time.perf_counter()) <= 0:
            raise Refusal(504, "purport_upstream_timeout", "The request ran out of time before this search.")
        try:
            reply = self.send(_request_for(self.request, search, body, left))
            if reply.status != 200:
                raise _as_the_cluster_said(reply)
        except Refusal as refusal:
            self.stopped_by = (refusal.status, refusal.kind, str(refusal)) if refusal.status in STOPPING else None
            raise
        answer: Json = reply.json()
        # A shard that is missing would pass for "nothing found", and the plan would be relaxed for no reason.
        if answer.get("timed_out") or answer.get("_shards", {}).get("failed"):
            raise Refusal(502, "purport_partial_answer", "Some of the cluster's shards failed or ran out of time.")
        return answer


def _request_for(request: Request, search: Search, body: Json, timeout: float) -> Request:
    """A probe sees what the search would, and no more: the same credentials, indexes, routing and point in time."""
    headers = {name: value for name, value in request.headers.items() if not name.startswith(("accept", "content-"))}
    path = f"/{quote(search.index, safe='*,:')}/_search"
    if "pit" in search.body:
        path, body = "/_search", {**body, "pit": search.body["pit"]}
    headers["content-type"] = "application/json"
    content = msgspec.json.encode(body)
    params = search.scoping
    if body.get("stats") == [READS_HITS]:
        params = params | {name: value for name, value in request.params.items() if name in SHOWING}
        if "stored_fields" in params:
            params.setdefault("_source", "false")  # which the probe's own body would turn on again
    query = urlencode(params) if params else ""
    return Request("POST", path, query, headers, content, timeout=timeout, repeatable=True, caller=request.caller)


def _as_the_cluster_said(reply: Reply) -> Refusal:
    error = mapping(mapping(reply.json()).get("error")) if reply.is_json else {}
    cause = mapping(next(iter(listed(error.get("root_cause"))), None))
    reason = cause.get("reason") or f"The cluster answered with {reply.status}."
    return Refusal(reply.status, cause.get("type", "purport_probe_failed"), reason)
