import json
from math import log2

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from purport.cli.main import main
from purport.evaluate.request import fill
from purport.index.attach import attach
from support.shop import TEXT, create_shop, in_process, search

MARKUP = "<img src=x onerror=alert(1)>"
JUDGMENTS = f"query,docid,rating\n{TEXT},cheap,1\n{TEXT},south,1\n{TEXT},dear,0\nsteel lamp,lamp,1\n"
# The site ranks the dear desk first, since its title has every word.
SITE_NDCG = ((1 / log2(3) + 1 / log2(4)) / (1 + 1 / log2(3)) + 1) / 2


@pytest.fixture(scope="module")
def shop(client, module_index_name):
    create_shop(client, module_index_name)
    chair = {"title": "Chair &lt;script&gt;alert(1)&lt;/script&gt;", "price": 40.0, "shop": "east"}
    client.index(index=module_index_name, id="chair", body=chair, refresh=True)
    attach(client, module_index_name)
    return module_index_name


@pytest.fixture
def run(shop, cluster_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(contents, *options, request=None):
        (tmp_path / "feedback.csv").write_text(contents)
        if request:
            (tmp_path / "request.json").write_text(request if isinstance(request, str) else json.dumps(request))
            options += ("--request", "request.json")
        arguments = ["eval", shop, "feedback.csv", "--upstream", cluster_url, *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def test_figures_before_and_after(run):
    told = json.loads(run(JUDGMENTS, "--json").stdout)
    ndcg = told["figures"]["ndcg"]
    assert (ndcg["before"], ndcg["after"]) == pytest.approx((SITE_NDCG, 1))
    assert ndcg["interval"][0] <= ndcg["change"] <= ndcg["interval"][1]
    assert (told["figures"]["mrr"]["before"], told["helped"], told["harmed"]) == (0.75, 0.5, 0)
    assert [win["query"] for win in told["wins"]] == [TEXT]


def test_hits_are_those_of_the_proxy(run, shop, cluster_url):
    [win] = json.loads(run(JUDGMENTS, "--json", request=search("{{query}}")).stdout)["wins"]
    with in_process(cluster_url) as proxy:
        assert win["after"]["hits"] == proxy("POST", f"/{shop}/_search", search()).ids


def test_the_filters_of_the_request_hold(run):
    query = {"bool": {"must": search("{{query}}")["query"], "filter": {"term": {"shop": "north"}}}}
    [win] = json.loads(run(JUDGMENTS, "--json", request={"query": query, "ext": {"ubi": {}}}).stdout)["wins"]
    assert win["after"]["hits"] == ["cheap"]


def test_clicks_weigh_queries_by_traffic(run):
    clicks = "user,query,id\n1,lamp,lamp\n2,Lamp,lamp\n3,lamp,lamp\n4,zzzz,cheap\n"
    figures = json.loads(run(clicks, "--json").stdout)["figures"]
    assert (figures["ndcg"]["before"], figures["empty"]["before"]) == (0.75, 0.25)


def test_fail_under_sets_the_exit_status_and_still_reports(run, tmp_path):
    assert run(JUDGMENTS, "--fail-under", "0.99", "--no-report").exit_code == 0
    assert not (tmp_path / "purport-eval.html").exists()
    failed = run("query,docid,rating\nlamp,cheap,1\n", "--fail-under", "0.99")
    assert (failed.exit_code, "under 0.99" in failed.stderr) == (1, True)
    assert "Too few queries" in failed.stdout
    assert (tmp_path / "purport-eval.html").exists()


def test_the_report_escapes_queries_and_titles(run, tmp_path):
    run(f"query,docid,rating\nchair desk {MARKUP} under $35,chair,1\nlamp chair alert script under $35,lamp,1\n")
    page = (tmp_path / "purport-eval.html").read_text()
    assert "&lt;img src=x" in page and "&lt;script&gt;" in page
    assert "<img" not in page and "<script" not in page and "http://" not in page


def test_ids_that_the_index_lacks_are_told(run):
    assert "1 of 5 product ids are not in" in run(JUDGMENTS + "lamp,gone,1\n").stderr
    by_shop = "query,docid,rating\nchair,east,1\n"
    assert "--id-field" in run(by_shop).stderr
    assert json.loads(run(by_shop, "--id-field", "shop", "--json").stdout)["figures"]["ndcg"]["before"] == 1


def test_text_is_no_syntax_in_a_query_string(run):
    request = {"query": {"query_string": {"query": "{{query}}", "fields": ["title"]}}}
    told = json.loads(run('query,docid,rating\n"lamp 1/2"" (",lamp,1\n', "--json", request=request).stdout)
    assert told["figures"]["ndcg"]["before"] == 1


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (search("desk"), "no place for the shopper's text"),
        ('{\n"query": {"match": {"title": {{query}}}}}', "request.json:2: this is not a search's JSON body"),
        ({"query": {"script": {"script": "'{{query}}' == ''"}}}, "params"),
        ({"query": {"mtch": {"title": "{{query}}"}}}, "unknown query [mtch]"),
    ],
)
def test_a_faulty_request_is_named(run, request_, message):
    failed = run(JUDGMENTS, request=request_)
    assert (failed.exit_code, message in failed.stderr) == (1, True)


def test_the_report_never_replaces_an_input(run, tmp_path):
    assert "overwrite" in run(JUDGMENTS, "--report", "feedback.csv").stderr
    assert (tmp_path / "feedback.csv").read_text() == JUDGMENTS


@given(st.text() | st.sampled_from(['"}},"size":0', r"\1 \g<0>", "{{query}}"]))
def test_any_text_stays_one_string(text):
    assert fill(search("{{query}}"), text) == search(text)
