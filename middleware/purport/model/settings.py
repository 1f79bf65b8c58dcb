"""What a site can choose about how its queries are read."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Settings:
    filter_colours: bool = False
    rates: dict[str, float] = field(default_factory=dict)  # one unit of each currency, in the catalogue's currency
    off: frozenset[str] = frozenset()  # features turned off, by name
