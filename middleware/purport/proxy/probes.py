"""Runs the core's probes for one request, within that request's time."""

import time

from purport.model.json import Json
from purport.proxy.envelopes import Search, probe_request
from purport.proxy.messages import Refusal, Reply, Request, Send
from purport.request.dsl import listed, mapping

STOPPING = frozenset({401, 429, 502, 503, 504})  # no further probe would fare better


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
            reply = self.send(probe_request(self.request, search, body, left))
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


def _as_the_cluster_said(reply: Reply) -> Refusal:
    error = mapping(mapping(reply.json()).get("error")) if reply.is_json else {}
    cause = mapping(next(iter(listed(error.get("root_cause"))), None))
    reason = cause.get("reason") or f"The cluster answered with {reply.status}."
    return Refusal(reply.status, cause.get("type", "purport_probe_failed"), reason)
