"""Feedback and imported vocabularies on a real cluster, with two tenants in one index."""

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.index.attach import attach
from purport.index.rules import load_rules
from purport.model.options import Options
from purport.rewrite import Rewriter
from support.managed import plain_index

TITLES = {
    "exact": ("south", "Arlo Velvet Corner Sofa Seaside"),
    "plain": ("north", "Velvet Corner Sofa"),
    "unlike": ("north", "Bruno Budget Corner Sofa"),
    "alike": ("north", "Arlo Seaside Corner Sofa"),
    "velvet": ("north", "Velvet Cushion"),
    "tap": ("north", "Brass Faucet"),
    **{f"couch{n}": ("north", f"Leather Couch Cover {n}") for n in range(3)},
}
VOCABULARY = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<a> skos:prefLabel "faucet" ; skos:altLabel "spigot" .
<b> skos:prefLabel "sofa" ; skos:altLabel "divan", "cushion" .
<c> skos:prefLabel "zeppelin" ; skos:altLabel "airship" .
"""
FEW = "velvet corner sofa"
NORTH = {"term": {"tenant": "north"}}


def search(text, *filters, **rest):
    return {
        "query": {"bool": {"must": {"match": {"title": {"query": text, "operator": "and"}}}, "filter": list(filters)}},
        **rest,
    }


@pytest.fixture(scope="module")
def shop(client, cluster_url, module_index_name, tmp_path_factory):
    rows = [{"id": id, "tenant": tenant, "title": title} for id, (tenant, title) in TITLES.items()]
    fields = {"title": {"type": "text"}, "tenant": {"type": "keyword"}}
    plain_index(client, module_index_name, rows, mappings={"properties": fields})
    profile = attach(client, module_index_name)
    (path := tmp_path_factory.mktemp("vocabulary") / "shop.ttl").write_text(VOCABULARY)
    done = CliRunner().invoke(main, ["rules", "import", module_index_name, str(path), "--upstream", cluster_url])
    assert "[skos] 2 expand" in done.output
    rewriter = Rewriter(profile, rules=load_rules(client, module_index_name))

    def probe(body):
        return client.search(index=module_index_name, body=body)

    def run(*bodies, remove=()):
        """The last request's hits, and its expansions."""
        outcome = rewriter.decide_all(bodies, probe, Options(remove=remove))[-1]
        told = {one["id"]: one["label"] for one in outcome.interpretation["relaxed"] if "id" in one}
        return [hit["_id"] for hit in probe(outcome.body)["hits"]["hits"]], told

    return run


def test_feedback_orders_the_near_misses_and_adds_none(shop):
    hits, told = shop(search(FEW))
    without, untold = shop(search(FEW), remove=("feedback",))
    assert set(told["feedback"].split(", ")) == {"arlo", "seaside"}
    assert hits.index("alike") < hits.index("unlike")
    assert without.index("alike") > without.index("unlike")
    assert sorted(hits) == sorted(without)
    assert "feedback" not in untold


@pytest.mark.parametrize(
    "bodies",
    [
        [search(FEW, NORTH)],
        [search(FEW, post_filter=NORTH)],
        [search(FEW, _source=["tenant"])],
        [search(FEW), search(FEW, NORTH)],
    ],
)
def test_feedback_takes_nothing_from_what_the_request_is_not_shown(shop, bodies):
    hits, told = shop(*bodies)
    assert "feedback" not in told
    assert hits.index("alike") > hits.index("unlike")


def test_a_vocabulary_finds_what_the_catalogue_calls_otherwise(shop):
    assert shop(search("spigots")) == (["tap"], {"vocabulary": "spigots"})
    assert shop(search("spigots"), remove=("vocabulary",)) == ([], {})


def test_a_vocabulary_leaves_a_search_with_enough_hits_alone(shop):
    hits, told = shop(search("sofa"))
    assert "velvet" not in hits
    assert not told
