import json
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from purport.index.choices import Choices
from purport.index.load import load_index
from purport.index.user import User
from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError
from purport.proxy.playground.pasted import read_pasted
from support.playground import TEXT, Api, ids, in_the_north
from support.proxy import eventually

BODY = json.dumps(in_the_north())
FACETS = json.dumps(in_the_north() | {"size": 0})


def breaks(side):
    return {hit["id"]: [one["label"] for one in hit["breaks"]] for hit in side["hits"] if hit["breaks"]}


def test_hits_that_break_the_query_are_marked(api):
    reply = api.post("compare", text="desk under $200 without leather")
    assert breaks(reply["before"]) == {"dear": ["Not under $200"], "leather": ["Has leather"]}
    assert (sorted(ids(reply["after"])), breaks(reply["after"])) == (["cheap", "south"], {})
    assert {"find", "read", "render"} <= reply["stages_ms"].keys()


def test_it_shows_what_the_proxy_answers(api, proxy, shop):
    assert ids(api.post("compare", request=in_the_north())["after"]) == proxy("POST", f"/{shop}/_search", BODY).ids


@pytest.mark.parametrize("site", [in_the_north(), in_the_north("{{query}}")])
def test_a_text_is_typed_into_the_sites_request(api, site):
    reply = api.post("compare", text="desk over $100", request=site)
    assert "desk over $100" in str(reply["request"])
    assert sorted(ids(reply["after"])) == ["cheap", "dear"]


def test_a_request_that_the_cluster_refuses_is_shown_with_its_cause(api):
    reply = api.post("compare", request={"query": {"nonsense": {}}})
    assert reply["rewritten"] is None
    assert "nonsense" in reply["before"]["error"]


def test_only_web_addresses_and_inline_pictures_reach_the_page(api):
    cards = {hit["code"]: hit for hit in api.post("compare")["after"]["hits"]}
    assert (cards["ST-3001"]["image"], cards["ST-3001"]["link"]) == (None, None)
    assert cards["LP-2001"]["link"] == "https://shop.invalid/lamp"
    assert cards["DK-1001"]["image"].startswith("data:image/gif")


@pytest.mark.parametrize(
    ("id", "verdict"),
    [
        ("cheap", "Number 1, by its score."),
        ("DK-1001", "Number 1, by its score."),
        ("dear", "Missing, because the shopper asked for “under $200”."),
        ("south", "Missing, because one of the site's own filters keeps it out."),
        ("lamp", "Missing, because it lacks “desk”, “oak”."),
    ],
)
def test_why(api, id, verdict):
    assert api.post("why", request=in_the_north(), id=id)["verdict"] == verdict


def test_a_scores_parts_are_named_and_come_to_nearly_all_of_it(api):
    why = api.post("why", text=TEXT, id="cheap")
    assert {"Has “oak”", "Has “desk”"} <= {part["label"] for part in why["points"]}
    assert 0.8 * why["score"] < sum(part["points"] for part in why["points"]) <= why["score"]


def test_why_names_the_rules_that_act_on_a_product(api):
    api.save("pin: desk => lamp\nfilter: desk => -pine")
    assert api.post("why", text="desk", id="lamp")["verdict"] == "Number 1, because a rule pins it."
    assert api.post("why", text="desk", id="leather")["verdict"] == "Missing, because a filter rule keeps it out."


@pytest.mark.parametrize(
    "pasted",
    [
        BODY,
        json.dumps(in_the_north(), indent=2).replace("\n", "\r\n"),
        f"GET /elsewhere/_search?pretty\n{BODY}",
        f"POST elsewhere/_search HTTP/1.1\n\n{BODY}",
        f"{{}}\n{FACETS}\n{{}}\n{BODY}",
        f"curl -u me:secret 'https://cluster.invalid/elsewhere/_search' \\\n  -d {shlex.quote(BODY)}",
        f"curl -XPOST cluster.invalid:9200/elsewhere/_search -d{shlex.quote(BODY)}",
    ],
)
def test_a_pasted_request(api, shop, pasted):
    reply = api("POST", "parse", {"pasted": pasted})
    assert [reply.json[key] for key in ("index", "request", "text")] == [shop, in_the_north(), TEXT]
    assert b"secret" not in reply.body


def test_a_pasted_url(api):
    assert api.post("parse", pasted="http://cluster.invalid/x/_search?q=oak+desk&df=title")["text"] == "oak desk"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["curl ", "-d ", "'", "\n", "GET ", "/_search", "_msearch", "{}", "[", "?q=", BODY])))
def test_any_paste_is_read_or_refused_with_advice(proxy, shop, pieces):
    try:
        assert isinstance(read_pasted("".join(pieces), shop, proxy.gateway.catalogues)["request"], dict)
    except PurportError as error:
        assert "Paste a search" in str(error)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "says"),
    [
        ("POST", "compare", b"{", 400, "not valid"),
        ("POST", "compare", {"size": 1000}, 400, "size"),
        ("POST", "compare", {"options": {"time_zone": "Mars"}}, 400, "IANA"),
        ("POST", "compare", b"[" * 100_000, 400, "not valid"),
        ("POST", "compare", b" " * 5 * 2**20, 413, "at most"),
        ("POST", "why", {"id": "absent"}, 404, "absent"),
        ("POST", "parse", {"pasted": "DELETE /shop"}, 400, "Paste a search"),
        ("GET", "report?days=nan", None, 400, "days"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_mistakes_are_named(api, method, path, body, status, says):
    reply = api(method, path, body)
    assert reply.status == status
    assert says in reply.json["error"]["reason"]


def test_an_unknown_index(proxy):
    assert "purport attach absent" in Api(proxy, "absent").get("fields")["error"]["reason"]


def test_examples_and_fields_come_from_the_index(api):
    examples = [example["text"] for example in api.get("examples")["examples"]]
    assert "desk under $130" in examples
    assert breaks(api.post("compare", text=examples[0])["before"])
    assert {row["role"]: row["field"] for row in api.get("fields")["fields"]}["code"] == "sku"


def test_the_report_has_shoppers_searches_and_none_of_the_playgrounds(api, client, proxy, shop):
    client.indices.put_alias(index=shop, name=(alias := f"{shop}-alias"))
    proxy.gateway.catalogues.refresh()
    api.post("compare", text="only tried")
    for text in ("steel lamp", "steel lamp", "lamp under $1", "pine steel lamp"):
        proxy("POST", f"/{alias}/_search", {"query": {"match": {"title": {"query": text, "operator": "and"}}}})
    report = eventually(lambda: (report := api.get("report"))["commonest_relaxed"] and report)
    assert report["commonest"][0] == ["steel lamp", 2]
    assert report["commonest_empty"] == [["lamp under $1", 1]]
    assert report["commonest_relaxed"] == [["pine steel lamp", 1, ["pine"]]]
    assert "only tried" not in str(report)


def test_picture_files_are_shown_only_from_inside_the_image_root(client, proxy, index_name, tmp_path):
    image = pytest.importorskip("PIL.Image")
    (root := tmp_path / "shop").mkdir()
    for path in (root / "own.png", tmp_path / "private.png"):
        image.new("RGB", (64, 64), "red").save(path)
    (root / "notes.png").write_text("no picture")
    (root / "shop.csv").write_text("id,title,image\n1,Rug,own.png\n2,Mat,../private.png\n3,Throw,notes.png\n")
    load_index(client, index_name, CatalogueFile(root / "shop.csv"), Choices(vectors=False), User())
    proxy.gateway.catalogues.refresh()
    pictures = Api(proxy, index_name).post("pictures", ids=["1", "2", "3"])["pictures"]
    assert {id: url[:15] for id, url in pictures.items()} == {"1": "data:image/jpeg"}
