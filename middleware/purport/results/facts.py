"""Answers that a document holds in a field of their own: its price, colour, brand, date or `width_cm`."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from purport.catalogue.product import plain_text, values_at
from purport.model.question import Expected, Question
from purport.model.roles import PriceField, Role
from purport.render.target import Target
from purport.results.documents import Document
from purport.understand.tokens import stem

LONGEST_FACT = 200
MOST_LISTED = 8
LONGEST_UNIT = 4  # letters of a stem, as in `width_inches`
_WHOLE = frozenset(map(stem, ("product", "item", "overall", "total", "net", "number", "num", "of")))
_VALUE, _NAME_KEYS = "value", ("name", "key", "label", "code")
_EPOCH = re.compile(r"([0-9]{9,10}?)(?:[0-9]{3}|\.[0-9]+)?")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def fact_fields(question: Question, target: Target) -> list[str]:
    """The source paths that `facts` may read."""
    fields = _named_fields(question, target)
    fields += [f"{path}.{key}" for path, name in _attribute_rows(target) for key in (name, _VALUE)]
    if question.expects is Expected.AMOUNT and (price := _price_field(target)):
        fields += [_source(name, target) for name in (price.name, price.otherwise, *price.where) if name]
    return fields


def facts(document: Document, question: Question, target: Target) -> Iterator[tuple[str, str]]:
    """Each with its field, the likeliest first."""
    if question.expects is Expected.AMOUNT and (price := _price_field(target)):
        yield from _prices(document, price, target)
    found = [(field, document.values(field)) for field in _named_fields(question, target)]
    if question.expects is Expected.DATE:
        found = [(field, list(map(_legible, values))) for field, values in found]
    for path, name in _attribute_rows(target):
        rows = [row for row in document.values(path) if isinstance(row, dict) and _names(str(row.get(name)), question)]
        found.append((f"{path}.{_VALUE}", [value for row in rows[:1] for value in values_at(row, _VALUE)]))
    for field, values in found:
        texts = (
            plain_text(str(one)[:LONGEST_FACT]).strip() for one in values[:MOST_LISTED] if not isinstance(one, dict)
        )
        if written := ", ".join(dict.fromkeys(filter(None, texts))):
            yield field, written


def _legible(moment: object) -> object:
    """Seconds or milliseconds since 1970, as a date and time."""
    epoch = _EPOCH.fullmatch(str(moment))
    return datetime.fromtimestamp(int(epoch[1]), UTC).isoformat() if epoch else moment


def _named_fields(question: Question, target: Target) -> list[str]:
    roles = target.profile.roles
    if question.expects is Expected.DATE:
        # An event's start answers any `when`; the day on which a page was written answers few.
        wanted = (Role.START, Role.DUE, *(Role.SENT, Role.DATE) * (question.field == Role.DATE))
        return [field for role in wanted for field in roles.of(role)]
    if question.field:
        return list(roles.of(Role(question.field)))
    sources = dict.fromkeys(field.source for field in target.profile.schema.values())
    return sorted((source for source in sources if _names(source, question)), key=len)[:MOST_LISTED]


def _names(name: str, question: Question) -> bool:
    """`Width`, `dimensions.width` and `width_cm` are the product's own, and `seat_width` is not."""
    if question.expects not in (Expected.QUANTITY, Expected.COLOUR):
        return False
    nouns = {stem(noun.lower()) for noun in ((question.counted,) if question.counted else question.nouns)}
    words = [stem(word.lower()) for word in _NAME_WORD.findall(name[:LONGEST_FACT].rpartition(".")[2])]
    own = [word for word in words if word not in _WHOLE]
    return bool(own) and own[0] in nouns and all(len(word) <= LONGEST_UNIT for word in own[1:])


def _attribute_rows(target: Target) -> list[tuple[str, str]]:
    """The path of each list such as `[{"name": "Width", "value": "60 cm"}]`, and its key for the name."""
    schema = target.profile.schema
    paths = [name.removesuffix(f".{_VALUE}") for name in schema if name.endswith(f".{_VALUE}")]
    return [(path, key) for path in paths for key in _NAME_KEYS if f"{path}.{key}" in schema][:MOST_LISTED]


def _price_field(target: Target) -> PriceField | None:
    return target.scope.price or next(iter(target.profile.roles.prices), None)


def _source(name: str, target: Target) -> str:
    return field.source if (field := target.profile.schema.get(name)) else name


def _prices(document: Document, price: PriceField, target: Target) -> Iterator[tuple[str, str]]:
    """The price that this shopper pays, or the range of the variants' prices."""
    prefix = f"{price.nested_path}." if price.nested_path else ""

    def held(row: object, name: str) -> list[str]:
        return [str(value).lower() for value in values_at(row, _source(name, target).removeprefix(prefix))]

    rows = document.values(price.nested_path) if price.nested_path else [document.source]
    rows = [row for row in rows if all(str(value).lower() in held(row, name) for name, value in price.where.items())]
    currency = price.currency or target.profile.roles.currency
    for name in filter(None, (price.name, price.otherwise)):
        written = [value for row in rows for value in held(row, name) if value.replace(".", "", 1).isdecimal()]
        if amounts := sorted({float(value) / price.scale for value in written} - {0}):
            span = " to ".join(dict.fromkeys(f"{amount:.2f}" for amount in (amounts[0], amounts[-1])))
            yield _source(name, target), f"{span} {currency}" if currency else span
