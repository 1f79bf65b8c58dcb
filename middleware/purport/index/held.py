"""Facts that are costly to make, and are found again by a digest of what they were made from."""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec
from opensearchpy import OpenSearch

from purport.index.bulk import batched
from purport.model.json import Json
from purport.model.profile import FACTS


def digest(value: object) -> str:
    return blake2b(msgspec.json.encode(value), digest_size=10).hexdigest()


def held_facts(
    client: OpenSearch, holders: Sequence[str], field: str, keys: list[str], wanted: list[str]
) -> list[Json]:
    """The `wanted` facts of one document for each of the keys that `field` has, if it has the first of them."""
    found: list[Json] = []
    for some in batched(keys) if holders else ():
        body = {
            "size": len(some),
            "query": {"bool": {"filter": [{"terms": {field: some}}, {"exists": {"field": wanted[0]}}]}},
            "collapse": {"field": field},
            "_source": [field, *wanted],
            "track_total_hits": False,
        }
        hits = client.search(index=",".join(holders), body=body, ignore_unavailable=True)["hits"]["hits"]
        found += [hit["_source"][FACTS] for hit in hits if FACTS in hit["_source"]]
    return found
