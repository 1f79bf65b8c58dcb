"""Filters and sorts on a real cluster, for each way that shops store a price."""

import pytest

from purport.catalogue.schema import flatten
from purport.model.limits import Limit, Order
from purport.model.profile import Profile
from purport.model.roles import PriceField, Role, Roles
from purport.model.scope import Scope
from purport.render.limits import limit_filter, order_sort
from purport.render.target import Target

PRICES = {"a": 9.99, "b": 19.99, "c": 20.0, "d": 100.0}
ROWS = {"type": "nested", "properties": {"group": {"type": "keyword"}, "price": {"type": "float"}}}
TYPES = {"price": "float", "cents": "long", "written": "keyword", "sale": "float", "list": "float", "euros": "float"}
MAPPINGS = {
    "properties": {name: {"type": kind} for name, kind in TYPES.items()}
    | {
        "rows": ROWS,
        "day": {"type": "date", "format": "dd/MM/yyyy"},
        "year": {"type": "short"},
        "stars": {"type": "float"},
    }
}
FIELDS = [
    PriceField("price"),
    PriceField("cents", scale=100),
    PriceField("written"),
    PriceField("rows.price", nested_path="rows", where={"rows.group": "guest"}),
    PriceField("sale", otherwise="list"),
]
LIMITS = {
    Limit("price", "", high=19.99): "ab",
    Limit("price", "", high=19.99, high_included=False): "a",
    Limit("price", "", low=19.99): "bcd",
    Limit("price", "", low=19.99, low_included=False): "cd",
    Limit("price", "", 10, 20): "bc",
}


@pytest.fixture(scope="module")
def search(client, module_index_name):
    client.indices.create(index=module_index_name, body={"mappings": MAPPINGS})
    sales = {
        "a": {"sale": 9.99, "list": 500},
        "b": {"sale": 0, "list": 19.99},
        "c": {"list": 20},
        "d": {"sale": 100, "list": 1},
    }
    for year, (id, price) in enumerate(PRICES.items(), 2020):
        rows = [{"group": "guest", "price": price}, {"group": "trade", "price": 120 - price}]
        source = {"price": price, "cents": round(price * 100), "written": str(price), "euros": price / 2, "rows": rows}
        others = {"day": f"31/12/{year}", "year": year, "stars": year - 2018}
        client.index(index=module_index_name, id=id, body=source | sales[id] | others)
    client.indices.refresh(index=module_index_name)

    def run(**body):
        return "".join(hit["_id"] for hit in client.search(index=module_index_name, body=body)["hits"]["hits"])

    return run


def target(*prices, shopper=None, **fields):
    roles = Roles({Role(role): (name,) for role, name in fields.items()}, prices, "USD")
    return Target(Profile(schema=flatten(MAPPINGS), roles=roles), Scope((), price=shopper))


@pytest.mark.parametrize("price", FIELDS, ids=lambda price: price.name)
def test_limits_hold_to_the_cent(search, price):
    found = {limit: "".join(sorted(search(query=limit_filter(limit, target(price))))) for limit in LIMITS}
    assert found == LIMITS


@pytest.mark.parametrize("price", FIELDS, ids=lambda price: price.name)
def test_orders(search, price):
    assert [search(sort=order_sort(Order("price", down), target(price))) for down in (False, True)] == ["abcd", "dcba"]


def test_the_shoppers_own_price_applies(search):
    trade = PriceField("rows.price", nested_path="rows", where={"rows.group": "trade"})
    assert search(query=limit_filter(Limit("price", "", high=50), target(FIELDS[3], shopper=trade))) == "d"


def test_a_named_currency_picks_its_field(search):
    shop = target(FIELDS[0], PriceField("euros", currency="EUR"))
    assert search(query=limit_filter(Limit("price", "", low=50, high=50, currencies=("EUR",)), shop)) == "d"


@pytest.mark.parametrize("field", ["day", "year"])
def test_dates(search, field):
    limit = Limit("date", "", "2021-01-01", "2022-01-01", high_included=False)
    assert search(query=limit_filter(limit, target(date=field))) == "b"
    assert search(sort=order_sort(Order("date", True), target(date=field))) == "dcba"


def test_ratings(search):
    assert sorted(search(query=limit_filter(Limit("rating", "", low=4), target(rating="stars")))) == ["c", "d"]


def test_no_field_or_no_rate_gives_no_clause():
    assert limit_filter(Limit("price", "", high=5, unapplied="no rate"), target(FIELDS[0])) is None
    assert limit_filter(Limit("rating", "", low=4), target()) is None
    assert order_sort(Order("price", False), target()) == []
