from purport.catalogue.product import read_product
from purport.catalogue.words import WordAspect
from purport.model.roles import Role, Roles
from purport.resources import load_lexicon


def test_one_off_serial_numbers_do_not_pile_up(monkeypatch):
    monkeypatch.setattr("purport.catalogue.words.MOST_SERIALS", 100)
    words, roles = WordAspect(load_lexicon()), Roles({Role.TITLE: ("title",)})
    for title in ["Zither 77", "Drill 18000", "Saw 18000", *(f"Bolt {100_000 + n}" for n in range(9997))]:
        words.count(read_product("", {"title": title}, roles), [])
    assert words.summary().words.keys() == {"zither", "77", "drill", "saw", "18000", "bolt"}
