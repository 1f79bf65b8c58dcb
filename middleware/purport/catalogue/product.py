"""From a document to the texts that purport reads in it."""

import html
import re
from collections.abc import Iterator
from typing import Any

from purport.model.json import Json
from purport.model.product import Passage, Product
from purport.model.roles import PEOPLE, Role, Roles
from purport.understand.tokens import tokenize

TEXT_ROLES = (
    Role.TITLE,
    Role.CODE,
    Role.BRAND,
    Role.AUTHOR,
    Role.CATEGORY,
    Role.COLOUR,
    Role.ATTRIBUTE,
    Role.INGREDIENTS,
    Role.DESCRIPTION,
)
LABEL_ROLES = (Role.TYPE, *PEOPLE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")


def values_at(node: Any, path: str) -> Iterator[Any]:
    """Every value at a dotted path, through lists, and through keys that hold dots themselves."""
    if isinstance(node, list):
        for item in node:
            yield from values_at(item, path)
    elif not path:
        if node is not None:
            yield node
    elif isinstance(node, dict):
        parts = path.split(".")
        for cut in range(1, len(parts) + 1):
            if (key := ".".join(parts[:cut])) in node:
                yield from values_at(node[key], ".".join(parts[cut:]))


def plain_text(value: object) -> str:
    return html.unescape(_TAG.sub(" ", str(value)))


def read_product(id: str, source: Json, roles: Roles, index: str | None = None, seq_no: int | None = None) -> Product:
    passages = tuple(
        Passage(field, role, tokenize(plain_text(value)))
        for role in TEXT_ROLES
        for field in roles.of(role)
        for value in values_at(source, field)
    )
    labels = tuple(
        (role, field, str(value))
        for role in LABEL_ROLES
        for field in roles.of(role)
        for value in values_at(source, field)
    )
    return Product(id, source, passages, index, seq_no, labels)
