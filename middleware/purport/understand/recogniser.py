"""What a recogniser is given, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from purport.model.profile import Profile
from purport.model.reading import Meaning, Reading
from purport.model.settings import Settings
from purport.model.text import Text


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = field(default_factory=Profile)
    settings: Settings = field(default_factory=Settings)
    now: datetime = field(default_factory=lambda: datetime.now(UTC))  # in the caller's zone
    user: str | None = None  # who `I` and `my` are


class Recogniser(Protocol):
    """Built once from the lexicon. It proposes readings, which may overlap; the resolver chooses."""

    def __call__(self, text: Text, context: Context) -> Iterable[Reading[Meaning]]: ...
