"""What a request in a sentence says besides its topic: the kind of item, who had to do with it, and mere framing."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

from purport.model.roles import Role


class Intent(StrEnum):
    EVENT = "event"
    MESSAGE = "message"
    MULTIMEDIA = "multimedia"
    PERSON = "person"
    TASK = "task"
    DOCUMENT = "document"
    PRODUCT = "product"
    HOW_TO = "how-to"
    SERVICE = "service"


ME = "me"
PLANNED = (Intent.EVENT, Intent.TASK)  # these may lie ahead
SHOP_INTENTS = frozenset({Intent.PRODUCT, Intent.HOW_TO, Intent.SERVICE})


class Kind(NamedTuple):
    intent: Intent
    form: str = ""  # narrows it, as `image` does multimedia

    @staticmethod
    def named(name: str) -> "Kind":
        intent, _, form = name.partition("/")
        return Kind(Intent(intent), form)


@dataclass(frozen=True, slots=True)
class ContentType:
    """One of the index's own values for what an item is."""

    field: str  # a source path
    value: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Wanted:
    kind: ClassVar[str] = "intent"
    kinds: tuple[Kind, ...]  # any of which will do
    types: tuple[ContentType, ...]
    filters: bool  # an inferred intent only ranks
    keeps_words: bool = False  # `invoice` and `return policy` also say what the item is about
    is_excluded: bool = False

    def __str__(self) -> str:
        return f"{'not ' * self.is_excluded}type: {' or '.join(kind.form or kind.intent for kind in self.kinds)}"


@dataclass(frozen=True, slots=True)
class Person:
    kind: ClassVar[str] = "person"
    role: Role
    names: tuple[str, ...]  # any of which will do; the speaker's is `me`
    user: str | None = None  # who `me` is
    or_mentioned: bool = False  # it may be no person's name, so a mention in the text will do too
    is_vouched_for: bool = False  # only the index says that it is a name
    is_excluded: bool = False

    @property
    def filters(self) -> bool:
        return not self.unapplied

    @property
    def unapplied(self) -> str | None:
        return "the site did not say who is searching" if ME in self.names and not self.user else None

    def __str__(self) -> str:
        role = "with" if self.role is Role.PEOPLE else self.role.replace("_", " ")
        return f"{'not ' * self.is_excluded}{role}: {' or '.join(self.names)}"


@dataclass(frozen=True, slots=True)
class Framing:
    kind: ClassVar[str] = "framing"
    filters: ClassVar[bool] = False
    words: str

    def __str__(self) -> str:
        return f"ignored: {self.words}"
