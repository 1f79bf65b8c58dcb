"""Rules from the command line to the hits of a real proxy."""

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.index.attach import attach
from support.proxy import eventually, running_proxy

FIELDS = ("title", "brand", "price", "shop")
PRODUCTS = {
    "acme": ("Acme laptop", "Acme", 900, "north"),
    "zeta": ("Zeta slim laptop with a long name", "Zeta", 400, "north"),
    "sleeve": ("Laptop", "Bagco", 20, "north"),
    "mouse": ("Wireless mouse", "Acme", 30, "north"),
    "mat": ("Leather desk mat", "Bagco", 700, "north"),
    "hidden": ("Keyboard", "Acme", 10, "south"),
    "sofa": ("Green zorble", "Sitwell", 500, "north"),
    "game": ("Party game under $5 edition", "Playco", 25, "north"),
}
TYPES = ("text", "keyword", "float", "keyword")
RULES = f"""
synonym: quux, zorble
synonym: huge, {", ".join(f"filler{number} word" for number in range(3000))}
replace: läppy => laptop
replace: buy =>
replace: hide => leather
boost^9: best laptop => brand:zeta
bury^9: [laptop] => price:<100
pin: work laptop => mat, hidden, mouse
filter: real laptop => -brand:Bagco laptop
redirect: [returns] => /help/returns
literal: under $5 edition
"""


@pytest.fixture(scope="module")
def shop(client, module_index_name):
    properties = {name: {"type": kind} for name, kind in zip(FIELDS, TYPES, strict=True)}
    client.indices.create(index=module_index_name, body={"mappings": {"properties": properties}})
    sources = {id: dict(zip(FIELDS, values, strict=True)) for id, values in PRODUCTS.items()}
    lines = [line for id, source in sources.items() for line in ({"index": {"_id": id}}, source)]
    client.bulk(index=module_index_name, body=lines, refresh=True)
    attach(client, module_index_name)
    return module_index_name


@pytest.fixture(scope="module")
def run(cluster_url):
    return lambda *words, **more: CliRunner().invoke(main, [*map(str, words), "--upstream", cluster_url], **more)


@pytest.fixture(scope="module")
def put(run, shop, tmp_path_factory):
    def put(text, *options):
        (path := tmp_path_factory.mktemp("rules") / "rules.txt").write_text(text, encoding="utf-8")
        return run("rules", "import", shop, path, *options)

    return put


@pytest.fixture(scope="module")
def search(cluster_url, shop, put):
    """The proxy starts first, so every test sees rules that reached it while it ran."""

    def search(text, **rest):
        query = {"bool": {"must": {"match": {"title": text}}, "filter": {"term": {"shop": "north"}}}}
        reply = proxy("POST", f"/{shop}/_search", {"query": query, **rest})
        assert (reply.status, reply.header("x-purport")) == (200, "rewritten")
        return reply

    with running_proxy(cluster_url, "--log-days", "0", "--off", "relaxing") as proxy:
        eventually(lambda: proxy("GET", "/_purport/ready").status == 200)
        assert search("quux").ids == []
        assert put(RULES).exit_code == 0
        eventually(lambda: search("quux").ids, seconds=10)
        yield search


@pytest.mark.parametrize(
    ("text", "first", "count"),
    [
        ("quux", ["sofa"], 1),
        ("buy läppy", ["acme"], 3),
        ("best laptop", ["zeta"], 3),
        ("laptop", ["acme", "zeta", "sleeve"], 3),
        ("work laptop", ["mat", "mouse"], 5),
        ("work laptop under $100", ["mouse", "sleeve"], 2),
        ("work laptop without leather", ["mouse"], 4),
        ("work laptop without hide", ["mouse"], 4),
        ("real laptop", ["acme", "zeta"], 2),
        ("game under $5 edition", ["game"], 1),
        ("huge mouse", ["mouse"], 1),
    ],
)
def test_hits(search, text, first, count):
    hits = search(text).ids
    assert (hits[: len(first)], len(hits)) == (first, count)


def test_facets_count_pinned_products(search):
    brands = search("work laptop", size=0, aggs={"brands": {"terms": {"field": "brand"}}}).json["aggregations"][
        "brands"
    ]
    assert {bucket["key"]: bucket["doc_count"] for bucket in brands["buckets"]} == {"Acme": 2, "Bagco": 2, "Zeta": 1}


def test_a_redirect_reaches_the_site(search):
    reply = search("Returns", ext={"purport": {"interpretation": True}})
    assert reply.json["ext"]["purport"]["redirect"] == "/help/returns"


def test_explain_shows_the_rule(search, run, shop):
    assert "boost^9: best laptop => brand:zeta" in run("explain", "best laptops", "--index", shop).output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("synonym: a, b\nfilter: a => prise:<5", "rules.txt:2: 'prise' is not a searchable field"),
        ("filter: a => Brand:x", "Change it to 'brand'"),
        ("filter: a => price:<cheap", "rules.txt:1: the cluster refuses"),
        ('boost: a => {"nonsense": {}}', "rules.txt:1: the cluster refuses"),
        ("a, b\nc => d => e", "rules.txt:2"),
        ("a =>\n FILTER: * nope:x", "rules.txt:2"),
        ("# nothing\n", "holds no rules"),
    ],
)
def test_a_bad_file_changes_nothing(search, put, run, shop, text, message):
    before = run("rules", "export", shop).stdout
    result = put(text)
    assert (result.exit_code, message in result.output) == (1, True), result.output
    assert run("rules", "export", shop).stdout == before


def test_sets_are_replaced_one_by_one_and_round_trip(search, put, run, shop):
    own = run("rules", "export", shop).stdout
    assert put("old, older").exit_code == put("tv, television").exit_code == 0
    querqy = "pc =>\n SYNONYM: computer\n FILTER: * kind:PC"
    assert put(querqy, "--strict").exit_code == 1
    assert "rules.txt:3: not honoured" in put(querqy).stderr
    assert put("dry, run", "--dry-run").exit_code == 0
    everything = own + '\n[solr]\nsynonym: tv, television\n\n[querqy]\nsynonym: "pc" => computer\n'
    assert run("rules", "export", shop).stdout == everything
    assert put(everything).stdout.count("(unchanged)") == 3
    assert run("rules", "clear", shop, "--set", "solr", input="n\n").exit_code == 1
    for name in ("solr", "querqy"):
        assert run("rules", "clear", shop, "--set", name, "--yes").exit_code == 0
    assert run("rules", "export", shop).stdout == own


def test_an_unknown_index_is_named(run, shop):
    assert f"Did you mean {shop!r}" in run("rules", "export", shop[:-1]).output
