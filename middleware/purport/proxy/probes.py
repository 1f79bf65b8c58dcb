"""Runs the core's probes for one request, within that request's time."""

import time

from purport.model.json import Json
from purport.proxy.envelopes import Search, probe_request
from purport.proxy.messages import Refusal, Request, Send

STOPPING = frozenset({401, 429, 502, 503, 504})  # no further probe would fare better


class Probes:
    def __init__(self, request: Request, send: Send, deadline: float) -> None:
        self.request, self.send, self.deadline = request, send, deadline
        self.stopped_by = 0

    def ask(self, search: Search, body: Json) -> Json:
        left = self.deadline - time.perf_counter()
        if self.stopped_by or left <= 0:
            raise _failed(self.stopped_by or 504)
        try:
            reply = self.send(probe_request(self.request, search, body, left))
            if reply.status != 200:
                raise _failed(reply.status)
        except Refusal as refusal:
            self.stopped_by = refusal.status if refusal.status in STOPPING else 0
            raise
        answer: Json = reply.json()
        # A shard that is missing would pass for "nothing found", and the plan would be relaxed for no reason.
        if answer.get("timed_out") or answer.get("_shards", {}).get("failed"):
            raise _failed(503)
        return answer


def _failed(status: int) -> Refusal:
    return Refusal(status, "purport_probe_failed", f"A probe ended with {status}.")
