"""Answers that a document holds in a field of their own: its price, colour, brand, date or `width_cm`."""

import re
from collections.abc import Iterator

from purport.catalogue.product import plain_text, values_at
from purport.model.question import Expected, Question
from purport.model.roles import PriceField, Role
from purport.render.target import Target
from purport.results.documents import Document
from purport.understand.tokens import stem

LONGEST_FACT = 200
MOST_LISTED = 8
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def fact_fields(question: Question, target: Target) -> list[str]:
    """The source paths that `facts` may read."""
    price = _price_field(target) if question.expects is Expected.AMOUNT else None
    rows = [_source(name, target) for name in price.where] if price else []
    return [*_named_fields(question, target), *filter(None, [price.name, price.otherwise] if price else []), *rows]


def facts(document: Document, question: Question, target: Target) -> Iterator[tuple[str, str]]:
    """Each with its field, the likeliest first."""
    if question.expects is Expected.AMOUNT and (price := _price_field(target)):
        yield from _prices(document, price, target)
    for field in _named_fields(question, target):
        values = [str(value)[:LONGEST_FACT] for value in document.values(field) if not isinstance(value, dict)]
        if written := ", ".join(
            list(dict.fromkeys(filter(None, (plain_text(one).strip() for one in values))))[:MOST_LISTED]
        ):
            yield field, written


def _named_fields(question: Question, target: Target) -> list[str]:
    roles = target.profile.roles
    if question.expects is Expected.DATE:
        # An event's start answers any `when`; the day on which a page was written answers few.
        wanted = (Role.START, Role.DUE, *(Role.SENT, Role.DATE) * (question.field == Role.DATE))
        return [field for role in wanted for field in roles.of(role)]
    if question.field:
        return list(roles.of(Role(question.field)))
    if question.expects is not Expected.QUANTITY:
        return []
    nouns = {stem(noun.lower()) for noun in ((question.counted,) if question.counted else question.nouns)}
    sources = dict.fromkeys(field.source for field in target.profile.schema.values())
    named = [source for source in sources if any(stem(word.lower()) in nouns for word in _NAME_WORD.findall(source))]
    return sorted(named, key=len)[:MOST_LISTED]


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
