import pytest

from purport.catalogue.product import read_product
from purport.catalogue.stuffing import is_stuffed
from purport.model.roles import Role, Roles
from purport.rewrite.depictions import load_depictions

ROLES = Roles(
    {
        Role.TITLE: ("title",),
        Role.ATTRIBUTE: ("tags", "searchKeywords", "variants.name"),
        Role.COLOUR: ("color",),
        Role.DESCRIPTION: ("description",),
    }
)
STUFFED = [
    {"title": "Red blue green black shirt"},
    {"title": "Red shirt red shirt"},
    {"title": "Red red red shirt"},
    {"title": "Shirt jeans dress watch belt wallet cap"},
    {"title": "Shirt", "tags": ["navy shirt", "navy shirts", "shirt navy", "best navy shirt"]},
    {"title": "Red shirt", "searchKeywords": "blue, green, black"},
    {"title": "Shirt", "description": "Buy a navy shirt. " * 8},
]
HONEST = [
    {"title": "Red, white and blue shirt"},
    {"title": "Bora Bora"},
    {"title": "2 x 2 x 2 x 2"},
    {"title": "Phone case for phone stands", "tags": ["shirt", "top", "tee", "blouse", "polo", "jersey"]},
    {"title": "Shirt", "variants": [{"name": f"{colour} cotton"} for colour in ("red", "blue", "green", "black")]},
    {"title": "Shirt", "tags": "red, blue, green, black", "color": ["Red", "Blue", "Green", "Black"]},
    {"title": "Earrings", "description": "Gold and pink, and stones and beads, with a post and back"},
    {},
]


@pytest.mark.parametrize("source", STUFFED + HONEST)
def test_stuffing(source):
    assert is_stuffed(read_product("a", source, ROLES), load_depictions()) == (source in STUFFED)
