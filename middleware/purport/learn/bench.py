"""Tries a model on the real cluster, through the site's own request."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

from opensearchpy import OpenSearch

from purport.evaluate.replay import probe_of
from purport.evaluate.request import SiteRequest
from purport.index.bulk import batched
from purport.index.documents import scan
from purport.index.enrich import embedded_text
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.learned import Learned
from purport.model.options import Options
from purport.model.profile import Profile
from purport.model.roles import Role
from purport.model.rules import Rules
from purport.model.settings import Settings
from purport.request.options import take_options
from purport.rewrite import Encode, Rewriter

BATCH = 50
Scores = dict[str, float]  # by product id, best first


@dataclass(frozen=True, slots=True)
class Bench:
    client: OpenSearch
    profile: Profile
    request: SiteRequest
    settings: Settings
    rules: Rules
    encode: Encode | None

    def rewriter(self, learned: Learned | None = None) -> Rewriter:
        return Rewriter(self.profile, self.settings, self.encode, self.rules, learned=learned)

    def product_texts(self) -> dict[str, str]:
        """What each product is, in the words that its vector is made from."""
        profile, roles = self.profile, self.profile.roles
        naming = (Role.TITLE if roles.of(Role.TITLE) else Role.DESCRIPTION, Role.BRAND, Role.CATEGORY)
        documents = scan(
            self.client, profile.name, profile.schema, {path for role in naming for path in roles.of(role)}
        )
        return {document.id: embedded_text(document.source, roles) for document in documents}

    def queries(self, texts: Sequence[str], learned: Learned | None = None) -> list[Json]:
        rewriter, probe = self.rewriter(learned), probe_of(self.client, self.profile.name)
        bodies = (take_options(self.request(text))[0] for text in texts)
        return [
            (rewriter.decide(body, probe, Options(text)).body or body)["query"]
            for body, text in zip(bodies, texts, strict=True)
        ]

    def search(self, queries: Sequence[Json], size: int, among: Sequence[Sequence[str]] | None = None) -> list[Scores]:
        """`among` gives each query the only products that it may return."""
        bodies = [
            {"query": query if ids is None else {"bool": {"must": query, "filter": {"ids": {"values": ids}}}}}
            for query, ids in zip(queries, repeat(None) if among is None else among, strict=False)
        ]
        found = []
        for batch in batched(bodies, BATCH):
            options = {"size": size, "_source": False, "track_total_hits": False}
            lines = [line for body in batch for line in ({}, body | options)]
            # The cluster may be serving shoppers.
            reply = self.client.msearch(index=self.profile.name, body=lines, max_concurrent_searches=2)
            found += [self._scores(one) for one in reply["responses"]]
        return found

    def _scores(self, reply: Json) -> Scores:
        if "error" in reply:
            cause = (reply["error"].get("root_cause") or [reply["error"]])[0].get("reason")
            raise PurportError(
                f"The cluster refused a search of {self.profile.name!r}: {cause}. Nothing was published."
            )
        return {hit["_id"]: hit["_score"] for hit in reply["hits"]["hits"]}
