"""What the docs point at exists."""

import re
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.rewrite import FEATURES

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_source_paths(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    paths = re.findall(r"`((?:[a-z]+/)+\w+\.py)`", text)
    assert [
        path for path in paths if not any((base / path).exists() for base in (ROOT, ROOT / "middleware/purport"))
    ] == []


def test_the_architecture_names_every_package():
    text = (ROOT / "ARCHITECTURE.md").read_text(encoding="utf-8")
    packages = [path.parent.name for path in ROOT.glob("middleware/purport/*/__init__.py")]
    assert sorted(re.findall(r"^\| `(\w+)/` \|", text, re.MULTILINE)) == sorted(packages)


def test_the_readme_lists_every_page():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text] == []


def test_every_feature_has_its_contribution():
    text = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert [feature for feature in FEATURES if f"`{feature}`" not in text] == []


def test_the_readmes_example_is_what_explain_prints():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    query, shown = re.search(r"    \$ purport explain '(.+)'\n((?:    .+\n)+)", text).groups()
    assert CliRunner().invoke(main, ["explain", query]).output.startswith(dedent(shown))
