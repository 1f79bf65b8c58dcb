"""User Behavior Insights 1.3 queries and events, with the variants that the OpenSearch plugin writes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from purport.ingest.columns import BadValue
from purport.ingest.feedback import values
from purport.ingest.feedback.rows import Ignored
from purport.model.feedback import Action, Event, Feedback
from purport.model.json import Json

ORIGIN = "purport_origin"  # the proxy's mark on all that one address posted in a day


class _Search(NamedTuple):
    query: str
    client: str | None
    shown: tuple[str, ...]


def is_ubi(record: Json) -> bool:
    if "action_name" in record:
        return isinstance(record.get("event_attributes"), dict)
    return "user_query" in record and ("query_response_hit_ids" in record or "query_response_object_ids" in record)


class Joiner:
    """Gives each event the text and the results of its query, whichever of the two is read first."""

    def __init__(self, clock: values.Clock) -> None:
        self._clock = clock
        self.disbelieved = 0  # actions that count as impressions; see `_one_vote`
        self._searches: dict[str, _Search] = {}
        self._waiting: list[tuple[Event, str | None]] = []  # each with its origin
        self._first_voters: dict[tuple[str, str], str] = {}  # by origin and product
        self._clicks: dict[tuple[str, str], Event] = {}  # by client and product

    def add(self, record: Json) -> list[Feedback]:
        if "action_name" not in record:
            self._add_query(record)
            return []
        event, origin = self._event(record), str(record.get(ORIGIN) or "") or None
        if event.search in self._searches:
            return [self._joined(event, origin)]
        self._waiting.append((event, origin))
        return []

    def rest(self) -> Iterator[Event | None]:
        """The events that came before their query, or have none. None stands for one whose text is unknown."""
        events = [self._joined(*waiting) for waiting in self._waiting]
        for event in events:
            if event.query:
                yield event
            elif event.action in (Action.CART, Action.PURCHASE) and (
                click := self._clicks.get((event.client or "", event.product))
            ):  # a checkout page seldom knows the search that led to it
                yield replace(click, action=event.action, time=event.time)
            else:
                yield None

    def _add_query(self, record: Json) -> None:
        query = values.read_query(record.get("user_query"))
        if not query or not record.get("query_id"):
            raise Ignored("it is a query with no text or no query_id")
        shown = values.read_ids(record.get("query_response_hit_ids") or record.get("query_response_object_ids") or "")
        id = str(record["query_id"])
        # A search's facets and later pages come under the same id.
        if id not in self._searches or not self._searches[id].shown:
            self._searches[id] = _Search(query, _client(record), shown)

    def _event(self, record: Json) -> Event:
        if (action := values.read_action(record["action_name"])) is None:
            raise Ignored(f"its action, {str(record['action_name'])[:40]!r}, says nothing of relevance")
        attributes = _object(record, "event_attributes")
        target, place = _object(attributes, "object"), attributes.get("position")
        if values.is_missing(product := target.get("internal_id") or target.get("object_id")):
            raise Ignored("it names no product")
        return Event(
            values.read_query(record.get("user_query")),
            values.read_id(product),
            action,
            self._clock.read(record.get("timestamp")),
            values.ANONYMOUS if record.get("client_id") == values.ANONYMOUS else _client(record),
            values.read_position(place.get("ordinal") if isinstance(place, dict) else place),
            search=str(record["query_id"]) if record.get("query_id") else None,
        )

    def _joined(self, event: Event, origin: str | None) -> Event:
        if search := self._searches.get(event.search or ""):
            event = replace(event, query=search.query, shown=search.shown)
        if event.client == values.ANONYMOUS:  # the proxy did not believe the name, and the query's is no better
            event = replace(event, client=None)
        elif search and search.client:
            event = replace(event, client=search.client)
        if origin and event.action is not Action.IMPRESSION:
            event = self._one_vote(event, origin)
        if event.query and event.client and event.action is Action.CLICK:
            self._clicks[event.client, event.product] = event
        return event

    def _one_vote(self, event: Event, origin: str) -> Event:
        """A browser names its own client, so of one origin's names only the first to choose a product is believed."""
        client = event.client or origin
        is_first = self._first_voters.setdefault((origin, event.product), client) == client
        self.disbelieved += not is_first
        return replace(event, client=client, action=event.action if is_first else Action.IMPRESSION)


def _client(record: Json) -> str | None:
    return next(filter(None, map(values.read_client, map(record.get, ("client_id", "user_id", "session_id")))), None)


def _object(record: Json, name: str) -> dict[str, Any]:
    value = record.get(name) or {}
    if not isinstance(value, dict):
        raise BadValue(f"{name} must be an object")
    return value
