"""A rewriter for one index that follows its profile, its rules and the pause switch."""

import time
from contextlib import suppress
from functools import partial

from opensearchpy import OpenSearch, OpenSearchException

from purport.engine.client import connect
from purport.examples.map import draw_map
from purport.library.catalogues import Catalogues
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Outcome
from purport.model.settings import Settings
from purport.model.stopwatch import BUDGET
from purport.request.options import take_options
from purport.request.search_objects import like, to_body
from purport.rewrite import Request, Rewriter


class LiveRewriter:
    """Until the index is attached and the cluster answers, requests come back as they were."""

    def __init__(self, cluster: OpenSearch | str, index: str, settings: Settings | None = None) -> None:
        self._client = connect(cluster) if isinstance(cluster, str) else cluster
        self._index = index
        self._catalogues = Catalogues(self._client, settings)
        with suppress(OpenSearchException):
            self._catalogues.refresh()

    def rewrite(self, request: Request) -> Request:
        """A dict or a `Search` like the one given, which is left as it is."""
        body, options = take_options(to_body(request))
        rewritten: Request = like(request, self._decide(body, options).body or body)
        return rewritten

    def decide(self, request: object) -> Outcome:
        """The rewritten body with its interpretation and its fallback, or the cause for leaving it alone."""
        return self._decide(*take_options(to_body(request)))

    def map(self, request: object, by: str | None = None) -> Json:
        """The request's best hits on a plane, in labelled groups."""
        body, options = take_options(to_body(request))
        rewriter = self._attached()
        decide = partial(rewriter.decide, probe=self._probe, options=options)
        return draw_map(body, rewriter.profile, options, by, decide, self._probe)

    def close(self) -> None:
        self._catalogues.stop()

    def _decide(self, body: Json, options: Options) -> Outcome:
        self._catalogues.start()
        rewriter = self._attached() if options.like else self._catalogues.rewriter(self._index)
        if rewriter is None or self._catalogues.paused or not options.rewrite:
            return Outcome(cause="not attached" if rewriter is None else "paused" if options.rewrite else "opted out")
        if options.like:
            return rewriter.decide(body, self._probe, options)
        deadline = time.perf_counter() + BUDGET
        return rewriter.decide(body, partial(self._probe, deadline=deadline), options, deadline)

    def _attached(self) -> Rewriter:
        self._catalogues.start()
        if rewriter := self._catalogues.rewriter(self._index):
            return rewriter
        raise PurportError(f"{self._index!r} is not attached, or its cluster is down. Run `purport attach` on it.")

    def _probe(self, body: Json, deadline: float | None = None) -> Json:
        left = deadline and max(deadline - time.perf_counter(), 0.001)
        reply: Json = self._client.search(index=self._index, body=body, request_timeout=left)
        return reply
