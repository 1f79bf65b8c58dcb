"""An index's shape as the cluster reports it, and its profile as purport stores it."""

import hashlib
import time
from dataclasses import dataclass, field, replace

import msgspec
from opensearchpy import NotFoundError, OpenSearch

from purport.catalogue.schema import flatten
from purport.engine.state import DamagedState, StateStore
from purport.index.analysis import with_traits
from purport.index.slices import StoredProfile, joined, sliced
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.model.schema import Schema


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Changes when a profile may have gone stale."""

    shape: str = ""  # the concrete indexes and their mappings
    products: int = 0
    writes: float = 0


@dataclass(frozen=True, slots=True)
class Attachment:
    """What a refresh needs to know. It is small, so that checking it is cheap."""

    overrides: Overrides = field(default_factory=Overrides)
    aliases: tuple[str, ...] = ()  # of an attached concrete index: they lead to its successor when the site rebuilds
    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    built_at: float = 0
    build_seconds: float = 0


def read_mappings(client: OpenSearch, name: str) -> dict[str, Json]:
    """The mapping of each concrete index behind a name, alias or pattern."""
    try:
        reply = client.indices.get_mapping(index=name)
    except NotFoundError:
        reply = {}
    if not reply:
        raise PurportError(
            f"The cluster has no index or alias {name!r}. List them with GET /_cat/aliases and /_cat/indices, "
            "or name another cluster with --upstream."
        )
    return {index: reply[index]["mappings"] for index in sorted(reply)}


def read_schema(client: OpenSearch, name: str) -> Schema:
    """Where indexes disagree about a field, the last by name counts: sites number and date their rebuilds."""
    schema: Schema = {}
    for index, mapping in reversed(read_mappings(client, name).items()):
        fields = {key: one for key, one in flatten(mapping).items() if key not in schema}
        schema |= with_traits(client, index, fields)
    return schema


def read_default_fields(client: OpenSearch, name: str) -> tuple[str, ...]:
    key = "index.query.default_field"
    reply = client.indices.get_settings(index=name, name=key, flat_settings=True, ignore=(403, 404))
    listed = [
        one["settings"][key] for one in reply.values() if isinstance(one, dict) and key in one.get("settings", {})
    ]
    return ("*",) if not listed else (listed[0],) if isinstance(listed[0], str) else tuple(listed[0])


def read_fingerprint(client: OpenSearch, name: str) -> Fingerprint:
    shape = hashlib.sha256(msgspec.json.encode(read_mappings(client, name), order="sorted")).hexdigest()
    body = {"size": 0, "track_total_hits": True, "aggs": {"writes": {"sum": {"field": "_seq_no"}}}}
    reply = client.search(index=name, body=body, allow_partial_search_results=False)
    return Fingerprint(shape, reply["hits"]["total"]["value"], reply["aggregations"]["writes"]["value"])


def load_profile(client: OpenSearch, name: str) -> Profile | None:
    stored = StateStore(client).get("profile", name, StoredProfile)
    return joined(stored) if stored else None


def load_attachment(client: OpenSearch, name: str) -> Attachment:
    try:
        return StateStore(client).get("attachment", name, Attachment) or Attachment()
    except DamagedState:
        return Attachment()


def save_profile(
    client: OpenSearch, profile: Profile, attachment: Attachment | None = None, replacing: str | None = None
) -> None:
    """Without an attachment, the profile is taken to be of the index as it is now."""
    if attachment is None:
        earlier = load_attachment(client, profile.name)
        attachment = replace(earlier, fingerprint=read_fingerprint(client, profile.name), built_at=time.time())
    store = StateStore(client)
    store.put("profile", profile.name, sliced(profile), replacing)
    store.put("attachment", profile.name, attachment)
