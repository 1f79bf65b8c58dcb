"""What is kept of a User Behavior Insights query or event: the parts that bear on ranking."""

import time
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from purport.ingest.columns import BadValue
from purport.ingest.feedback.values import Clock
from purport.model.json import Json

FORMAT = 1
MOST_SHOWN = 100
Name = Annotated[str, Meta(max_length=100)]
Id = Name | int | None
ObjectId = Annotated[str, Meta(max_length=256)] | int | None
Typed = Annotated[str, Meta(max_length=1000)]


class _Object(Struct, omit_defaults=True):
    object_id: ObjectId = None
    internal_id: ObjectId = None


class _Position(Struct, omit_defaults=True):
    ordinal: Annotated[int, Meta(ge=-1, le=10**6)] | None = None


class _Attributes(Struct, omit_defaults=True):
    object: _Object | None = None
    position: _Position | Annotated[int, Meta(ge=-1, le=10**6)] | None = None


class _Common(Struct, omit_defaults=True, kw_only=True):
    query_id: Id = None
    client_id: Id = None
    timestamp: Name | int | float | None = None


class _Query(_Common):
    user_query: Typed
    query_response_hit_ids: list[ObjectId] | None = None
    query_response_object_ids: list[ObjectId] | None = None


class _Event(_Common):
    action_name: Name
    user_query: Typed | None = None
    user_id: Id = None
    session_id: Id = None
    event_attributes: _Attributes | None = None


class Stored(Struct):
    format: int
    at: int  # when it arrived, in milliseconds since 1970
    index: str  # that the search was on, or "" for a record that was posted
    ubi: Json


def to_store(posted: Any, index: str = "") -> Stored:
    """Raises `ValueError` with the cause. The published schema cannot be used: it refuses its own standard actions."""
    now = time.time()
    try:
        record = msgspec.convert(posted, _Event if _is_event(posted) else _Query, strict=False)
    except msgspec.ValidationError as error:
        raise BadValue(f"{error}. A query needs `user_query`, and an event `action_name`") from None
    # Recent events weigh the most, so none may claim to be from the future.
    record.timestamp = int(min(Clock("mdy").read(record.timestamp) or now, now) * 1000)
    if isinstance(record, _Query):
        shown = record.query_response_hit_ids or record.query_response_object_ids or []
        record.query_response_hit_ids = [id for id in shown[:MOST_SHOWN] if id is not None]
        record.query_response_object_ids = None
    return Stored(FORMAT, int(now * 1000), index, msgspec.to_builtins(record))


def _is_event(posted: Any) -> bool:
    return isinstance(posted, dict) and ("action_name" in posted or "event_attributes" in posted)
