"""Limits and orders on a product's price, rating and date."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from purport.model.roles import Role


@dataclass(frozen=True, slots=True)
class Limit:
    """A range for the field that has the role `on`."""

    kind: ClassVar[str] = "limit"
    on: Literal["price", "rating", "date"]
    label: str
    low: float | str | None = None  # a price is in whole units of its currency; a date is in ISO 8601
    high: float | str | None = None
    low_included: bool = True
    high_included: bool = True
    currencies: tuple[str, ...] = ()  # what a price may be in; with none, it is in the shopper's own currency
    unapplied: str | None = None  # why it cannot be honoured, such as a currency with no rate
    dates: tuple[Role, ...] = (Role.DATE,)  # any of an item's dates with these roles may lie in the range
    is_excluded: bool = False  # none may

    def __str__(self) -> str:
        return f"not {self.label}" if self.is_excluded else self.label


@dataclass(frozen=True, slots=True)
class Order:
    kind: ClassVar[str] = "order"
    on: Literal["price", "rating", "date"]
    descending: bool
    dates: tuple[Role, ...] = (Role.DATE,)  # items that lack the first are ordered by the next
    limit: Limit | None = None  # the `next meeting` is the earliest of those still to come

    def __str__(self) -> str:
        if self.on == "date":
            return "newest first" if self.descending else "soonest first" if self.limit else "oldest first"
        return f"{'highest' if self.descending else 'lowest'} {self.on} first"
