import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from purport.cli.demo.office import USER, office_items
from purport.cli.explain import lay_out
from purport.cli.main import main
from purport.engine.embedded.node import free_port
from support.commands import purport


def explain(*arguments):
    nowhere = {"PURPORT_UPSTREAM": f"http://127.0.0.1:{free_port()}"}
    return CliRunner().invoke(main, ["explain", *arguments], env=nowhere, catch_exceptions=False)


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("dresses over $100", ["        ^^^^^^^^^ price"]),
        ("shelf 24 x 8 under 50 dollars", ["      ^^^^^^ size", "             ^^^^^^^^^^^^^^^^ price"]),
        ("机 under $5", ["   ^^^^^^^^ price"]),  # the first character fills two columns
        ("[bold]desk\nunder $5", ["           ^^^^^^^^ price"]),
        ("-hood xylophone", ["^^^^^ "]),
    ],
)
def test_each_reading_is_drawn_under_its_words(text, marks):
    first, *lines = explain(text).stdout.splitlines()
    assert first == text.replace("\n", " ")
    assert [mark for mark in marks if not any(line.startswith(mark) for line in lines)] == []


def test_people_and_programs_get_the_same_query():
    text = "oak desk 120 x 60 cm without drawers under $300"
    explanation = json.loads(explain(text, "--json").stdout)
    assert json.loads(explain(text).stdout.partition("\n\n")[2])["query"] == explanation["query"]
    assert "under $300" in [text[each["start"] : each["end"]] for each in explanation["readings"]]


def test_an_unknown_index_says_how_to_attach_it(cluster_url, index_name):
    result = explain("desk", "--index", index_name, "--upstream", cluster_url)
    assert result.exit_code == 1
    assert f"purport attach {index_name}" in result.output


@given(st.recursive(st.text(max_size=80) | st.integers(-9, 9), lambda x: st.lists(x) | st.dictionaries(st.text(), x)))
def test_the_layout_is_still_json(value):
    assert json.loads("\n".join(lay_out(value))) == value


def test_people_and_times_are_the_callers(client, cluster_url, index_name):
    client.bulk(
        index=index_name, body=[line for item in office_items() for line in ({"index": {}}, item)], refresh=True
    )
    cluster = ("--upstream", cluster_url)
    assert purport("attach", index_name, *cluster).exit_code == 0
    caller = ("--user", USER, "--time-zone", "Asia/Tokyo", "--now", "2026-03-18T23:00:00Z", "--off", "parser")
    shown = explain("emails I sent yesterday", "--index", index_name, *cluster, *caller).stdout
    assert [mark for mark in ("^ intent", "^ person", "^ date", "2026-03-18T00:00:00+09:00") if mark not in shown] == []
    assert "unapplied" not in shown


def test_a_mistaken_zone():
    result = explain("desk", "--time-zone", "Berlin")
    assert result.exit_code == 2
    assert "Europe/Berlin" in result.stderr


def test_bytes_that_are_not_text():
    assert json.loads(explain("caf\udce9 under $5", "--json").stdout)["readings"]
