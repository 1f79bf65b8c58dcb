"""One index, as one caller may search it."""

from collections.abc import Sequence
from dataclasses import dataclass

from opensearchpy import OpenSearch

from purport.model.json import Json
from purport.model.profile import FACTS, Profile
from purport.request.dsl import without
from purport.rewrite import Rewriter

WHOLE_PRODUCT = {"excludes": [FACTS]}
# The playground shows the first page of whole products, whatever a site's request asked for.
_PAGING = ("from", "search_after", "pit", "stored_fields")


@dataclass(frozen=True, slots=True)
class Shop:
    client: OpenSearch
    index: str
    rewriter: Rewriter

    @property
    def profile(self) -> Profile:
        return self.rewriter.profile

    def search(self, body: Json) -> Json:
        reply: Json = self.client.search(index=self.index, body=body)
        return reply

    def first_page(self, body: Json, size: int, source: Json | bool = WHOLE_PRODUCT) -> Json:
        return self.search({**without(body, *_PAGING), "size": size, "_source": source})

    def products(self, ids: list[str]) -> list[Json]:
        hits: list[Json] = self.first_page({"query": {"ids": {"values": ids}}}, len(ids))["hits"]["hits"]
        return hits

    def scores(self, ids: Sequence[str], clauses: Sequence[Json]) -> list[dict[str, float] | None]:
        """For each clause, its score for those of the products that it matches. None where the cluster refused it."""
        if not (ids and clauses):
            return [{} for _ in clauses]
        among = {"ids": {"values": list(ids)}}
        bodies = [{"query": {"bool": {"must": clause, "filter": among}}, "_source": False} for clause in clauses]
        lines = [line for body in bodies for line in ({}, {**body, "size": len(ids)})]
        return [
            {hit["_id"]: hit["_score"] for hit in reply["hits"]["hits"]} if "hits" in reply else None
            for reply in self.client.msearch(index=self.index, body=lines)["responses"]
        ]
