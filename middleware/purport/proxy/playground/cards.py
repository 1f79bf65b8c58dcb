"""A document as the few values that a product card shows."""

import re
from collections.abc import Iterable

from purport.catalogue.product import plain_text, values_at
from purport.index.enrich import prices_in
from purport.index.gallery import addresses
from purport.model.json import Json
from purport.model.roles import DATES, PEOPLE, PriceField, Role, Roles

LONGEST_TEXT = 240
_SHOWN = (Role.TITLE, Role.BRAND, Role.CATEGORY, Role.TYPE, Role.COLOUR, Role.CODE, Role.RATING, Role.DESCRIPTION)
_LINK_FIELDS = ("url", "link", "permalink", "product_url")
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)
_PICTURE = re.compile(rf"{_WEB_ADDRESS.pattern}|data:image/[a-z+]+;base64,[\w+/=]+", re.IGNORECASE)


def card(hit: Json, roles: Roles, price: PriceField | None = None) -> Json:
    """`price` is the one that the site's request is about, where that is not the default."""
    source = hit.get("_source", {})
    texts = {role.value: text_of(source, roles, role) for role in _SHOWN}
    texts |= {"person": text_of(source, roles, *PEOPLE), "date": text_of(source, roles, Role.START, Role.DUE, *DATES)}
    pictures = [f"https:{address}" if address.startswith("//") else address for address in addresses(source, roles)]
    return {
        "id": hit["_id"],
        **{name: text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT) for name, text in texts.items() if text},
        "price": price_of(source, roles, price),
        "currency": (price and price.currency) or roles.currency,
        "image": _first_safe(pictures, _PICTURE),
        "has_picture": bool(pictures),
        "link": _first_safe((source.get(name) for name in _LINK_FIELDS), _WEB_ADDRESS),
    }


def text_of(product: Json, roles: Roles, *wanted: Role) -> str:
    """The first value of any of these roles."""
    values = (value for role in wanted for path in roles.of(role) for value in values_at(product, path))
    return " ".join(plain_text(next(values, "")).split())


def price_of(product: Json, roles: Roles, price: PriceField | None = None) -> float | None:
    price = price or next(iter(roles.prices), None)
    return min(prices_in(product, price), default=None) if price else None


def _first_safe(values: Iterable[object], safe: re.Pattern[str]) -> str | None:
    return next((value for value in values if isinstance(value, str) and safe.fullmatch(value)), None)
