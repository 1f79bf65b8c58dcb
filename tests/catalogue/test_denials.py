import pytest

from purport.catalogue.denials import MOST_LISTED, DenialAspect
from purport.catalogue.product import read_product
from purport.model.roles import Role, Roles
from purport.resources import load_lexicon
from purport.understand.things import key_of

ROLES = Roles({Role.TITLE: ("title",), Role.INGREDIENTS: ("ingredients",)})
ASPECT = DenialAspect(load_lexicon())
# A title, a thing, and whether the product says that it lacks the thing and has none of it.
DENIALS = [
    ("Nut-free bar", "nut", True),
    ("Contains no nuts", "nut", True),
    ("No peanuts", "nut", True),
    ("Free from: gluten, dairy and nuts", "nut", True),
    ("Nut, soy and gluten free", "nut", True),
    ("No artificial colors, flavors or preservatives", "preservative", True),
    ("Stroller, no car seat", "car seat", True),
    ("Dairy free cheese", "dairy", True),
    ("Ohne Zucker", "sugar", True),
    ("Nut free almond bar", "nut", False),
    ("May contain nuts", "nut", False),
    ("Not nut free", "nut", False),
    ("We cannot guarantee it is nut free", "nut", False),
    ("No salt, nuts, honey", "nut", False),
    ("Oats, nuts, gluten free", "nut", False),
    ("Almond and gluten free", "almond", False),
    ("No sugar almond bar", "almond", False),
    ("Sugar, free range eggs", "sugar", False),
    ("Lactose free milk", "dairy", False),
]


def read(**source):
    return ASPECT.read(read_product("1", source, ROLES))


@pytest.mark.parametrize(("title", "thing", "is_denied"), DENIALS)
def test_denials(title, thing, is_denied):
    assert (key_of(thing) in ASPECT.facts(read(title=title)).get("denied", ())) == is_denied


def test_ingredients_are_affirmed_but_for_false_friends():
    affirmed = ASPECT.facts(read(title="Bar", ingredients="cocoa butter, almonds, nutmeg"))["affirmed"]
    assert {"almond", "nut"} <= set(affirmed)
    assert not {"butter", "dairi"} & set(affirmed)


@pytest.mark.parametrize(("title", "thing"), [("Contains soy, milk", "dairy"), ("Salt: no. Nuts: yes", "nut")])
def test_marks_that_an_index_loses_are_noted(title, thing):
    assert key_of(thing) in read(title=title).disguised


def test_the_profile_stays_small():
    aspect = DenialAspect(load_lexicon())
    for number in range(MOST_LISTED + 10):
        product = read_product(str(number), {"title": "No nuts. Contains soy, milk"}, ROLES, "shop", number)
        aspect.count(product, aspect.read(product))
    denials = aspect.summary()
    assert len(denials.denying["nut"]) == MOST_LISTED
    assert "dairi" in denials.untold and "dairi" not in denials.affirming
