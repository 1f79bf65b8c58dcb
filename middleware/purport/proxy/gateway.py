"""Everything that purport does to a request on its way to the cluster, whatever carries it there."""

import logging
import os
import threading
from contextlib import suppress

from opensearchpy import OpenSearchException

from purport.engine.client import connect
from purport.engine.state import state_index
from purport.library import Catalogues
from purport.proxy.config import Config
from purport.proxy.guards.access import is_secret
from purport.proxy.guards.guard import Guard
from purport.proxy.guards.hiding import exclude_in_url, readable
from purport.proxy.guards.scrubbing import scrub
from purport.proxy.monitoring.counters import Counters
from purport.proxy.monitoring.logs import serving
from purport.proxy.monitoring.query_log import QueryLog
from purport.proxy.search.searches import Searches
from purport.proxy.ubi.searches import UbiSearches
from purport.proxy.ubi.store import BATCH, LOG_NAME
from purport.proxy.wire.messages import Refusal, Reply, Request, Send, too_deep
from purport.proxy.wire.route import RETURN_DOCUMENTS, Route

OWN_TIMEOUT = 10  # for purport's own small requests, so that a cluster that hangs cannot hold up a start

log = logging.getLogger("purport")


class Gateway:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.client = connect(config.upstream, OWN_TIMEOUT)
        self.catalogues = Catalogues(self.client, config.settings)
        self.counters = Counters()
        self.query_log = QueryLog(self.client, config.log_days, self.counters)
        self.ubi_log = QueryLog(self.client, config.ubi_days, self.counters, LOG_NAME, BATCH)
        self.ubi = UbiSearches(self.client, self.catalogues, self.ubi_log)
        self.searches = Searches(config, self.catalogues, self.counters, self.query_log, self.ubi)
        self.guard = Guard(state_index())
        self._started_in = 0
        self._starting = threading.Lock()
        with suppress(OpenSearchException):  # the cluster may come up later
            self.catalogues.refresh()
            self.ubi.look_for_plugin()
        self.client.close()  # it reconnects when needed, and forked workers must not share a socket

    def start(self) -> None:
        """Start this process's background work. Threads do not survive a fork, so each worker calls it."""
        if self._started_in == os.getpid():
            return
        with self._starting:
            if self._started_in != os.getpid():
                self._started_in = os.getpid()
                self.catalogues.start()
                for work in (self.query_log.run, self.ubi_log.run, self.ubi.run, self.searches.shadow.run):
                    threading.Thread(target=work, daemon=True).start()

    def flush(self) -> None:
        self.query_log.flush()
        self.ubi_log.flush()

    def handle(self, request: Request, route: Route, send: Send) -> Reply:
        """May raise `Refusal`."""
        serving(request.headers)
        if request.token:
            request.is_admins = is_secret(request.token, self.config.admin_token)
        try:
            return self._handle(request, route, send)
        except RecursionError:
            raise too_deep() from None
        except Refusal as refusal:
            if refusal.status >= 500:
                log.error("request failed", extra={"type": refusal.kind, "cause": str(refusal)})
            raise

    def _handle(self, request: Request, route: Route, send: Send) -> Reply:
        request = self.guard.admit(request, route)
        request.repeatable = route.is_repeatable
        shows_documents = route.endpoint in RETURN_DOCUMENTS
        # The entries of these can name indexes other than the path's.
        target = "*" if not route.target or route.endpoint in ("_msearch", "_mget", "_bulk") else route.target
        managed = shows_documents and self.catalogues.touches_managed(target)
        if managed:
            request = readable(request)
            if route.target and (profile := self.catalogues.profile(route.target)) and profile.managed:
                request = exclude_in_url(request, route)
        if route.is_search:
            request.timeout = self.config.timeout
            reply = self.searches(request, route, send)
        else:
            reply = send(request)
        return scrub(reply, route, managed) if shows_documents else reply
