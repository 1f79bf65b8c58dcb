import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.catalogue.roles import detect_roles
from purport.catalogue.schema import flatten
from purport.model.errors import PurportError
from purport.model.roles import Doubt, Overrides, PriceField, Role
from purport.resources import load_lexicon


def detect(rows, properties=None, **overrides):
    schema = properties and flatten({"properties": properties})
    return detect_roles(schema, rows, Overrides(**overrides), load_lexicon())


ROLES = [
    ("productName", "Oak desk", "title"),
    ("PRODUCT_TITLE", "Oak desk", "title"),
    ("nombre_producto", "Mesa de roble", "title"),
    ("Artikelbezeichnung", "Schreibtisch", "title"),
    ("name.fr", "Bureau", "title"),
    ("Kurzbeschreibung", "Aus Eiche", "description"),
    ("Body (HTML)", "<p>Solid</p>", "description"),
    ("Artikelnummer", "A-100", "code"),
    ("référence", "A-100", "code"),
    ("Variant Barcode", 4006381333931, "code"),
    ("nom_marque", "Acme", "brand"),
    ("manufacturer.name", "Acme", "brand"),
    ("articleType", "Shorts", "category"),
    ("baseColour", "Grey", "colour"),
    ("available_colors", "Grey", "colour"),
    ("Zutaten", "Zucker", "ingredients"),
    ("In stock?", True, "stock"),
    ("avg_rating", 4.5, "rating"),
    ("createdAt", "2024-01-02", "date"),
    ("item_group_id", "7", "variant_group"),
    ("Image Src", "https://shop.example/a.jpg", "image"),
    ("rating_count", 4, None),
    ("rating_summary", 90, None),
    ("updated_at", "2024-01-02", None),
    ("url_key", "oak-desk", None),
    ("category_ids", "3", None),
    ("country_code", "DE", None),
    ("type", "configurable", None),
    ("performance_fabric", "Yes", None),
    ("Option1 Name", "Color", None),
    ("additional_attributes", "size=XS,color=Black", None),
    ("is_qty_decimal", 0, None),
    ("supplier_notes", "pays late", None),
]


@pytest.mark.parametrize(("name", "value", "role"), ROLES)
def test_role_of_a_field(name, value, role):
    roles = detect([{"headline": "Oak desk", name: value}])
    assert next((found for found, paths in roles.fields.items() if name in paths), None) == role


def test_a_title_is_found_by_its_values_when_no_name_says_so():
    rows = [{"a": "Home", "b": f"Oak desk {word}"} for word in ("small", "wide", "tall")]
    assert detect(rows).of(Role.TITLE) == ("b",)


PRICES = [
    ({"price": 9.5, "cost_price": 3.5, "msrp": 12.5}, PriceField("price")),
    ({"Regular price": 20, "Sale price": 15}, PriceField("Sale price", otherwise="Regular price")),
    ({"price": 20, "discount_price": 15}, PriceField("discount_price", otherwise="price")),
    ({"price": 15, "regular_price": 20, "sale_price": 15}, PriceField("price")),
    ({"price": 20, "final_price": 15}, PriceField("final_price")),
    ({"wholesale_price": 10, "retail_price": 20}, PriceField("retail_price")),
    ({"prix_ht": 10, "prix_ttc": 12}, PriceField("prix_ttc")),
    ({"Einkaufspreis": 5, "Verkaufspreis": 12}, PriceField("Verkaufspreis")),
    ({"price_10_1": 10, "price_0_1": 12}, PriceField("price_0_1")),
    ({"priceInCents": 1999}, PriceField("priceInCents", 100)),
    ({"price_eur": 10, "price_usd": 12}, PriceField("price_usd", currency="USD")),
    ({"min_price": 10, "max_price": 12}, PriceField("min_price")),
    ({"attributes.price": 5, "shipping_price": 4}, PriceField("attributes.price")),
    ({"price_de": 5, "price_us": 6}, PriceField("price_us")),
    ({"cost_price": 5, "shipping_price": 4}, None),
]


@pytest.mark.parametrize(("row", "price"), PRICES)
def test_default_price(row, price):
    assert next(iter(detect([row]).prices), None) == price


@pytest.mark.parametrize(
    ("kind", "amounts", "beside", "scale"),
    [
        ("float", [11745, 5810], {}, 1),
        ("long", [150, 480, 120, 30], {}, 1),
        ("long", [1999], {"formatted_price": "$19.99"}, 100),
        ("long", [1999], {"currency": "JPY"}, 1),
    ],
)
def test_the_data_settles_the_unit(kind, amounts, beside, scale):
    properties = {"price": {"type": kind}} | {name: {"type": "keyword"} for name in beside}
    assert detect([{"price": amount, **beside} for amount in amounts], properties).prices[0].scale == scale


def test_real_doubt_names_the_flag():
    with pytest.raises(Doubt, match="--price-unit cents"):
        detect([{"price": 1999}], {"price": {"type": "long"}})
    with pytest.raises(Doubt, match="--price-field price_gold or --price-field price_silver"):
        detect([{"price_gold": 5, "price_silver": 6}])


def test_nested_rows_put_the_public_first_unless_told():
    row = {"amount": {"type": "float"}, "group": {"type": "keyword"}}
    properties = {"prices": {"type": "nested", "properties": row}}
    rows = [{"prices": [{"group": "b2b", "amount": 8}, {"group": "guest", "amount": 10}]}]
    assert [price.where["prices.group"] for price in detect(rows, properties).prices] == ["guest", "b2b"]
    assert detect(rows, properties, price_where={"prices.group": "b2b"}).prices[0].where == {"prices.group": "b2b"}
    with pytest.raises(PurportError, match="--price-where"):
        detect(rows, properties, price_where={"group": "b2b"})


def test_a_price_among_nested_attributes_is_never_swapped_for_another_attribute():
    properties = {"specs": {"type": "nested", "properties": {"name": {"type": "keyword"}, "value": {"type": "float"}}}}
    rows = [{"specs": [{"name": name, "value": 9.5} for name in ("weight", "purchase_price", "price")]}]
    expected = PriceField("specs.value", 1, "specs", {"specs.name": "price"}, is_attribute=True)
    assert detect(rows, properties).prices == (expected,)
    (told,) = detect(rows, properties, price_field="specs.value", price_where={"specs.name": "weight"}).prices
    assert (told.where, told.is_attribute) == ({"specs.name": "weight"}, True)


def test_a_price_that_only_child_documents_have_would_hide_their_parents():
    properties = {"link": {"type": "join"}, "title": {"type": "text"}, "price": {"type": "float"}}
    rows = [{"link": "product", "title": "Oak desk"}, {"link": {"name": "offer", "parent": "1"}, "price": 9.5}]
    assert detect(rows, properties).prices == ()
    assert detect(rows, properties, price_field="price").prices == (PriceField("price"),)


def test_a_misspelt_override_gets_the_near_name():
    with pytest.raises(PurportError, match="Change it to 'brand'"):
        detect([{"brand": "Acme"}], fields={Role.BRAND: ("brnad",)})


def test_every_integration_has_its_price_and_a_title(shared):
    for path in sorted(shared.glob("sites/*.json")):
        site = json.loads(path.read_text())
        expected = site["price_field"]
        scale = 100 if expected["unit"] == "cents" else None
        roles = detect(list(site["docs"].values()), site["mapping"]["mappings"]["properties"], price_scale=scale)
        price = roles.prices[0]
        assert (price.name, price.scale, price.where) == (expected["field"], scale or 1, expected["where"] or {})
        assert roles.of(Role.TITLE)


NAMES = st.text(max_size=12) | st.sampled_from([name for name, _, _ in ROLES] + ["price", "sale_price"])
VALUES = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=20)


@given(st.lists(st.dictionaries(NAMES, VALUES, max_size=6), max_size=4))
def test_no_field_of_any_rows_gets_two_roles(rows):
    paths = [path for paths in detect(rows).fields.values() for path in paths]
    assert len(paths) == len(set(paths))
