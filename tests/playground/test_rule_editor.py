import pytest

from purport.index.rules import import_rules, load_rules
from purport.ingest.rules.read import read_rules
from support.playground import ids, in_the_north
from support.proxy import eventually

QUERQY = 'lamp =>\n  SYNONYM(0.5): light\n  UP(10): steel\n"desk" =>\n  DOWN(20): * {"term": {"shop": "south"}}\n'


def search(proxy, shop, text):
    return proxy("POST", f"/{shop}/_search", {"query": {"match": {"title": text}}}).ids


def test_a_draft_is_previewed_and_goes_live_only_when_saved(api, proxy, shop):
    draft = "# The lamp sells with a desk.\n\npin: [desk] => lamp\n"
    [tried] = api.post("rules/preview", text=draft)["queries"]
    assert (tried["text"], ids(tried["after"])[0]) == ("desk", "lamp")
    assert "lamp" not in ids(tried["before"]) + search(proxy, shop, "desk")
    assert api.save(draft).json["text"] == draft
    assert search(proxy, shop, "desk")[0] == "lamp"
    assert api.save("").json["sets"] == {"playground": 0}
    assert "lamp" not in search(proxy, shop, "desk")


def test_the_preview_tries_the_shoppers_searches_that_the_change_touches(api, proxy, shop):
    for text in ("tall steel lamp", "pine desk"):
        search(proxy, shop, text)
    eventually(lambda: "pine desk" in str(api.get("report")["commonest"]))
    preview = api.post("rules/preview", text="bury: lamp => steel", queries=["stool"])
    assert [tried["text"] for tried in preview["queries"]] == ["stool", "tall steel lamp", "lamp"]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("bost: desk => oak", "'boost'"),
        ("boost: desk => prise:<100", "'price'"),
        ('filter: desk => {"nonsense": {}}', "refuses"),
        ("[solr]", "Open 'solr'"),
    ],
)
def test_a_mistake_is_given_with_its_line_and_nothing_is_saved(api, line, says):
    draft = f"synonym: desk, bureau\n\n{line}\n"
    refused = api.save(draft)
    assert refused.status == 422
    for reply in (api.post("rules/preview", text=draft), refused.json):
        [fault] = reply["faults"]
        assert fault["line"] == 3
        assert says in fault["reason"]
    assert api.get("rules")["text"] == ""


def test_somebody_elses_change_is_not_overwritten(api):
    revision = api.get("rules")["revision"]
    api.save("synonym: desk, bureau\n")
    assert api("PUT", "rules", {"text": "synonym: lamp, light", "revision": revision}).status == 409
    assert api.get("rules")["text"] == "synonym: desk, bureau\n"


def test_imported_rules_survive_a_save_of_any_set(api, client, shop):
    revision = api.get("rules")["revision"]
    imported = import_rules(client, shop, read_rules(QUERQY, "rules.txt")).after.sets["querqy"]
    assert api("PUT", "rules", {"text": "synonym: desk, bureau", "revision": revision}).status == 200
    assert [rule.origin for rule in load_rules(client, shop).sets["querqy"]] == [rule.origin for rule in imported]
    api.save(api.get("rules?set=querqy")["text"] + "literal: under 21\n", "querqy")
    assert load_rules(client, shop).sets["querqy"][:-1] == imported


def test_an_import_into_the_set_replaces_the_typed_text(api, client, shop):
    api.save("# mine\nsynonym: desk, bureau\n")
    import_rules(client, shop, read_rules("lamp, light", "synonyms.txt", set_name="playground"))
    assert api.get("rules")["text"] == "synonym: lamp, light\n"


@pytest.mark.parametrize(
    "options",
    [
        {"like": {"top": 3}},
        {"like": {"ids": ["dear"]}},
        {"like": {"ids": ["dear"], "substitutes": True}},
        {"like": {"unlike": ["lamp"]}},
        {"literal": ["word:0-8"]},
        {"remove": ["synonym:4-8", "price:0-19"]},
    ],
)
def test_no_example_or_chip_lets_a_pin_past_a_filter_or_a_limit(api, options):
    assert api.save("pin: desk => south, dear, cheap").status == 200
    found = api.proxy("POST", f"/{api.index}/_search", {**in_the_north(), "ext": {"purport": options}}).ids
    assert "cheap" in found and not {"south", "dear"} & set(found)
