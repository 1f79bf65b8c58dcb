"""Reading an index's documents, with the values that its mapping keeps out of `_source` put back."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from opensearchpy import OpenSearch, helpers

from purport.model.json import Json
from purport.model.profile import FACTS
from purport.model.schema import Schema

SAMPLE_SIZE = 1000
PAGE_SIZE = 500
_MOST_DOC_VALUES = 100  # the default of `index.max_docvalue_fields_search`


class Document(NamedTuple):
    id: str
    source: Json
    concrete_index: str
    seq_no: int | None


def sample(client: OpenSearch, name: str, schema: Schema) -> list[Json]:
    """The same documents each time, from all over the index."""
    spread = {"function_score": {"random_score": {"seed": 1, "field": "_seq_no"}}}
    body = {"query": spread, "size": SAMPLE_SIZE, **_fetching(schema, {one.source for one in schema.values()})}
    body["_source"] = {"excludes": [FACTS]} if body["_source"] else False
    return [_source(hit, schema) for hit in client.search(index=name, body=body)["hits"]["hits"]]


def scan(client: OpenSearch, name: str, schema: Schema, sources: Collection[str]) -> Iterator[Document]:
    body = {"seq_no_primary_term": True, **_fetching(schema, sources)}
    for hit in helpers.scan(client, body, index=name, size=PAGE_SIZE):
        yield Document(hit["_id"], _source(hit, schema), hit["_index"], hit.get("_seq_no"))


def _fetching(schema: Schema, sources: Collection[str]) -> Json:
    fields = [field for field in schema.values() if field.source in sources]
    missing = [field for field in fields if not field.in_source and field.nested_path is None]
    stored = {field.source: field.name for field in missing if field.stored}
    doc_values = {field.source: field.name for field in missing if field.doc_values and field.source not in stored}
    readable = [name for name in doc_values.values() if "vector" not in schema[name].type]
    return {
        "_source": sorted({field.source for field in fields if field.in_source}) or False,
        "docvalue_fields": readable[:_MOST_DOC_VALUES],
        **({"stored_fields": list(stored.values())} if stored else {}),
    }


def _source(hit: Json, schema: Schema) -> Json:
    fetched = {schema[name].source: values for name, values in hit.get("fields", {}).items() if name in schema}
    return {**hit.get("_source", {}), **fetched}
