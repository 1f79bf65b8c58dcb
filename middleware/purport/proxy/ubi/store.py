"""Reads back the UBI records that the proxy stored, and those in the plugin's indexes."""

from collections.abc import Iterator
from itertools import chain

from opensearchpy import OpenSearch, helpers

from purport.engine.state import NewerState
from purport.ingest.feedback.read import read_ubi
from purport.ingest.rows import FileFault, Record
from purport.model.errors import PurportError
from purport.model.feedback import Feedback
from purport.model.json import Json
from purport.proxy.monitoring.query_log import log_indexes
from purport.proxy.ubi.records import FORMAT

LOG_NAME = "log_ubi"
BATCH = 5000  # records a second in a worker
PLUGIN_INDEXES = ("ubi_queries", "ubi_events")
# The rest of a record can be large: the plugin keeps the whole request, and collectors the whole product.
_PLUGIN_FIELDS = [
    *("query_id", "user_query", "query_response_hit_ids", "query_response_object_ids", "action_name", "timestamp"),
    *("client_id", "user_id", "session_id", "event_attributes.position.ordinal"),
    *("event_attributes.object.object_id", "event_attributes.object.internal_id"),
]


def read_stored_ubi(
    client: OpenSearch, index: str, notes: list[str], plugin_indexes: tuple[str, ...] = PLUGIN_INDEXES
) -> Iterator[Feedback]:
    """The events of searches on `index`, as its profile names it, and of searches whose index is not known."""
    logs = log_indexes(client, LOG_NAME)
    plugins = [name for name in plugin_indexes if client.indices.exists(index=name)]
    if not logs and not plugins:
        raise PurportError(
            "The cluster holds no UBI records. Post events to /_purport/ubi_events on the proxy, or name a FILE."
        )
    if next(_scan(client, logs, {"range": {"format": {"gt": FORMAT}}}, ["format"]), None):
        raise NewerState("Some UBI records were stored by a newer purport. Upgrade purport.")
    current, ours = {"term": {"format": FORMAT}}, {"terms": {"index": [index, ""]}}
    others = _scan(client, logs, {"bool": {"filter": current, "must_not": ours}}, ["ubi.query_id"])
    elsewhere = {str(source["ubi"]["query_id"]) for source in others}
    stored = (source["ubi"] for source in _scan(client, logs, {"bool": {"filter": [current, ours]}}, ["ubi"]))
    records = chain(stored, _scan(client, plugins, {"match_all": {}}, _PLUGIN_FIELDS))
    kept = (Record(0, ubi) for ubi in records if str(ubi.get("query_id")) not in elsewhere)
    try:
        # Anybody may have posted these and nobody can mend them, so no share of bad ones stops the reading.
        yield from read_ubi(kept, notes, most_faulty=1)
    except FileFault as fault:
        raise PurportError(f"UBI records of {index}: {fault}") from None


def _scan(client: OpenSearch, indexes: list[str], query: Json, fields: list[str]) -> Iterator[Json]:
    for index in indexes:  # the names of some months' days would not fit in one URL
        for hit in helpers.scan(client, {"query": query, "_source": fields}, index=index, size=5000):
            yield hit.get("_source", {})
