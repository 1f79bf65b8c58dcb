"""From what shoppers did to evidence of what a query should find. One shopper's plain click weighs 1."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import log, sqrt

from msgspec import Struct
from msgspec.structs import replace

from purport.model.feedback import Action, Event, Judgment

WEIGHTS = {Action.CLICK: 1.0, Action.CART: 2.0, Action.PURCHASE: 4.0}
SKIP = -0.25
MOST_SKIPS = 10  # the nearest above a click
# Unclipped, one click far down a list would outweigh many at its top (Joachims, Swaminathan and Schnabel, 2017).
MOST_CORRECTION = 3.0
MOST_REPEATS = 20  # nobody who is shopping searches for one product and opens it more often
_HOUR, _DAY = 3600, 86400

_Pair = tuple[str, str]  # a query and a product


class Evidence(Struct, frozen=True, gc=False):
    query: str  # see `query_key`
    product: str
    time: float | None
    weight: float  # negative for a product that was passed over
    client: str | None = None
    count: int = 1  # more in a log of totals


def query_key(query: str) -> str:
    return " ".join(query.lower().split())


def weigh(events: Iterable[Event]) -> list[Evidence]:
    """Oldest first. A client has one vote for each product, however often and under however many queries it is cast."""
    log = _Log(events)
    evidence = list(_anonymous_votes(log))
    for client, own in log.by_client.items():
        evidence += _client_votes(client, own, log)
    evidence.sort(key=lambda item: item.time or 0.0)
    return evidence


def voters_in(evidence: Sequence[Evidence]) -> Callable[[Evidence], Hashable | None]:
    """Who cast a vote. Where most votes have an id, one without may be anybody's second, so it has no voter."""
    has_ids = sum(item.weight if item.client else -item.weight for item in evidence if item.weight > 0) > 0
    return lambda item: item.client or (None if has_ids else id(item))


def judgments_of(evidence: Iterable[Evidence]) -> Iterator[Judgment]:
    """Each product's net weight for a query."""
    totals: dict[_Pair, float] = defaultdict(float)
    for item in evidence:
        totals[item.query, item.product] += item.weight
    return (Judgment(query, product, max(total, 0.0)) for (query, product), total in totals.items())


class _Log:
    """The choices of each client, and what was on show when each was made."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.by_client: dict[str, list[Event]] = defaultdict(list)
        self.anonymous: list[Event] = []
        self.keys: dict[str, str] = {}
        self._impressions: dict[Hashable, dict[int, str]] = defaultdict(dict)
        self._first_position = 1
        for event in events:
            if event.query not in self.keys:
                self.keys[event.query] = query_key(event.query)
            if event.position == 0:
                self._first_position = 0
            if event.action is not Action.IMPRESSION:
                (self.by_client[event.client] if event.client else self.anonymous).append(event)
            elif event.position is not None:
                self._impressions[self.search_of(event)][event.position] = event.product

    def search_of(self, event: Event) -> Hashable:
        return event.search or (self.keys[event.query], event.client or event.time)

    def weight(self, event: Event) -> float:
        """The chance that a result is looked at is taken to fall with the square root of its rank."""
        if event.product in event.shown:
            rank = max(event.shown.index(event.product) + 1, self._logged_rank(event))
        elif event.position is None:
            return WEIGHTS[event.action]
        else:
            rank = self._logged_rank(event)
        return WEIGHTS[event.action] + min(sqrt(rank), MOST_CORRECTION) - 1

    def _logged_rank(self, event: Event) -> int:
        return 1 if event.position is None else event.position + 1 - self._first_position

    def above(self, event: Event) -> Sequence[str]:
        if event.product in event.shown:
            return event.shown[: event.shown.index(event.product)][-MOST_SKIPS:]
        if event.position is None or not self._impressions:
            return ()
        seen = self._impressions.get(self.search_of(event), {})
        return [seen[place] for place in range(event.position - MOST_SKIPS, event.position) if place in seen]


def _client_votes(client: str, events: list[Event], log: _Log) -> Iterator[Evidence]:
    if len(events) > MOST_REPEATS:
        repeats = Counter(event.product for event in events)
        events = [event for event in events if repeats[event.product] <= MOST_REPEATS]
    chosen: dict[_Pair, tuple[float, float | None]] = {}
    skipped: dict[_Pair, tuple[float, float | None]] = {}
    for event in events:
        query, weight = log.keys[event.query], log.weight(event)
        if weight > chosen.get((query, event.product), (0.0,))[0]:
            chosen[query, event.product] = weight, event.time
        for product in log.above(event):
            skipped.setdefault((query, product), (SKIP, event.time))
    for votes in (chosen, {pair: vote for pair, vote in skipped.items() if pair not in chosen}):
        queries: dict[str, int] = {}
        for _, product in votes:
            queries[product] = queries.get(product, 0) + 1
        for (query, product), (weight, time) in votes.items():
            yield Evidence(query, product, time, weight / queries[product], client)


def _anonymous_votes(log: _Log) -> Iterator[Evidence]:
    chosen = [
        Evidence(log.keys[event.query], event.product, event.time, log.weight(event) * event.count, None, event.count)
        for event in log.anonymous
    ]
    opened = {(log.search_of(event), event.product) for event in log.anonymous if event.shown or event.position}
    skipped = [
        Evidence(log.keys[event.query], product, event.time, SKIP * event.count)
        for event in log.anonymous
        for product in log.above(event)
        if (log.search_of(event), product) not in opened
    ]
    yield from _damped(chosen)
    yield from _damped(skipped)


def _damped(votes: list[Evidence]) -> Iterator[Evidence]:
    """A burst of n votes from nobody in particular may all be one client's, so together they count as 1 + ln n."""
    sizes = Counter(burst for vote in votes for burst in _bursts(vote))
    for vote in votes:
        size = max(sizes[burst] for burst in _bursts(vote))
        yield replace(vote, weight=vote.weight * (1 + log(size)) / size)


def _bursts(vote: Evidence) -> tuple[Hashable, ...]:
    if vote.time is None:
        return ((vote.query, vote.product),)
    return (vote.query, vote.product, vote.time // _DAY), (vote.product, vote.time // _HOUR)
