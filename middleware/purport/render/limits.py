"""Filters and sorts on the site's own price, rating and date fields."""

from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.roles import PriceField, Role
from purport.render.clauses import any_of
from purport.render.target import Target, within

_DATE_TYPES = ("date", "date_nanos")
_EITHER_PRICE = (
    "def own = doc[params.own]; if (own.size() > 0 && own.value > 0) { return own.value }"
    " def other = doc[params.other]; return other.size() > 0 ? other.value : params.missing"
)
_BEYOND_ANY_PRICE = 1e15


def limit_filter(limit: Limit, target: Target) -> Json | None:
    """None where the limit cannot be honoured, or the catalogue has no field for it."""
    if limit.unapplied:
        return None
    if limit.on == "price":
        price = _price(target)
        return _price_filter(limit, price, target) if price else None
    name = _field(limit.on, target)
    if name is None:
        return None
    field = target.profile.schema.get(name)
    bounds = _bounds(limit)
    if limit.on == "date":
        bounds = _date_bounds(bounds, holds_years=field is not None and field.type not in _DATE_TYPES)
    clause = {"range": {name: bounds}}
    return within(field, clause) if field else clause


def order_sort(order: Order, target: Target) -> list[Json]:
    direction = {"order": "desc" if order.descending else "asc"}
    if order.on == "price":
        price = _price(target)
        return [_price_sort(price, order, direction)] if price else []
    name = _field(order.on, target)
    if name is None:
        return []
    field = target.profile.schema.get(name)
    rows = {"nested": {"path": field.nested_path}} if field and field.nested_path else {}
    return [{name: direction | rows | {"unmapped_type": field.type if field else "long"}}]


def _price(target: Target) -> PriceField | None:
    return target.scope.price or next(iter(target.profile.roles.prices), None)


def _field(role: str, target: Target) -> str | None:
    return next(iter(target.profile.roles.of(Role(role))), None)


def _bounds(limit: Limit, scale: int = 1) -> Json:
    ends = {"gte" if limit.low_included else "gt": limit.low, "lte" if limit.high_included else "lt": limit.high}
    # 19.99 * 100 is 1998.9999999999998, which would leave out a price of 1999 cents.
    return {
        name: end if isinstance(end, str) else round(end * scale, 4) for name, end in ends.items() if end is not None
    }


def _date_bounds(bounds: Json, holds_years: bool) -> Json:
    if not holds_years:
        return bounds | {"format": "strict_date_optional_time"}
    # A year that an upper bound only partly covers may hold the product.
    return {"lte" if name == "lt" and day[4:10] != "-01-01" else name: int(day[:4]) for name, day in bounds.items()}


def _row_terms(price: PriceField) -> list[Json]:
    return [{"term": {name: value}} for name, value in price.where.items()]


def _in_row(price: PriceField, clause: Json) -> Json:
    """The clause, asked of the row that holds this shopper's price."""
    row = {"bool": {"filter": [*_row_terms(price), clause]}} if price.where else clause
    return {"nested": {"path": price.nested_path, "query": row}} if price.nested_path else row


def _price_filter(limit: Limit, price: PriceField, target: Target) -> Json:
    bounds = _bounds(limit, price.scale)
    own: Json = {"range": {price.name: bounds}}
    if price.otherwise is None:
        return _in_row(price, own)
    # Shops write 0 for "no sale price" as often as they leave the field out.
    is_set: Json = {"range": {price.name: {"gt": 0}}}
    own = {"bool": {"filter": [is_set, own]}}
    other: Json = {"range": {price.otherwise: bounds}}
    field = target.profile.schema.get(price.otherwise)
    if field is None or field.nested_path == price.nested_path:
        return _in_row(price, any_of([own, {"bool": {"filter": other, "must_not": is_set}}]))
    unset = {"bool": {"filter": within(field, other), "must_not": _in_row(price, is_set)}}
    return any_of([_in_row(price, own), unset])


def _price_sort(price: PriceField, order: Order, options: Json) -> Json:
    options = options | {"mode": "max" if order.descending else "min"}
    if price.nested_path:
        row = {"filter": {"bool": {"filter": _row_terms(price)}}} if price.where else {}
        options["nested"] = {"path": price.nested_path} | row
    if price.otherwise is None:
        return {price.name: options | {"unmapped_type": "double"}}
    missing = -1 if order.descending else _BEYOND_ANY_PRICE
    params = {"own": price.name, "other": price.otherwise, "missing": missing}
    return {"_script": options | {"type": "number", "script": {"source": _EITHER_PRICE, "params": params}}}
