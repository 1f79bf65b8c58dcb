from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.model.limits import Limit, Order
from purport.model.profile import Profile
from purport.model.reading import Evidence
from purport.model.roles import PriceField, Roles
from purport.model.schema import Field
from purport.model.settings import Settings
from purport.model.vocabulary import Vocabulary
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize
from support.surveyed import READER

# Each interval, with the queries that mean it. `|` marks the ends of the words that are read.
LIMITS = {
    "(, 50)": [
        "scarf |under $50|",
        "|below 50 dollars| scarf",
        "scarf |less than 50$|",
        "scarf |<$50|",
        "scarf |under fifty bucks|",
        "scarf |UNDER USD50|",
        "scarf |cheaper than €50|",
        "|sub-$50| scarf",
        "scarf |for less than £50| please",
        "scarf |that costs less than 50|",
        "scarf (|under $50|)",
        "scarf |under rs. 50/-|",
        "ssd 1tb |under $50|",
        "bufanda |por menos de 50 euros|",
        "écharpe |à moins de 50 €|",
        "Schal |für unter 50€|",
    ],
    "(, 50]": [
        "scarf |up to $50|",
        "scarf |$50 or less|",
        "|$50 and under| gifts",
        "scarf |max $50|",
        "scarf |50 euro max|",
        "scarf |not over $50|",
        "scarf |no more than 50 usd|",
        "scarf |not exceeding $50|",
        "|my budget is $50| scarf",
        "scarf |$50 budget|",
        "scarf |budget 50|",
        "bufanda |que no pase de 50 euros|",
        "écharpe |pas plus de 50 €|",
        "Schal |bis 50 Euro|",
        "Schal |nicht teurer als 50 Euro|",
    ],
    "(100, )": [
        "dresses |over $100|",
        "dresses |more than a hundred dollars|",
        "vestido |de más de 100 €|",
        "Kleid |über 100 €|",
    ],
    "[100, )": [
        "dress |$100+|",
        "dress |at least $100|",
        "dress |from $100|",
        "dress |not under $100|",
        "Kleid |ab 100 €|",
    ],
    "[20, 50]": [
        "bag |between $20 and $50|",
        "bag |from 20$ to 50$|",
        "bag |$20-$50|",
        "bag |$20-50|",
        "bag |20 to 50 dollars|",
        "bag |between $50 and $20|",
        "iphone 11 |$20 - $50|",
        "bag |priced 20-50|",
        "bolso |de 20 a 50 euros|",
        "sac |entre 20 et 50 €|",
        "Tasche |von 20 bis 50 €|",
    ],
    "[400, 600]": ["sofa |around $500|", "sofa |~$500|", "sofa |$500ish|", "sofa |in the $500 range|"],
    "(, 1299)": [
        "sofa |under $1,299.00|",
        "Sofa |unter 1.299,00 €|",
        "canapé |moins de 1 299 €|",
        "sofá |menos de 1.299 €|",
    ],
    "(, 150000)": ["bike |under rs 1.5 lakh|", "bike |under ₹1,50,000|", "bike |under $150k|"],
    "[10000, 15000]": ["phone |10-15k rupees|", "phone |between rs 10k and 15k|"],
    "[500, 2000]": ["phone |$500-2k|"],
    "(, 12.5)": ["mug |under twelve dollars and fifty cents|", "Tasse |unter 12,50 €|", "tasse |moins de 12€50|"],
    "(, 0.99)": ["pen |under 99 cents|", "pen |under $.99|"],
}
GUESSES = {
    "desk under 59": "(, 59)",
    "laptop under 1.5k": "(, 1500)",
    "boots under a grand": "(, 1000)",
    "boots under two grand": "(, 2000)",
    "under 700 kurta": "(, 700)",
    "kurta under 500 in red": "(, 500)",
    "jacket from 1850 to 2500": "[1850, 2500]",
    "shoes for men above 2000": "(2000, )",
    "gifts for women under 20": "(, 20)",
    "shirts 500-1000": "[500, 1000]",
    "iphone 12 under 400": "(, 400)",
    "laptop for $500": "(, 500]",
}
NOT_PRICES = [
    "under armour 2 pack socks",
    "$25 gift card",
    "gift card for $25",
    "toys for kids under 5",
    "tv under 40 inches",
    "oak desk under 104 in wide",
    "tv under 40-inch",
    "under cabinet light 12 inch",
    "vitamins for women over 50",
    "over 50 multivitamin",
    "under 100 calorie snacks",
    "tent for up to 6 people",
    "dumbbells under 20 pounds",
    "dress size under 10",
    "puzzle over 1000 pieces",
    "backpack over 20 pockets",
    "songs from 1980 to 1989",
    "baby clothes 0-3 months",
    "air max 270",
    "rug under a grand piano",
    "iphone 11 - $300",
    "50 cent poster",
    "sign up to $10 off",
    "2 for $5 candy",
    "Spielzeug ab 3 Jahren",
    "juguetes hasta 3 años",
]


def limits(query, context=None):
    text = tokenize(query)
    readings = READER.read(text, context or Context())
    return [(text.typed(one.first, one.last), one) for one in readings if getattr(one.meaning, "on", None) == "price"]


def interval(limit):
    low = "(" if limit.low is None else f"{'[' if limit.low_included else '('}{limit.low:g}"
    high = ")" if limit.high is None else f"{limit.high:g}{']' if limit.high_included else ')'}"
    return f"{low}, {high}"


def shop(currency=None, pairs=None, **settings):
    vocabulary = Vocabulary(products=100, title_pairs=pairs or {})
    profile = Profile(roles=Roles(prices=(PriceField("price"),), currency=currency), vocabulary=vocabulary)
    return Context(profile, Settings(**settings))


@pytest.mark.parametrize(("expected", "query"), [(key, query) for key, queries in LIMITS.items() for query in queries])
def test_explicit_limits(expected, query):
    [(typed, reading)] = limits(query.replace("|", ""))
    assert (typed, interval(reading.meaning), reading.evidence) == (query.split("|")[1], expected, Evidence.WORDING)


@pytest.mark.parametrize(("query", "expected"), GUESSES.items())
def test_a_bare_number_is_a_guess(query, expected):
    [(_, reading)] = limits(query)
    assert (interval(reading.meaning), reading.evidence) == (expected, Evidence.GUESS)


@pytest.mark.parametrize("query", NOT_PRICES)
def test_other_numbers_are_not_prices(query):
    assert limits(query) == []


@pytest.mark.parametrize(
    ("query", "descending"),
    [("cheapest blender", False), ("most expensive watch", True), ("móvil más barato", False), ("teuerste Uhr", True)],
)
def test_orders(query, descending):
    assert [reading.meaning for _, reading in limits(query)] == [Order("price", descending)]


def test_a_foreign_currency_is_converted_at_the_given_rate():
    [(_, reading)] = limits("bag under €50", shop("USD", rates={"EUR": 1.1}))
    assert reading.meaning == Limit("price", "under €50 ($55)", high=55, high_included=False, currencies=("USD",))


@pytest.mark.parametrize(("currency", "is_applied"), [("USD", False), ("EUR", True), (None, True)])
def test_a_currency_with_no_rate_is_left_unapplied(currency, is_applied):
    [(_, reading)] = limits("bag under €50", shop(currency))
    assert (reading.meaning.unapplied is None) == is_applied


def test_a_dollar_is_the_shops_own_dollar():
    [(_, reading)] = limits("bag under $50", shop("CAD"))
    assert (reading.meaning.high, reading.meaning.unapplied) == (50, None)


def test_pounds_are_money_where_prices_are_in_pounds():
    assert [interval(reading.meaning) for _, reading in limits("dress under 20 pounds", shop("GBP"))] == ["(, 20)"]


def test_the_catalogue_settles_weak_comparators():
    context = shop(pairs={"air max": 1, "under 50": 1})
    assert limits("air max 90", context) == limits("air max $90", context) == []
    assert [typed for query in ("laptop max 500", "gifts under 50") for typed, _ in limits(query, context)] == [
        "max 500",
        "under 50",
    ]


def test_a_catalogue_without_prices_reports_a_limit_as_unapplied():
    profile = replace(Profile(), schema={"title": Field("title", "text", "title")})
    ((typed, reading),) = limits("cheapest bag under $50", Context(profile))
    assert (typed, reading.meaning.unapplied) == ("under $50", "the catalogue has no prices")
    assert limits("bag under 50", Context(profile)) == []


@given(st.integers(1, 10**8), st.sampled_from(["under ${:,.2f}", "under {:.2f} usd", "unter {:_.2f} €"]))
def test_any_amount_is_read_to_the_cent(cents, form):
    typed = form.format(cents / 100)
    typed = typed.replace(".", ",").replace("_", ".") if "€" in form else typed
    assert [reading.meaning.high for _, reading in limits(f"lamp {typed}")] == [cents / 100]
