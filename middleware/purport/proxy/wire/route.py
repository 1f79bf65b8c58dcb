"""What a request's path asks for."""

from dataclasses import dataclass

from purport.proxy.wire.messages import Request

SEARCHES = frozenset({"_search", "_count", "_msearch"})
WRITES = frozenset({"_doc", "_create", "_update", "_bulk", "_update_by_query", "_delete_by_query"})
# Reads that clients send as POST, because they have a body.
POSTED_READS = SEARCHES | {"_mget", "_explain", "_termvectors", "_mtermvectors", "_field_caps", "_analyze", "_validate"}
TABLES = frozenset({"_plugins", "_opendistro", "_sql", "_query"})  # where SQL, PPL and ES|QL answer
RETURN_DOCUMENTS = (
    TABLES
    | {"_search", "_msearch", "_doc", "_source", "_mget", "_explain", "_update", "_bulk", "_termvectors"}
    | {"_mtermvectors", "_async_search", "_knn_search"}
)


@dataclass(slots=True)
class Route:
    target: str  # the index expression, or "" for none
    endpoint: str  # such as `_search`, or "" for none
    rest: list[str]  # what follows it, such as `scroll` or a document's id
    method: str

    @classmethod
    def of(cls, request: Request) -> "Route":
        parts = request.segments
        if parts and (parts[0][0] != "_" or parts[0] == "_all" or "," in parts[0]):
            target = parts.pop(0)
            if len(parts) > 1 and parts[0][0] != "_":  # Elasticsearch 7 still takes a mapping type here
                parts.pop(0)
        else:
            target = request.params.get("index", "") if request.query else ""
        return cls(target, parts[0] if parts else "", parts[1:], request.method)

    @property
    def is_search(self) -> bool:
        return self.endpoint in SEARCHES and not self.rest and self.method in ("GET", "POST")

    @property
    def is_write(self) -> bool:
        return self.deletes_index or (self.endpoint in WRITES and self.method in ("POST", "PUT", "DELETE"))

    @property
    def deletes_index(self) -> bool:
        return self.method == "DELETE" and bool(self.target) and not self.endpoint

    @property
    def is_repeatable(self) -> bool:
        """A scroll is not: each request moves it on."""
        if self.endpoint == "_search" and self.rest not in ([], ["template"]):
            return False
        return self.method in ("GET", "HEAD", "OPTIONS") or (self.method == "POST" and self.endpoint in POSTED_READS)
