"""What shoppers did, and what raters said. Logs hold millions of these, so they are structs."""

from enum import StrEnum

from msgspec import Struct


class Action(StrEnum):
    IMPRESSION = "impression"
    CLICK = "click"
    CART = "add_to_cart"
    PURCHASE = "purchase"


class Event(Struct, frozen=True, gc=False):
    query: str  # as typed
    product: str
    action: Action = Action.CLICK
    time: float | None = None  # in seconds since 1970
    client: str | None = None
    position: int | None = None  # as logged: some sites count from 0 and some from 1
    shown: tuple[str, ...] = ()  # the results, in order
    search: str | None = None  # ties impressions to the clicks that followed them
    count: int = 1  # more in a log of totals


class Judgment(Struct, frozen=True, gc=False):
    query: str
    product: str
    grade: float  # 0 or less is irrelevant


Feedback = Event | Judgment
