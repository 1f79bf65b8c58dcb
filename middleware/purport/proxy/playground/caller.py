"""Whose credentials the playground uses: purport's own only for the holder of the admin token."""

from dataclasses import replace
from functools import lru_cache

from opensearchpy import OpenSearch
from werkzeug import Request

from purport.engine.client import Cluster, client_for
from purport.engine.state import StateStore
from purport.library import Catalogues
from purport.proxy.config import Config
from purport.proxy.guards.access import CLOSED, admit_operator, bears
from purport.proxy.playground.shop import Shop
from purport.proxy.wire.messages import Refusal

LOGINS_KEPT = 8


class Callers:
    def __init__(self, config: Config, catalogues: Catalogues) -> None:
        self._config, self._catalogues = config, catalogues
        self._cluster = Cluster.at(config.upstream)
        self._client_as = lru_cache(LOGINS_KEPT)(self._connect)

    def client(self, request: Request) -> OpenSearch:
        token = self._config.admin_token
        admit_operator(request, token)
        if self._cluster.aws_region and self._config.caller_token and not token:
            raise Refusal(403, CLOSED, "purport signs requests with its own AWS role. Set PURPORT_ADMIN_TOKEN.")
        login = None if bears(request, token) else request.headers.get("authorization")
        return self._client_as(login or (self._cluster.authorization if token else None))

    def shop(self, request: Request, index: str) -> Shop:
        client = self.client(request)
        names, rewriter = index_names(client), self._catalogues.rewriter(index)
        if rewriter is None or rewriter.profile.name not in names:
            reason = f"purport does not know the index {index!r}. Run `purport attach {index}` first."
            raise Refusal(404, "purport_not_attached", reason)
        return Shop(client, index, rewriter)

    def _connect(self, authorization: str | None) -> OpenSearch:
        return client_for(replace(self._cluster, authorization=authorization), self._config.timeout)


def index_names(client: OpenSearch) -> list[str]:
    """A rewritten request shows words from the profile, so only a caller who may read the profile gets one."""
    return sorted(name for kind, name in StateStore(client).revisions() if kind == "profile")
