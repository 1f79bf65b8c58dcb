import json

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.engine.state import StateStore, state_index
from purport.index import refresh
from purport.index.attach import attach
from purport.index.profiles import load_profile
from purport.index.surveyor import survey_here
from purport.library import Catalogues
from purport.model.roles import Overrides, Role

TEXT = {"type": "text", "analyzer": "english"}
PRODUCTS = {
    "cheap": {"title": "Oak desk", "sku": "FX-1001", "price": 15000},
    "dear": {"title": "Oak desk 200 under shelf", "sku": "FX-2002", "price": 48000},
    "lamp": {"title": "Steel lamp", "sku": "FX-4004", "price": 3000},
}


def create(client, name, products=PRODUCTS, alias=None, price="price", **mappings):
    properties = {"title": TEXT, "sku": TEXT, price: {"type": "long"}}
    body = {"mappings": {"properties": properties, **mappings}, "aliases": {alias: {}} if alias else {}}
    client.indices.create(index=name, body=body)
    for id, product in products.items():
        client.index(index=name, id=id, body={price if key == "price" else key: one for key, one in product.items()})
    client.indices.refresh(index=name)


@pytest.fixture
def shop(client, index_name):
    create(client, f"{index_name}_v1", alias=index_name)
    attach(client, index_name, Overrides(price_scale=100))
    yield index_name
    StateStore(client).delete("profile", index_name)


def loaded(client):
    catalogues = Catalogues(client)
    catalogues.refresh()
    return catalogues


def hits(client, name, text):
    body = {"query": {"multi_match": {"query": text, "fields": ["title", "sku"]}}}
    outcome = loaded(client).rewriter(name).decide(body, lambda probe: client.search(index=name, body=probe))
    return [hit["_id"] for hit in client.search(index=name, body=outcome.body or body)["hits"]["hits"]]


def check(client, name, **arguments):
    client.delete(index=state_index(), id="lease:refresh", ignore=404)
    refresh.Refresher(client).check([name], **arguments)


def test_a_product_added_since_the_last_refresh_is_found(client, shop):
    client.index(index=shop, id="new", body={"title": "Walnut clamp", "sku": "FX-4005", "price": 900}, refresh=True)
    assert "new" in hits(client, shop, "clamp")  # one letter from a word that the profile knows
    for text in ("walnut", "FX-4005", "fx4005"):
        assert hits(client, shop, text)[0] == "new", text


def test_names_that_lead_to_the_profile(client, shop):
    catalogues = loaded(client)
    assert all(catalogues.rewriter(name) for name in (shop, f"{shop}_v1", f"{shop},{shop}_v1"))
    assert not any(catalogues.rewriter(name) for name in ("elsewhere", f"{shop},elsewhere", "*"))


def test_a_rebuild_is_followed_with_the_users_answers_but_not_while_empty(client, shop, monkeypatch):
    monkeypatch.setattr(refresh, "survey_in_child", survey_here)  # a child takes seconds to start
    client.indices.delete(index=f"{shop}_v1")
    create(client, f"{shop}_v2", {}, alias=shop)
    check(client, shop)
    assert load_profile(client, shop).vocabulary.products == 3
    client.indices.delete(index=f"{shop}_v2")
    create(client, f"{shop}_v3", alias=shop, price="final_price")
    check(client, shop)
    assert hits(client, shop, "oak desk under $200") == ["cheap"]


def test_a_damaged_profile_is_built_again(client, shop):
    client.update(index=state_index(), id=f"profile:{shop}", body={"doc": {"data": "AAAA"}}, refresh=True)
    assert loaded(client).rewriter(shop) is None
    check(client, shop, damaged={shop})
    assert hits(client, shop, "oak desk under $200") == ["cheap"]


def test_values_kept_out_of_source_are_read(client, index_name):
    properties = {"title": {"type": "text", "store": True}, "sku": {"type": "keyword"}, "price": {"type": "long"}}
    products = {"one": {"title": "Oak desk", "sku": "FX-1001", "price": 30}}
    create(client, index_name, products, properties=properties, _source={"enabled": False})
    profile = attach(client, index_name)
    StateStore(client).delete("profile", index_name)
    assert (profile.roles.of(Role.CODE), profile.roles.prices[0].scale) == (("sku",), 1)
    assert profile.vocabulary.words["oak"] == 1


def test_attach_names_the_flag_and_detach_undoes_it(client, cluster_url, index_name):
    def purport(*arguments):
        return CliRunner().invoke(main, [*arguments, index_name, "--upstream", cluster_url])

    create(client, index_name)
    assert "--price-unit cents" in purport("attach").output
    shown = json.loads(purport("attach", "--price-unit", "cents", "--json").stdout)
    assert {row["role"] for row in shown["roles"]} == {"title", "price", "code"}
    assert "in cents" in purport("attach").output
    assert purport("detach").exit_code == 0
    assert not [name for _, name in StateStore(client).revisions() if name == index_name]


def test_each_customer_groups_row_shows_its_own_prices(client, cluster_url, index_name):
    rows = [{"group": 0, "amount": 9.5}, {"group": 2, "amount": 7.5}]
    create(client, index_name, {"one": {"prices": rows}}, properties={"prices": {"type": "nested"}})
    result = CliRunner().invoke(main, ["attach", index_name, "--json", "--upstream", cluster_url])
    StateStore(client).delete("profile", index_name)
    assert [row["samples"] for row in json.loads(result.stdout)["roles"]] == [["9.5"], ["7.5"]]
