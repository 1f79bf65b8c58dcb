"""Things that a shopper rules out, and products that say they lack them."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class Exclusion:
    kind: ClassVar[str] = "exclusion"
    things: tuple[str, ...]

    def __str__(self) -> str:
        return "without " + ", ".join(self.things)


@dataclass(frozen=True, slots=True)
class Denials:
    """Which products say that they lack a thing."""
