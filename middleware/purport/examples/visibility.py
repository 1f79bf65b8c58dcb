"""Which products a request may use as examples: those that its own filters let through."""

from collections.abc import Callable, Container
from typing import Any

from purport.model.json import Json
from purport.model.roles import Role
from purport.render.clauses import any_of, unless
from purport.render.stock import in_stock
from purport.render.target import Target
from purport.request.dsl import listed, mapping, without
from purport.request.restrictions import repeatable

# The `_name` of a `bool` that holds what the shopper ticked, which narrows the hits and hides nothing.
CHOICES = "purport.choices"
_FACETS = (Role.COLOUR, Role.BRAND, Role.CATEGORY, Role.RATING)
_WRAPPERS = {"function_score": "query", "nested": "query", "constant_score": "filter"}
_DEMANDS = ("must", "filter", "should")  # a facet asks for a value; it is a site that keeps one out
_SLOTS = (*_DEMANDS, "must_not")
_ON_ONE_FIELD = ("term", "terms", "range", "match", "match_phrase")


def usable(target: Target, post_filter: Any, may_be_sold_out: bool) -> Json:
    shown = _lifting(_is_choice, {"bool": {"filter": [*target.scope.restrictions, hiding(target, post_filter)]}})
    if not (may_be_sold_out and (available := in_stock(target))):
        return shown
    stock = _names(target, target.profile.roles.of(Role.STOCK)[:1])
    but_for_stock = _lifting(lambda clause: _reads_only(stock, clause), shown)
    # The same field may also say `draft`, so its filters are lifted only for what is sold out.
    return any_of([shown, unless(but_for_stock, available)])


def hiding(target: Target, post_filter: Any) -> Json:
    """A `post_filter` without the usual facets. The rest may hide products: some platforms keep drafts out there."""
    roles = target.profile.roles
    facets = _names(
        target, [*(source for role in _FACETS for source in roles.of(role)), *(p.name for p in roles.prices)]
    )
    clause = repeatable(post_filter or {"match_all": {}})
    return _lifting(lambda clause: _is_choice(clause) or _reads_only(facets, clause, _DEMANDS), clause)


def _names(target: Target, sources: Container[str]) -> set[str]:
    return {field.name for field in target.profile.schema.values() if field.source in sources}


def _lifting(is_lifted: Callable[[Any], bool], clause: Any) -> Json:
    """The clause without some of the conditions that it demands. Alternatives are left whole."""
    if is_lifted(clause):
        return {"match_all": {}}
    kind, body = _opened(clause)
    if kind == "bool":
        kept = {slot: [_lifting(is_lifted, one) for one in listed(body.get(slot))] for slot in ("must", "filter")}
        kept["must_not"] = [one for one in listed(body.get("must_not")) if not is_lifted(_negated(one))]
        return {kind: body | kept}
    if (slot := _WRAPPERS.get(kind)) and slot in body:
        return {kind: body | {slot: _lifting(is_lifted, body[slot])}}
    return mapping(clause)


def _negated(clause: Any) -> Any:
    return clause if _is_choice(clause) else {"bool": {"must_not": clause}}


def _is_choice(clause: Any) -> bool:
    return _opened(clause)[1].get("_name") == CHOICES


def _reads_only(fields: Container[str], clause: Any, slots: Container[str] = _SLOTS) -> bool:
    kind, body = _opened(clause)
    if kind == "bool":
        inner = [(slot, one) for slot in _SLOTS for one in listed(body.get(slot))]
        return bool(inner) and all(slot in slots and _reads_only(fields, one, slots) for slot, one in inner)
    if kind == "exists":
        return str(body.get("field")) in fields
    return kind in _ON_ONE_FIELD and all(name in fields for name in without(body, "boost", "_name"))


def _opened(clause: Any) -> tuple[str, Json]:
    if len(mapping(clause)) != 1:
        return "", {}
    ((kind, body),) = clause.items()
    return (kind, body) if isinstance(body, dict) else ("", {})
