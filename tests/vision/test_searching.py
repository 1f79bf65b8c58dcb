"""Pictures from a catalogue file to a ranking, and through every later change of the index."""

import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from purport import vision
from purport.cli.main import main
from purport.engine.client import connect
from purport.index.choices import Choices
from purport.index.gallery import Access
from purport.index.merge import merge_file
from purport.index.profiles import load_profile
from purport.index.rollback import roll_back
from purport.index.sync import sync_index
from purport.index.upgrade import upgrade_index
from purport.index.user import User
from purport.ingest.read import CatalogueFile
from purport.model.settings import Settings
from purport.model.vector import vector_key
from purport.rewrite import Rewriter
from purport.vision.look import DEFAULT_MODEL
from support.managed import AGREEING, NO_VECTORS, load, plain_index, write_rows
from support.pictures import GREEN, NAVY, RED, WHITE, YELLOW, encoded, label, model, picture_host, rose
from support.proxy import call, running_proxy

TAGS = "Rose background red white"
SHOP = {
    "red-rose": (TAGS, rose(RED, WHITE)),
    "white-rose": (TAGS, rose(WHITE, RED)),
    "red-shirt": ("Shirt", model(RED, NAVY)),
    "sky-shirt": ("Shirt", model("#8cc0e8")),
    "blue-shirt": ("Shirt", model("#24479a")),
    "navy-shirt": ("Shirt", model(NAVY, RED)),
    "stuffed": ("Navy shirt red shirt green shirt yellow shirt black shirt navy shirts", model(NAVY)),
    "liar": ("Red shirt", model(GREEN)),
    "yellow-shirt": ("Shirt", model(YELLOW, GREEN, full_length=True)),
    "green-trousers": ("Trousers", model(YELLOW, GREEN, full_length=True)),
    "yellow-trousers": ("Trousers", model(GREEN, YELLOW, full_length=True)),
    "linen-shirt": ("Linen shirt", model(GREEN)),
    "pump": ("Water pump", label("Model KX-4471B")),
}


def rows_in(folder, shop):
    for id, (_, picture) in shop.items():
        picture.save(folder / f"{id}.png")
    return [{"id": id, "title": title, "image": f"{id}.png"} for id, (title, _) in shop.items()]


@pytest.fixture(scope="module")
def name(client, module_index_name, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    load(client, module_index_name, folder, rows_in(folder, SHOP), Choices())
    return module_index_name


def search(client, name, text, shape=lambda clause: {"query": clause}, filter_colours=False, **options):
    body = shape({"multi_match": {"query": text, "fields": ["title"], **options}}) | {"size": 20}
    body = Rewriter(load_profile(client, name), Settings(filter_colours=filter_colours)).decide(body).body or body
    return [hit["_id"] for hit in client.search(index=name, body=body)["hits"]["hits"]]


def facts(client, name, id):
    return client.get(index=name, id=id)["_source"]["purport"]


def look_of(stored):
    return (stored.get("vector") or {}).get(vector_key(DEFAULT_MODEL))


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("white rose red background", ["white-rose", "red-rose"]),
        ("red rose on a white background", ["red-rose", "white-rose"]),
        ("ivory rose crimson backdrop", ["white-rose", "red-rose"]),
        ("red background white rose", ["white-rose", "red-rose"]),
        ("white rose on red", ["white-rose", "red-rose"]),
        ("red rose against white", ["red-rose", "white-rose"]),
        ("rose blanche arrière-plan rouge", ["white-rose", "red-rose"]),
        ("red background", ["white-rose", "red-rose"]),
        ("weiße Rose roter Hintergrund", ["white-rose", "red-rose"]),
        ("rose blanche sur fond rouge", ["white-rose", "red-rose"]),
        ("rosa blanca fondo rojo", ["white-rose"]),
        ("rosa roja fondo blanco", ["red-rose"]),
        ("navy shirts", ["navy-shirt", "blue-shirt", "stuffed", "red-shirt"]),
        ("shirt in light blue", ["sky-shirt", "navy-shirt"]),
        ("red shirt", ["red-shirt", "liar", "stuffed"]),
        ("yellow shirt", ["yellow-shirt", "red-shirt", "yellow-trousers"]),
        ("green trousers", ["green-trousers", "yellow-trousers"]),
        ("yellow trousers", ["yellow-trousers", "green-trousers"]),
    ],
)
def test_each_thing_is_ranked_by_its_own_colour(client, name, text, order):
    hits = search(client, name, text)
    assert hits[0] == order[0]
    assert [id for id in hits if id in order] == order


def test_colours_are_graded_where_another_word_is_missing(client, name):
    hits = search(client, name, "navy linen shirt")
    assert hits.index("navy-shirt") < hits.index("blue-shirt") < hits.index("red-shirt")


def test_a_picture_stands_in_for_a_word_that_the_site_requires(client, name):
    assert search(client, name, "red shirt", operator="and") == ["red-shirt", "liar", "stuffed"]


@pytest.mark.parametrize("operator", ["or", "and"])
@pytest.mark.parametrize(
    "shape",
    [
        lambda clause: {"query": clause, "min_score": 0.1},
        lambda clause: {"query": {"bool": {"must": clause, "should": {"term": {"id": "pump"}}}}},
        lambda clause: {"query": {"function_score": {"query": clause, "boost_mode": "sum", "weight": 2}}},
    ],
)
def test_pictures_count_where_the_site_keeps_its_scale(client, name, shape, operator):
    hits = search(client, name, "navy shirt", shape, operator=operator)
    assert hits[:2] == ["navy-shirt", "blue-shirt"]
    assert ("red-shirt" in hits) == (operator == "or")


def test_a_picture_passes_a_colour_filter(client, name):
    hits = search(client, name, "navy shirt", filter_colours=True)
    assert hits[0] == "navy-shirt"
    assert not {"red-shirt", "yellow-shirt"} & set(hits)


def test_a_colour_field_decides_a_filter_where_a_product_has_one(client, index_name, tmp_path):
    rows = rows_in(tmp_path, {id: ("Shirt", model(NAVY)) for id in "abc"})
    load(client, index_name, tmp_path, [rows[0] | {"color": "Black"}, rows[1] | {"color": "Navy"}, rows[2]])
    assert search(client, index_name, "navy shirt", filter_colours=True, fields=["title", "color"]) == ["b", "c"]


@pytest.mark.parametrize(
    ("tags", "white", "red"),
    [
        ("White rose red background", "white rose red background", "red rose white background"),
        ("Rosa: fondo rojo, roja, blanco, blanca", "rosa blanca fondo rojo", "rosa roja fondo blanco"),
    ],
)
def test_pictures_decide_whatever_words_all_titles_share(client, index_name, tmp_path, tags, white, red):
    ids = ["red-rose", "white-rose"]
    load(client, index_name, tmp_path, rows_in(tmp_path, {id: (tags, SHOP[id][1]) for id in ids}))
    assert (search(client, index_name, red), search(client, index_name, white)) == (ids, ids[::-1])


def test_a_stuffed_listing_gains_nothing_by_having_no_picture(client, index_name, tmp_path):
    rows = [*rows_in(tmp_path, {"a": ("Shirt", model(RED))}), {"id": "b", "title": "Red shirt red shirt"}]
    load(client, index_name, tmp_path, rows)
    assert search(client, index_name, "red shirt") == search(client, index_name, "shirt") == ["a", "b"]


def test_a_colour_that_is_ruled_out_stays_out(client, name):
    hits = search(client, name, "shirt not red")
    assert "navy-shirt" in hits
    assert "red-shirt" not in hits


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_a_printed_model_number_finds_its_product(client, name):
    assert search(client, name, "kx4471b") == ["pump"]


def test_labels_find_untitled_photos(client, index_name, tmp_path, shared):
    photos = {"party": "000000000790.jpg", "washroom": "000000006818.jpg"}
    rows = [{"id": id, "image": str(shared / "data" / "photos" / file)} for id, file in photos.items()]
    load(client, index_name, tmp_path, rows)
    assert search(client, index_name, "toilets") == search(client, index_name, "inodoro") == ["washroom"]
    assert search(client, index_name, "dining table") == ["party"]


def test_a_sync_finds_the_objects_that_a_write_left_out(client, index_name, tmp_path):
    rows = rows_in(tmp_path, {"a": ("Untitled 3", rose(RED, WHITE))})
    load(client, index_name, tmp_path, rows, replace(NO_VECTORS, access=Access(detects=False)))
    assert facts(client, index_name, "a")["picture"]["lacks_objects"]
    assert [sync_index(client, index_name).corrected for _ in range(2)] == [1, 0]


def test_a_sync_restores_a_look_that_a_rollback_could_not_fetch(client, index_name, tmp_path):
    with picture_host({"/a.png": encoded(model(RED))}) as host:
        access, row = Access((host.host,)), {"id": "a", "title": "Shirt", "image": f"{host.url}/a.png"}
        load(client, index_name, tmp_path, rows_in(tmp_path, {"a": ("Shirt", model(NAVY))}), Choices())
        upgrade_index(client, index_name, NO_VECTORS)
        merge_file(client, index_name, CatalogueFile(write_rows(tmp_path, [row])), access=access)
        roll_back(client, index_name)
        assert sync_index(client, index_name, access=access).corrected == 1
    assert look_of(facts(client, index_name, "a"))


def test_bad_pictures_are_reported_and_their_products_loaded(client, cluster_url, index_name, tmp_path):
    (tmp_path / "broken.png").write_bytes(encoded(model(RED))[:200])
    with picture_host({"/red.png": encoded(model(RED))}) as host:
        images = {"broken": "broken.png", "gone": f"{host.url}/gone.png", "second": ["none.png", f"{host.url}/red.png"]}
        path = write_rows(tmp_path, [{"id": id, "title": "Shirt", "image": image} for id, image in images.items()])
        command = ["index", "load", index_name, str(path), "--no-vectors", "--json", "--upstream", cluster_url]
        report = json.loads(CliRunner().invoke(main, command).stdout)
    assert report["products"] == 3
    assert {problem["id"] for problem in report["pictures"]["problems"]} == set(images)
    assert [id for id in images if "picture" in facts(client, index_name, id)] == ["second"]


def test_a_picture_is_read_again_only_when_it_changes(client, index_name, tmp_path):
    rows = rows_in(tmp_path, {"a": ("Shirt", model(RED)), "b": ("Shirt", model(NAVY))})
    assert load(client, index_name, tmp_path, rows).pictures.analysed == 2
    model(GREEN).save(tmp_path / "b.png")
    assert load(client, index_name, tmp_path, rows).pictures.analysed == 1
    assert search(client, index_name, "green shirt") == ["b", "a"]
    assert sync_index(client, index_name, access=Access(reread=True)).pictures.analysed == 2
    before = facts(client, index_name, "a")
    (tmp_path / "a.png").unlink()
    assert sync_index(client, index_name).corrected == 0
    note = {"mappings": {"properties": {"note": {"type": "long"}}}}
    assert upgrade_index(client, index_name, replace(NO_VECTORS, mapping=note)).reindexed
    assert facts(client, index_name, "a") == before


def test_an_update_reads_the_pictures_beside_its_file(client, index_name, tmp_path):
    load(client, index_name, tmp_path, rows_in(tmp_path, {"a": ("Shirt", model(RED))}))
    (later := tmp_path / "later").mkdir()
    rows = [{"id": "a", "title": "Oxford shirt"}, *rows_in(later, {"b": ("Shirt", model(NAVY))})]
    report = merge_file(client, index_name, CatalogueFile(write_rows(later, rows))).pictures
    assert (report.analysed, report.problems) == (1, [])
    assert [search(client, index_name, f"{colour} shirt")[0] for colour in ("red", "navy")] == ["a", "b"]


def test_an_upgrade_reads_pictures_from_the_root_that_it_is_given(client, index_name, tmp_path):
    plain_index(client, index_name, rows_in(tmp_path, {"a": ("Shirt", model(RED)), "b": ("Shirt", model(NAVY))}))
    assert "--image-root" in upgrade_index(client, index_name, NO_VECTORS, AGREEING).pictures.problems[0].cause
    assert not upgrade_index(client, index_name, replace(NO_VECTORS, image_root=str(tmp_path))).reindexed
    assert search(client, index_name, "navy shirt") == ["b", "a"]


def test_without_the_extra_a_catalogue_loads_as_it_is(client, index_name, tmp_path, monkeypatch):
    monkeypatch.setattr(vision, "is_installed", lambda: False)
    notices = []
    rows = [{"id": "a", "title": "Shirt", "image": "a.png"}]
    report = load(client, index_name, tmp_path, rows, user=User(notice=notices.append))
    assert (report.products, report.pictures.problems) == (1, [])
    assert [vision.HOW_TO_INSTALL in notice for notice in notices] == [True]


def test_writes_through_the_proxy(client, cluster_url, index_name, tmp_path):
    load(client, index_name, tmp_path, rows_in(tmp_path, {"a": ("Shirt", model(RED))}), Choices())
    model(NAVY).save(tmp_path / "local.png")
    first, routes = facts(client, index_name, "a"), dict.fromkeys(["/a.png", "/b.png"], encoded(model(GREEN)))
    with (
        picture_host(routes) as allowed,
        picture_host(routes) as other,
        running_proxy(cluster_url, "--image-host", allowed.host) as proxy,
    ):

        def write(endpoint, body):
            assert call(proxy.url, "POST", f"/{index_name}/{endpoint}/a?refresh=true", body).status == 200
            return facts(client, index_name, "a")

        for kept in (write("_update", {"doc": {"title": "Oxford"}}), write("_doc", {"title": "Tee", "image": "a.png"})):
            assert (kept["picture"]["parts"], look_of(kept)) == (first["picture"]["parts"], look_of(first))
            assert len(kept["vector"]) == 2
        for refused in (f"{other.url}/a.png", "local.png"):
            fetched = write("_update", {"doc": {"image": f"{allowed.url}/a.png"}})
            assert any(term.startswith("subject|green|1") for term in fetched["picture"]["pairs"])
            assert look_of(fetched) not in (None, look_of(first))
            lost = write("_update", {"doc": {"image": refused}})
            assert not lost["picture"]
            assert (look_of(lost), sum(map(bool, lost["vector"].values()))) == (None, 1)
        lines = [
            *(
                {"update": {"_id": "b"}},
                {"doc": {"title": "Shirt", "image": f"{allowed.url}/b.png"}, "doc_as_upsert": True},
            ),
            *({"update": {"_id": "b"}}, {"doc": {"image": f"{allowed.url}/a.png"}}),
        ]
        connect(proxy.url).bulk(index=index_name, body=lines, refresh=True)
        assert sum(map(bool, facts(client, index_name, "b")["vector"].values())) == 2
        like = {"query": {"match": {"title": f"{allowed.url}/shopper.png"}}}
        assert call(proxy.url, "POST", f"/{index_name}/_search", like).status == 200
    assert (set(allowed.asked), other.asked) == (set(routes), [])
    assert sync_index(client, index_name).pictures.analysed == 1
