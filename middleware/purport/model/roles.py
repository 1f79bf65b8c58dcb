"""What each field of a catalogue is for."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from purport.model.errors import PurportError


class Role(StrEnum):
    TITLE = "title"
    DESCRIPTION = "description"
    INGREDIENTS = "ingredients"  # or materials: what the product is made of
    ATTRIBUTE = "attribute"  # any other short text about the product, such as a size, a gender or tags
    CODE = "code"
    BRAND = "brand"
    AUTHOR = "author"
    CATEGORY = "category"
    COLOUR = "colour"
    STOCK = "stock"
    RATING = "rating"
    DATE = "date"
    VARIANT_GROUP = "variant_group"
    IMAGE = "image"
    TYPE = "type"  # what an item is: a product, a guide, an email, a MIME type
    SENDER = "sender"
    RECIPIENT = "recipient"
    SHARED_WITH = "shared_with"
    ATTENDEES = "attendees"
    PEOPLE = "people"  # involved in some way that the field does not say
    SENT = "sent"
    MODIFIED = "modified"
    START = "start"
    DUE = "due"


PEOPLE = (Role.SENDER, Role.RECIPIENT, Role.AUTHOR, Role.SHARED_WITH, Role.ATTENDEES, Role.PEOPLE)
CORRESPONDENTS = (Role.SENDER, Role.RECIPIENT, Role.SHARED_WITH, Role.ATTENDEES)
DATES = (Role.DATE, Role.SENT, Role.MODIFIED, Role.START, Role.DUE)


@dataclass(frozen=True, slots=True)
class PriceField:
    name: str
    scale: int = 1  # 100 for a price in cents
    nested_path: str | None = None
    where: dict[str, str | int | bool] = field(default_factory=dict)  # terms that pick the shopper's nested row
    otherwise: str | None = None  # the field that counts where this one is empty, as a list price does for a sale price
    is_attribute: bool = False  # its rows are name and value pairs, so the others hold no price
    currency: str | None = None  # where its name or its nested row gives one


@dataclass(frozen=True, slots=True)
class Roles:
    fields: dict[Role, tuple[str, ...]] = field(default_factory=dict)  # source paths, the main one first
    prices: tuple[PriceField, ...] = ()  # the default first; a request can show that another applies
    currency: str | None = None  # ISO 4217
    whole_days: tuple[str, ...] = ()  # date fields with no time of day
    low_price: float = field(default=0, compare=False)  # one sampled product in twenty costs less
    epochs: dict[str, int] = field(default_factory=dict)  # dates that are plain numbers, and their units a second

    def of(self, role: Role) -> tuple[str, ...]:
        return self.fields.get(role, ())


@dataclass(frozen=True, slots=True)
class Overrides:
    """What the user has said about a catalogue. It outranks whatever is detected."""

    fields: dict[Role, tuple[str, ...]] = field(default_factory=dict)  # each replaces all that was found for its role
    ignore: tuple[str, ...] = ()  # source paths, with `*` as a wildcard, that get no role
    price_field: str | None = None
    price_where: dict[str, str | int | bool] = field(default_factory=dict)
    price_scale: int | None = None
    currency: str | None = None

    def updated(self, newer: "Overrides") -> "Overrides":
        return replace(self, **{name: value for name in self.__slots__ if (value := getattr(newer, name))})


class Doubt(PurportError):
    """A question about the price that the catalogue cannot answer, and on which a wrong guess would filter wrongly."""

    def __init__(self, question: str, flag: str, choices: dict[str, Overrides]) -> None:
        super().__init__(f"{question} Say so with {' or '.join(f'{flag} {choice}' for choice in choices)}.")
        self.question = question
        self.choices = choices
