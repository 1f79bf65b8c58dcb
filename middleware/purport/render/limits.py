"""Filters and sorts on the site's own price, rating and date fields."""

from datetime import UTC, datetime

from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.roles import PriceField, Role
from purport.model.schema import DATE_TYPES, KEYWORD_TYPES
from purport.render.clauses import any_of
from purport.render.target import Target, within

_WRITTEN_IN_RANGE = """for (def written : doc[params.field]) { try { double n = Double.parseDouble(written);
if ((params.gt == null || n > params.gt) && (params.gte == null || n >= params.gte)
&& (params.lt == null || n < params.lt) && (params.lte == null || n <= params.lte)) { return true }
} catch (NumberFormatException e) {} } return false"""
_FIRST_NUMBER = """for (def name : params.fields) { if (doc.containsKey(name) && doc[name].size() > 0) { try {
double n = Double.parseDouble(String.valueOf(doc[name].value)); if (n > 0) { return n }
} catch (NumberFormatException e) {} } } return params.missing"""
_BEYOND_ANY_PRICE = 1e15


def limit_filter(limit: Limit, target: Target) -> Json | None:
    """None where the limit cannot be honoured, or the catalogue has no field for it."""
    if limit.unapplied:
        return None
    if limit.on == "price":
        price = _price(target, limit.currencies)
        return _price_filter(limit, price, target) if price else None
    clauses = []
    for name in _fields(limit, target):
        field = target.profile.schema.get(name)
        clause = (_date_range if limit.on == "date" else _range)(name, _bounds(limit), target)
        clauses.append(within(field, clause) if field else clause)
    return or_not(any_of(clauses), limit.is_excluded) if clauses else None


def or_not(clause: Json, is_excluded: bool) -> Json:
    return {"bool": {"must_not": clause}} if is_excluded else clause


def order_sort(order: Order, target: Target) -> list[Json]:
    direction = {"order": "desc" if order.descending else "asc"}
    if order.on == "price":
        price = _price(target)
        return [_price_sort(price, direction, target)] if price else []
    return [_field_sort(name, order, direction, target) for name in _fields(order, target)]


def _field_sort(name: str, order: Order, direction: Json, target: Target) -> Json:
    field = target.profile.schema.get(name)
    rows = {"nested": {"path": field.nested_path}} if field and field.nested_path else {}
    if order.on == "rating" and _is_written(name, target):
        return _script_sort(name, None, direction | rows)
    return {name: direction | rows | {"unmapped_type": field.type if field else "long"}}


def _price(target: Target, currencies: tuple[str, ...] = ()) -> PriceField | None:
    """The price that this shopper pays, unless they named a currency that another of the prices is in."""
    roles = target.profile.roles
    prices = [price for price in (target.scope.price, *roles.prices) if price]
    named = [price for price in prices if (price.currency or roles.currency) in currencies]
    return next(iter(named or prices), None)


def _is_written(name: str, target: Target) -> bool:
    """Whether a number is indexed as a string, which the cluster would compare letter by letter."""
    field = target.profile.schema.get(name)
    return field is not None and field.type in KEYWORD_TYPES


def _range(name: str, bounds: Json, target: Target) -> Json:
    if _is_written(name, target):
        return {"script": {"script": {"source": _WRITTEN_IN_RANGE, "params": {"field": name} | bounds}}}
    return {"range": {name: bounds}}


def _script_sort(name: str, otherwise: str | None, options: Json) -> Json:
    missing = -1 if options["order"] == "desc" else _BEYOND_ANY_PRICE
    params = {"fields": [name, otherwise] if otherwise else [name], "missing": missing}
    return {"_script": options | {"type": "number", "script": {"source": _FIRST_NUMBER, "params": params}}}


def _fields(meaning: Limit | Order, target: Target) -> list[str]:
    """The main field of each role that it concerns. An office's mail and files may each have a date of their own."""
    roles = meaning.dates if meaning.on == "date" else (Role(meaning.on),)
    most = None if meaning.on == "date" and target.profile.vocabulary.people else 1
    return [name for role in roles for name in target.profile.roles.of(role)[:most]]


def _bounds(limit: Limit, scale: int = 1) -> Json:
    ends = {"gte" if limit.low_included else "gt": limit.low, "lte" if limit.high_included else "lt": limit.high}
    # 19.99 * 100 is 1998.9999999999998, which would leave out a price of 1999 cents.
    return {
        name: end if isinstance(end, str) else round(end * scale, 4) for name, end in ends.items() if end is not None
    }


def _date_range(name: str, bounds: Json, target: Target) -> Json:
    field = target.profile.schema.get(name)
    if units := target.profile.roles.epochs.get(name):
        return {"range": {name: {side: _seconds(moment) * units for side, moment in bounds.items()}}}
    if name in target.profile.roles.whole_days or (field and field.type not in DATE_TYPES):
        bounds = {side: moment[:10] for side, moment in bounds.items()}
    return {"range": {name: _date_bounds(bounds, field.type if field else "date")}}


def _seconds(moment: str) -> int:
    parsed = datetime.fromisoformat(moment)
    return int(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp())


def _date_bounds(bounds: Json, field_type: str) -> Json:
    if field_type in DATE_TYPES:
        return bounds | {"format": "strict_date_optional_time"}
    if field_type in KEYWORD_TYPES:
        return bounds
    # A numeric field holds years, and a year that an upper bound only partly covers may hold the product.
    return {"lte" if name == "lt" and day[4:10] != "-01-01" else name: int(day[:4]) for name, day in bounds.items()}


def _row_terms(price: PriceField) -> list[Json]:
    return [{"term": {name: value}} for name, value in price.where.items()]


def _in_row(price: PriceField, clause: Json) -> Json:
    """The clause, asked of the row that holds this shopper's price."""
    row = {"bool": {"filter": [*_row_terms(price), clause]}} if price.where else clause
    return {"nested": {"path": price.nested_path, "query": row}} if price.nested_path else row


def _price_filter(limit: Limit, price: PriceField, target: Target) -> Json:
    bounds = _bounds(limit, price.scale)
    own: Json = _range(price.name, bounds, target)
    if price.otherwise is None:
        return _in_row(price, own)
    # Shops write 0 for "no sale price" as often as they leave the field out.
    is_set: Json = _range(price.name, {"gt": 0}, target)
    own = {"bool": {"filter": [is_set, own]}}
    other: Json = _range(price.otherwise, bounds, target)
    field = target.profile.schema.get(price.otherwise)
    if field is None or field.nested_path == price.nested_path:
        return _in_row(price, any_of([own, {"bool": {"filter": other, "must_not": is_set}}]))
    unset = {"bool": {"filter": within(field, other), "must_not": _in_row(price, is_set)}}
    return any_of([_in_row(price, own), unset])


def _price_sort(price: PriceField, direction: Json, target: Target) -> Json:
    options = direction | {"mode": "max" if direction["order"] == "desc" else "min"}
    if price.nested_path:
        row = {"filter": {"bool": {"filter": _row_terms(price)}}} if price.where else {}
        options["nested"] = {"path": price.nested_path} | row
    if price.otherwise or _is_written(price.name, target):
        return _script_sort(price.name, price.otherwise, options)
    return {price.name: options | {"unmapped_type": "double"}}
