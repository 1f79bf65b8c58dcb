"""Finds the products that judgments and clicks name."""

from collections import defaultdict
from collections.abc import Iterable

from opensearchpy import OpenSearch, helpers

from purport.catalogue.product import plain_text, values_at
from purport.index.bulk import batched
from purport.model.errors import PurportError
from purport.model.profile import Profile
from purport.model.roles import Role

_BATCH = 5000
_EXACT_TYPES = ("keyword", "long", "integer", "short")


def locate(
    client: OpenSearch, index: str, profile: Profile, ids: Iterable[str], id_field: str | None = None
) -> dict[str, list[str]]:
    """For each id that the index has, the `_id` of the documents that go by it."""
    found: dict[str, list[str]] = defaultdict(list)
    wanted = set(filter(None, ids))
    if id_field in (None, "_id"):
        for batch in batched(wanted, _BATCH):
            body = {"query": {"ids": {"values": batch}}, "_source": False, "size": len(batch)}
            found |= {hit["_id"]: [hit["_id"]] for hit in client.search(index=index, body=body)["hits"]["hits"]}
        return found
    fields = (field for field in profile.schema.values() if id_field in (field.name, field.source))
    if not (field := next((field for field in fields if field.type in _EXACT_TYPES and not field.nested_path), None)):
        raise PurportError(f"--id-field: {index} has no keyword or integer field named {id_field!r}.")
    possible = (id for id in wanted if field.type == "keyword" or (id.isdecimal() and len(id) < 19))
    for batch in batched(possible, _BATCH):
        body = {"query": {"terms": {field.name: batch}}, "_source": [field.source]}
        for hit in helpers.scan(client, body, index=index, size=_BATCH):
            for id in wanted.intersection(map(str, values_at(hit.get("_source"), field.source))):
                found[id].append(hit["_id"])
    return dict(found)


def describe(client: OpenSearch, index: str, profile: Profile, ids: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The title and the price of each document."""
    titles, price = profile.roles.of(Role.TITLE), next(iter(profile.roles.prices), None)
    sources = [*titles, *([price.name] if price else [])]
    described = {}
    for batch in batched(set(filter(None, ids)), _BATCH):
        body = {"query": {"ids": {"values": batch}}, "_source": sources or False, "size": len(batch)}
        for hit in client.search(index=index, body=body)["hits"]["hits"]:
            source = hit.get("_source")
            title = next((value for path in titles for value in values_at(source, path)), "")
            amount = next(values_at(source, price.name), None) if price and not price.nested_path else None
            cost = f"{amount / price.scale:,.2f}" if price and isinstance(amount, int | float) else ""
            described[hit["_id"]] = " ".join(plain_text(title).split()), cost
    return described
