"""The little that purport needs to know of the cluster's answer to one search."""

import re

import msgspec

# The cluster was busy, slow or short of a shard: the query is not at fault, and sending another would add to the load.
NOT_THE_QUERY = re.compile(
    rb'"type" ?: ?"[a-z_]*(?:timeout|rejected_execution|circuit_breaking|cancelled|no_shard|node_)'
)
# What a search meets for a moment while an upgrade puts an alias in the place of an index.
MOVED = re.compile(
    rb'"type" ?: ?"(?:index_not_found|no_shard_available|search_context_missing|illegal_index_shard)|all shards failed'
)
REFUSING = frozenset({400, 403, 413, 500})


class Hit(msgspec.Struct):
    id: str = msgspec.field(default="", name="_id")


class Total(msgspec.Struct):
    value: int = 0


class Hits(msgspec.Struct):
    total: Total | int | None = None
    hits: list[Hit] = []


class Shards(msgspec.Struct):
    failures: msgspec.Raw = msgspec.Raw()


class Answer(msgspec.Struct):
    status: int = 200
    took: int = 0
    timed_out: bool = False
    error: msgspec.Raw = msgspec.Raw()
    shards: Shards = msgspec.field(default_factory=Shards, name="_shards")
    hits: Hits | None = None
    count: int | None = None

    @classmethod
    def read(cls, status: int, content: bytes | msgspec.Raw) -> "Answer":
        try:
            answer = _decode(content)
        except (msgspec.DecodeError, ValueError):
            return cls(status)
        if status != 200:
            answer.status = status
        return answer

    @property
    def trouble(self) -> bytes:
        return bytes(self.error or self.shards.failures)

    @property
    def is_refusal(self) -> bool:
        """Whether the cluster, or some of its shards, would not run the query."""
        failed = self.status in REFUSING or (self.status == 200 and bool(self.shards.failures))
        return failed and not NOT_THE_QUERY.search(self.trouble)

    @property
    def is_denial(self) -> bool:
        return self.status in (401, 403)

    @property
    def has_moved(self) -> bool:
        return self.status in (200, 404, 503) and bool(self.trouble) and MOVED.search(self.trouble) is not None

    @property
    def total(self) -> int | None:
        if self.hits is None:
            return self.count
        total = self.hits.total
        return total.value if isinstance(total, Total) else len(self.hits.hits) if total is None else total

    @property
    def ids(self) -> list[str]:
        return [hit.id for hit in self.hits.hits[:10]] if self.hits else []


_decode = msgspec.json.Decoder(Answer).decode
