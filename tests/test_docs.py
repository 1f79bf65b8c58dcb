"""The manual's examples run, what it points at exists, and it leaves nothing out."""

import re
from pathlib import Path

import click
import pytest

from purport.cli.demo.office import office_items
from purport.cli.main import COMMANDS
from purport.engine.state import state_index
from purport.model.options import Options
from purport.proxy.app import create_app
from purport.rewrite import FEATURES
from support.commands import LEAVES, purport
from support.manual import ROOT, Reader, blocks_of
from support.manual_shop import PRODUCTS, UBI_RECORDS, write_files
from support.proxy import eventually, running_proxy

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob("middleware/purport/**/*.py"))
OPTIONS = {one for command in LEAVES.values() for one in command.params if isinstance(one, click.Option)}
# What a page's reader has beforehand. Any other page finds the shop, attached.
START = {
    "managed": "nothing",
    "pictures": "nothing",
    "examples": "managed",
    "sentences": "office",
    "questions": "office",
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def proxy(cluster_url):
    with running_proxy(cluster_url, "--log-days=0") as proxy:
        yield proxy


@pytest.fixture
def reader(page, client, cluster_url, proxy, index_name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PURPORT_UPSTREAM", cluster_url)
    # `serve` gets as far as building its app, and the proxy that is running takes the requests.
    monkeypatch.setattr("purport.cli.serve.run_proxy", lambda config, *address: create_app(config))
    write_files(with_pictures=page.stem in ("pictures", "examples"))
    for block in (block for one in (*PAGES, page) for block in blocks_of(one) if block.file):
        Path(block.file).parent.mkdir(exist_ok=True)
        Path(block.file).write_text(block.code, encoding="utf-8")
    set_up(START.get(page.stem), client, index_name)
    code = "".join(block.code for block in blocks_of(page) if not block.excuse)
    if re.search(r'^curl|"query"', code, re.MULTILINE):
        eventually(lambda: proxy("GET", f"/_purport/api/indexes/{index_name}/fields").status == 200)
        eventually(lambda: not proxy("GET", "/_purport/api/indexes").json["paused"])
    if "--ubi" in code:
        assert proxy("POST", "/_purport/ubi", UBI_RECORDS).status == 202
        logs = f"{state_index()}-log_ubi*"
        eventually(lambda: client.count(index=logs, expand_wildcards="all")["count"] >= len(UBI_RECORDS))
    yield Reader(cluster_url, proxy, index_name, monkeypatch)
    purport("resume")


def set_up(start, client, index):
    if start == "managed":
        assert purport("index", "load", index, "catalogue.csv").exit_code == 0
    elif start != "nothing":
        rows = office_items() if start == "office" else PRODUCTS
        client.bulk(
            index=index, body=[line for row in rows for line in ({"index": {"_id": row.get("id")}}, row)], refresh=True
        )
        assert purport("attach", index).exit_code == 0


@pytest.mark.parametrize("page", [page for page in PAGES if list(blocks_of(page))], ids=lambda page: page.stem)
def test_examples(page, reader):
    for block in blocks_of(page):
        print(f"{page.name}:{block.line}")  # the last one printed is the one that failed
        reader.follow(block)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return ["", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)]


@each_page
def test_links_to_headings(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", read(page))
    assert [link for link in links if link[1] not in anchors(page.parent / link[0] if link[0] else page)] == []


@each_page
def test_the_options_in_the_text_exist(page):
    spans = re.findall(r"`((?:purport |--)[^`\n]+)`", read(page))
    named = {name for span in spans for name in re.findall(r"--[a-z-]+", span)}
    assert named - {"--help", *(name for option in OPTIONS for name in option.opts)} == set()


def test_nothing_installs_purport_by_name():
    assert re.findall(r"pip install '?purport.*", "\n".join([SOURCE, *map(read, PAGES)])) == []


def test_configuration_is_complete():
    variables = {*re.findall(r"\bPURPORT_[A-Z_]*[A-Z]\b", SOURCE), *(one.envvar for one in OPTIONS if one.envvar)}
    wanted = {*FEATURES, *(option.opts[0] for option in OPTIONS), *variables}
    listed = set(re.findall(r"`([\w-]+)[ `]", read("docs/configuration.md")))
    assert wanted - listed == set()
    assert {name for name in listed if name.startswith("PURPORT_")} <= variables


def test_every_command_and_every_option_of_a_search_is_listed():
    assert [name for name in COMMANDS if f"`{name}" not in read("docs/cli.md")] == []
    assert [name for name in Options.__struct_fields__ if f"`{name}`" not in read("docs/api.md")] == []


@each_page
def test_links_and_source_paths(page):
    text = read(page)
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    paths = re.findall(r"`((?:[a-z]+/)+\w+\.py)`", text)
    assert [
        path for path in paths if not any((base / path).exists() for base in (ROOT, ROOT / "middleware/purport"))
    ] == []


def test_the_architecture_names_every_package():
    text = read("ARCHITECTURE.md")
    packages = [path.parent.name for path in ROOT.glob("middleware/purport/*/__init__.py")]
    assert sorted(re.findall(r"^\| `(\w+)/` \|", text, re.MULTILINE)) == sorted(packages)


def test_the_readme_lists_every_page():
    text = read("README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text] == []


def test_every_feature_has_its_contribution():
    text = read("docs/benchmarks.md")
    assert [feature for feature in FEATURES if f"`{feature}`" not in text] == []
