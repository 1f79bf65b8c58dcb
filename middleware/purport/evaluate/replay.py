"""Sends each query as the site would, and again as the proxy would."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from opensearchpy import OpenSearch, TransportError

from purport.evaluate.request import SiteRequest
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Outcome, Probe
from purport.request.options import take_options
from purport.rewrite import Rewriter

_REFUSING = (400, 403, 413, 500)
_NEEDED = "_shards.failures,hits.hits._id"
_WARM_UP = 10  # searches, so that the times hold nothing that happens only once


class Run(NamedTuple):
    hits: list[str]  # each one's `_id`
    ms: float
    result: str  # as the proxy flags it: passed, rewritten, fallback or original; or refused
    cause: str = ""
    readings: Sequence[Json] = ()


@dataclass(frozen=True, slots=True)
class Replay:
    client: OpenSearch
    index: str
    rewriter: Rewriter
    request: SiteRequest
    k: int = 10

    def both(self, queries: Sequence[str], jobs: int = 1) -> Iterator[tuple[Run, Run]]:
        """Without and with purport. They take turns going first, since the second finds the caches warm."""

        def pair(turn: int, query: str) -> tuple[Run, Run]:
            if turn % 2:
                return self.before(query), self.after(query)
            after = self.after(query)
            return self.before(query), after

        # A request that the cluster always refuses stops here, with its reason.
        self.client.search(index=self.index, body=self._body("chair")[0])
        for turn, query in enumerate(queries[:_WARM_UP]):
            pair(turn, query)
        with ThreadPoolExecutor(jobs) as pool:
            yield from pool.map(pair, range(len(queries)), queries)

    def before(self, query: str) -> Run:
        body, _ = self._body(query)
        began = time.perf_counter()
        hits = self._hits(body)
        return Run(hits or [], (time.perf_counter() - began) * 1000, "refused" if hits is None else "passed")

    def after(self, query: str) -> Run:
        """Steps down as the proxy does: the rewrite, then the original with its limits, then the original."""
        body, text = self._body(query)
        began = time.perf_counter()
        outcome = self.rewriter.decide(body, probe_of(self.client, self.index), Options(text))
        hits, result, cause = None, "refused", outcome.cause or ""
        for step, sent in _steps(outcome, body):
            if (hits := self._hits(sent)) is not None:
                result = step
                break
            cause = "refused"
        ms = (time.perf_counter() - began) * 1000
        return Run(hits or [], ms, result, cause, outcome.interpretation.get("readings", ()))

    def _body(self, query: str) -> tuple[Json, str | None]:
        body, options = take_options(self.request(query))
        body = {name: value for name, value in body.items() if name != "from"}
        size = body.get("size", 10)
        body["size"] = max(size, self.k) if isinstance(size, int) else self.k
        if isinstance(ext := body.get("ext"), dict):  # a replay is no shopper's search
            body["ext"] = {name: value for name, value in ext.items() if name != "ubi"}
        return body, options.text

    def _hits(self, body: Json) -> list[str] | None:
        try:
            reply = self.client.search(index=self.index, body=body, filter_path=_NEEDED)
        except TransportError as error:
            if error.status_code in _REFUSING:
                return None
            raise
        if "_shards" in reply:
            return None
        return [hit["_id"] for hit in reply.get("hits", {}).get("hits", ())[: self.k]]


def probe_of(client: OpenSearch, index: str) -> Probe:
    return lambda body: client.search(index=index, body=body)


def _steps(outcome: Outcome, original: Json) -> Iterator[tuple[str, Json]]:
    if outcome.body is None:
        yield "original" if outcome.cause == "error" else "passed", original
        return
    yield "fallback" if outcome.cause else "rewritten", outcome.body
    if outcome.fallback is not None:
        yield "fallback", outcome.fallback
    yield "original", original
