"""`ext.ubi` in a search, handled as the UBI plugin does it, whether or not the cluster has the plugin."""

import time
import uuid
from contextlib import suppress
from typing import Any

import msgspec
from opensearchpy import OpenSearch, OpenSearchException

from purport.catalogue.product import values_at
from purport.engine.capabilities import has_ubi
from purport.library import Catalogues
from purport.model.json import Json
from purport.proxy.guards.hiding import readable
from purport.proxy.monitoring.query_log import QueryLog
from purport.proxy.search.envelopes import Envelope, Search
from purport.proxy.ubi.records import MOST_SHOWN, to_store
from purport.proxy.wire.messages import Reply

PLUGIN_CHECK = 60.0  # seconds between two

_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class UbiSearches:
    def __init__(self, client: OpenSearch, catalogues: Catalogues, log: QueryLog) -> None:
        self.client, self.catalogues, self.log = client, catalogues, log
        self.has_plugin = False

    def look_for_plugin(self) -> None:
        with suppress(OpenSearchException):
            self.has_plugin = has_ubi(self.client)

    def run(self) -> None:
        while not self.has_plugin:
            time.sleep(PLUGIN_CHECK)
            self.look_for_plugin()

    def take(self, envelope: Envelope) -> None:
        """A cluster without the plugin would refuse `ext.ubi`. One that has it must log the same id as purport."""
        for search in envelope.searches:
            if isinstance(ext := search.body.get("ext"), dict) and isinstance(asked := ext.get("ubi"), dict):
                search.ubi = asked | {"query_id": asked.get("query_id") or str(uuid.uuid4())}
                ext = {name: value for name, value in ext.items() if name != "ubi"}
                ext |= {"ubi": search.ubi} if self.has_plugin else {}
                search.body, search.meaning = _with_ext(search.body, ext), _with_ext(search.meaning, ext)
                search.edited = True
                readable(envelope.request)

    def answer(self, reply: Reply, envelope: Envelope) -> Reply:
        """Logs each search that asked for it and was answered, and adds its `query_id` to the reply."""
        tracked = [search for search in envelope.searches if search.ubi and search.answer.status == 200]
        if not tracked or not reply.is_json:
            return reply
        for search in tracked:
            if search.content:
                search.content = _with_query_id(search)
                self._record(search)
        return envelope.join(reply)

    def _record(self, search: Search) -> None:
        profile = self.catalogues.profile(search.index)
        text = search.ubi.get("user_query") or search.outcome.text or ""
        try:
            query = search.ubi | {"user_query": text, "query_response_hit_ids": _shown(search)}
            self.log.add(to_store(query, profile.name if profile else search.index))
        except ValueError:
            self.log.counters.add("dropped_records", "invalid")


def _with_ext(body: Json, ext: Json) -> Json:
    return {name: value for name, value in body.items() if name != "ext"} | ({"ext": ext} if ext else {})


def _with_query_id(search: Search) -> bytes:
    answer = _members(search.content)
    ext = _members(answer["ext"]) if "ext" in answer else {}
    return msgspec.json.encode({**answer, "ext": {**ext, "ubi": {"query_id": search.ubi["query_id"]}}})


def _shown(search: Search) -> list[Any]:
    field = search.ubi.get("object_id_field")
    if not field or not isinstance(field, str) or field == "_id":
        return [hit.id for hit in search.answer.hits.hits[:MOST_SHOWN]] if search.answer.hits else []
    hits = list(values_at(msgspec.json.decode(search.content), "hits.hits"))[:MOST_SHOWN]
    return [next(values_at(hit.get("_source"), field[:256]), None) for hit in hits]
