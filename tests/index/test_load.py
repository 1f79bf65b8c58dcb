import json
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.embed.encoder import DEFAULT_MODEL, load_encoder
from purport.engine.client import connect
from purport.index.choices import Choices
from purport.index.merge import merge_file
from purport.index.profiles import load_profile
from purport.index.prune import prune_index
from purport.index.rollback import roll_back
from purport.index.status import index_status
from purport.index.user import User
from purport.index.versions import Versions
from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError
from purport.model.vector import vector_field
from support.managed import AGREEING, documents, found, load, plain_index, products, write_rows
from support.relay import Relay, error
from support.traffic import Traffic

VARIED = [
    {"id": "a", "title": "<b>Red</b> dresses", "price": 20, "status": "active", "ean": 95205603217, "stock": 3},
    {"id": "b", "title": "Café table 24x8", "price": 19.99, "added": "2024-05-01", "mixed": 7},
    {"id": "c", "title": "Walnut sideboard", "price": 300, "variants": [{"size": "S", "n": 1}, {"size": "L", "n": 2}]},
    {"id": "d", "title": "Garden hose", "price": 5, "mixed": "seven", "late": "surprise"},
]
SITE_QUERIES = [
    ({"match": {"title": "dress"}}, "a"),
    ({"match": {"title": "b"}}, ""),
    ({"match": {"title": "cafe"}}, "b"),
    ({"match_phrase": {"title.purport": "24 x 8"}}, "b"),
    ({"term": {"status": "active"}}, "a"),
    ({"term": {"title.keyword": "Garden hose"}}, "d"),
    ({"term": {"id": "c"}}, "c"),
    ({"multi_match": {"query": "hose", "fields": ["title^3", "ean", "absent"]}}, "d"),
    ({"range": {"price": {"gt": 19.5, "lt": 20}}}, "b"),
    ({"range": {"added": {"gte": "2024-01-01"}}}, "b"),
    ({"match": {"mixed": "7 seven"}}, "bd"),
    ({"match": {"late": "surprise"}}, "d"),
    ({"match": {"variants.size": "L"}}, "c"),
    ({"nested": {"path": "variants", "query": {"term": {"variants.n": 2}}}}, "c"),
    ({"query_string": {"query": "walnut"}}, "c"),
]


@pytest.fixture(scope="module")
def varied(client, module_index_name, tmp_path_factory):
    load(client, module_index_name, tmp_path_factory.mktemp("varied"), VARIED, Choices())
    return module_index_name


@pytest.mark.parametrize(("query", "ids"), SITE_QUERIES)
def test_a_sites_requests_work(client, varied, query, ids):
    assert found(client, varied, query) == set(ids)


def test_the_source_is_kept_and_the_profile_saved(client, varied):
    assert documents(client, varied)["a"]["title"] == "<b>Red</b> dresses"
    profile = load_profile(client, varied)
    assert profile.managed and profile.roles.prices[0].name == "price"


def test_a_query_without_fields_does_not_search_the_facts(client, varied):
    facts = client.get(index=varied, id="a")["_source"]["purport"]
    assert facts["price"] == [20]
    assert found(client, varied, {"query_string": {"query": f"{facts.get('embedded', 'none')} OR hose"}}) == {"d"}


def test_vectors_find_by_meaning_and_are_reused(client, varied, tmp_path):
    profile = load_profile(client, varied)
    if not profile.encoder or profile.dialect.engine != "opensearch":
        pytest.skip("needs OpenSearch with k-NN, and the model")
    vector = load_encoder().encode_query("credenza").tolist()
    assert found(client, varied, {"knn": {vector_field(DEFAULT_MODEL): {"vector": vector, "k": 1}}}) == {"c"}
    changed = [*VARIED[:3], {**VARIED[3], "title": "Long garden hose"}]
    assert load(client, varied, tmp_path, changed, Choices()).embedded == 1


def test_a_missing_model_gives_a_notice_and_no_vectors(client, index_name, tmp_path):
    notices = []
    report = load(client, index_name, tmp_path, products(2), Choices(str(tmp_path)), user=User(notice=notices.append))
    assert (report.products, report.encoder) == (2, None)
    assert notices[0].startswith("No vectors")


def test_refused_rows_and_duplicates_are_reported_by_line(cluster_url, client, index_name, tmp_path):
    rows = [*products(3), "{broken", {"id": "1", "title": "Later"}, {"id": "x" * 600, "title": "Long id"}]
    command = ["index", "load", index_name, str(write_rows(tmp_path, rows)), "--no-vectors", "--upstream", cluster_url]
    report = json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)
    assert [row["line"] for row in report["refused"]] == [4, 6]
    assert report["duplicates"] == [{"line": 2, "id": "1", "replaced_by": 5}]
    assert documents(client, index_name)["1"]["title"] == "Later"
    assert "products.jsonl:2: id '1' comes again on line 5" in CliRunner().invoke(main, command).stderr


def test_a_bad_load_leaves_the_index_alone(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(20))
    for rows, cause in [(products(5), "has 5 products"), ([*products(17), "{", "{", "{"], "3 of its 20 rows")]:
        with pytest.raises(PurportError, match=cause):
            load(client, index_name, tmp_path, rows)
    assert len(documents(client, index_name)) == 20
    load(client, index_name, tmp_path, products(5), force=True)
    assert len(documents(client, index_name)) == 5


def test_a_sites_own_index_is_replaced_only_with_consent_and_can_come_back(client, index_name, tmp_path):
    plain_index(client, index_name, products(3, origin="site"))
    before = documents(client, index_name)
    with pytest.raises(PurportError, match="--yes"):
        load(client, index_name, tmp_path, products(4))
    assert documents(client, index_name) == before
    load(client, index_name, tmp_path, products(4), user=AGREEING)
    assert len(documents(client, index_name)) == 4
    roll_back(client, index_name)
    assert documents(client, index_name) == before


def test_rolling_back_a_load_keeps_later_writes_and_deletes(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(5, feed="good"))
    load(client, index_name, tmp_path, [*products(4, feed="bad"), {"id": "stray", "title": "Stray"}])
    client.index(index=index_name, id="0", body={"title": "Written later"})
    client.index(index=index_name, id="new", body={"title": "Added later", "novel": 1})
    client.delete(index=index_name, id="1")
    roll_back(client, index_name)
    good = {row["id"]: row for row in products(5, feed="good")[2:]}
    assert documents(client, index_name) == good | {
        "0": {"title": "Written later"},
        "new": {"title": "Added later", "novel": 1},
    }
    assert index_status(client, index_name).coverage.current == 5
    with pytest.raises(PurportError, match="no earlier version"):
        roll_back(client, index_name)


@pytest.mark.parametrize("step", ["Reading", "Blocking writes"])
def test_a_load_keeps_what_is_written_while_it_runs(client, index_name, tmp_path, step):
    load(client, index_name, tmp_path, products(6, stock={"shop": 1, "web": 1}, note="old"))
    seen = {}

    def write(reached, done, total):
        if reached == step and not seen:
            client.update(index=index_name, id="0", body={"doc": {"stock": {"web": 0}}})
            client.update(index=index_name, id="1", body={"script": "ctx._source.remove('note')"})
            client.delete(index=index_name, id="2")
            client.update(index=index_name, id="4", body={"doc": {"price": 1}})
            client.index(index=index_name, id="new", body={"title": "Elm"}, version=9, version_type="external")
            seen.update(documents(client, index_name))

    rows = products(4, stock={"shop": 5, "web": 5}, note="new")
    assert load(client, index_name, tmp_path, rows, user=User(progress=write)).carried == 5
    assert documents(client, index_name) == {
        "0": rows[0] | {"stock": {"shop": 5, "web": 0}},
        "1": {key: value for key, value in rows[1].items() if key != "note"},
        "3": rows[3],
        "4": seen["4"],
        "new": seen["new"],
    }
    assert client.get(index=index_name, id="new")["_version"] == 9
    assert index_status(client, index_name).coverage.current == 5
    client.delete(index=index_name, id="4")
    roll_back(client, index_name)
    assert documents(client, index_name) == {id: product for id, product in seen.items() if id != "4"}


def test_a_load_under_traffic_loses_nothing(cluster_url, client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(20))
    traffic = Traffic(index_name, [cluster_url] * 2, cluster_url, {"match": {"title": "oak"}}, 20)
    with ExitStack() as running:

        def start(reached, done, total):
            if reached == "Reading":
                running.enter_context(traffic)

        assert load(client, index_name, tmp_path, products(20), user=User(progress=start)).carried
    assert (traffic.damage(client), traffic.failed_searches) == (([], []), [])


def test_a_write_that_the_new_version_refuses_stops_the_load(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(2, note="Fine"))

    def write(reached, done, total):
        if reached == "Profiling":
            client.update(index=index_name, id="0", body={"doc": {"note": "Good"}})

    with pytest.raises(PurportError, match="refused product '0', written during the load"):
        load(client, index_name, tmp_path, products(2, note=1), user=User(progress=write))
    assert documents(client, index_name)["0"]["note"] == "Good"


def test_old_versions_are_hidden_and_deleted_only_with_consent(client, index_name, tmp_path):
    for _ in range(3):
        load(client, index_name, tmp_path, products(2))
    assert client.count(index=f"{index_name}*")["count"] == 2
    with pytest.raises(PurportError, match="--yes"):
        prune_index(client, index_name, User())
    assert prune_index(client, index_name, AGREEING) == [f"{index_name}-purport-1"]
    assert [each.state for each in index_status(client, index_name).versions] == ["previous", "serving"]


def test_update_merges(client, index_name, tmp_path):
    load(client, index_name, tmp_path, products(3))
    rows = [{"id": "0", "price": 1.5, "colour": "red"}, {"id": "9", "title": "Pine bed"}]
    assert merge_file(client, index_name, CatalogueFile(write_rows(tmp_path, rows))).products == 2
    stored = documents(client, index_name)
    assert stored["0"] == {"id": "0", "title": "Oak table 10 in.", "price": 1.5, "colour": "red"}
    assert stored.keys() == {"0", "1", "2", "9"}
    assert found(client, index_name, {"query_string": {"query": "red"}}) == {"0"}
    assert index_status(client, index_name).coverage.current == 4


def test_a_newer_format_is_refused(client, index_name):
    plain_index(client, index_name, [], mappings={"_meta": {"purport": {"format": 99, "name": index_name}}})
    with pytest.raises(PurportError, match="Upgrade purport"):
        Versions(client, index_name)


def test_a_429_is_waited_out(cluster_url, client, index_name, tmp_path):
    with Relay(cluster_url) as relay:
        refusals = [error(429, "rejected_execution_exception")]
        relay.fault = lambda seen: refusals.pop() if refusals and "/_bulk" in seen.path else None
        assert load(connect(relay.url), index_name, tmp_path, products(3)).refused == []
    assert not refusals and len(documents(client, index_name)) == 3
