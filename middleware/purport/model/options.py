"""What a site asks of purport for one search."""

from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from purport.model.example import Example

Chips = Annotated[tuple[Annotated[str, msgspec.Meta(max_length=100)], ...], msgspec.Meta(max_length=100)]


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str | None = None  # what the shopper typed
    rewrite: bool = True
    interpretation: bool = False  # the reply should say how the text was read
    user: Annotated[str, msgspec.Meta(max_length=320)] | None = None  # who `I` and `my` are
    time_zone: str | None = None  # an IANA name
    now: datetime | None = None
    remove: Chips = ()  # by id: readings that go, together with their words
    literal: Chips = ()  # by id: readings whose words are searched as typed
    answer: bool = False
    entities: bool = False
    like: Example | None = None

    def __post_init__(self) -> None:
        try:
            if self.time_zone is not None:
                ZoneInfo(self.time_zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("`time_zone` takes an IANA name, such as Europe/Berlin") from None

    @property
    def wants_reply(self) -> bool:
        """Whether the reply gets an `ext.purport`."""
        return self.interpretation or self.answer or self.entities

    def clock(self) -> datetime:
        """The caller's time. Its zone is `time_zone`, or else the offset of `now`, or else UTC."""
        zone = ZoneInfo(self.time_zone) if self.time_zone else (self.now and self.now.tzinfo) or UTC
        if self.now is None:
            return datetime.now(zone)
        return self.now.astimezone(zone) if self.now.tzinfo else self.now.replace(tzinfo=zone)


DEFAULT_OPTIONS = Options()
