"""What another package's recogniser can ask of any field."""

from dataclasses import dataclass, field
from typing import ClassVar

from purport.model.rules import Condition, Kind, Rule


@dataclass(frozen=True, slots=True)
class Required:
    """Binds as a price limit does. Its words are not searched."""

    kind: ClassVar[str] = "attribute"
    label: str
    conditions: tuple[Condition, ...] = field(hash=False)

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True, slots=True)
class Preferred:
    """Ranks as a boost rule does. Its words are still searched."""

    kind: ClassVar[str] = "preference"
    label: str
    conditions: tuple[Condition, ...] = field(hash=False)
    weight: float = 1.0

    @property
    def rule(self) -> Rule:
        return Rule(Kind.BOOST, (), conditions=self.conditions, weight=self.weight, origin=self.label)

    def __str__(self) -> str:
        return self.label
