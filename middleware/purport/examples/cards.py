"""A search's hits as the JSON API shows them."""

from functools import reduce
from typing import Any

from purport.catalogue.product import plain_text, values_at
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import FACTS, Profile
from purport.model.roles import Role
from purport.request.dsl import listed, mapping, without

_SHOWN = (Role.TITLE, Role.IMAGE, Role.BRAND, Role.CATEGORY, Role.COLOUR)
# The cluster would work these out for nothing.
_UNSHOWN = ("aggs", "aggregations", "highlight", "suggest", "fields", "docvalue_fields", "script_fields")


def cards_request(body: Json, profile: Profile, usual: int, most: int) -> Json:
    """The same hits, with the fields that show a product beside those that `_source` asks for."""
    size = body.get("size", usual)
    if type(size) is not int or not 0 < size <= most:
        raise PurportError(f"`size` must be a whole number from 1 to {most}.")
    source = body.get("_source")
    asked = source if isinstance(source, dict) else {"includes": "*" if source is True else source or None}
    shown = [path for role in _SHOWN for path in profile.roles.of(role)[:1]]
    shown += [price.name for price in profile.roles.prices[:1]]
    includes = [*listed(asked.get("includes", asked.get("include"))), *shown]
    excludes = listed(asked.get("excludes", asked.get("exclude")))
    source = {"includes": includes, "excludes": excludes} if includes else False
    return without(body, *_UNSHOWN, "stored_fields") | {"size": size, "_source": source}


def card(hit: Json, profile: Profile, *hidden: str) -> Json:
    source = reduce(_pruned, [*hidden, *([FACTS] if profile.managed else [])], hit.get("_source", {}))
    title = text_of(hit, profile, Role.TITLE)
    return {"id": hit["_id"], "index": hit["_index"], "score": hit.get("_score"), "title": title, "source": source}


def _pruned(node: Any, path: str) -> Any:
    if isinstance(node, list):
        return [_pruned(item, path) for item in node]
    if not isinstance(node, dict):
        return node
    parent, _, rest = path.partition(".")
    return {key: _pruned(value, rest) if key == parent else value for key, value in node.items() if key != path}


def text_of(hit: Json, profile: Profile, role: Role) -> str:
    values = (value for path in profile.roles.of(role)[:1] for value in values_at(hit.get("_source"), path))
    return " ".join(map(plain_text, values))


def total_of(reply: Json) -> int:
    """Where the request turns counting off, the number of hits."""
    total: int = mapping(reply["hits"].get("total")).get("value", len(reply["hits"]["hits"]))
    return total
