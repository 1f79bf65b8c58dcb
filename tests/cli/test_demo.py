import json
import os
import re
import shlex
import signal
import subprocess
import sys
from itertools import takewhile

import pytest
import urllib3
from click.testing import CliRunner

from purport.cli.demo.sample import sample_products
from purport.cli.main import main
from purport.engine.embedded.node import free_port, is_free
from purport.model.roles import PriceField, Role, Roles
from purport.proxy.playground.examples import searches_from

ROLES = Roles(
    {Role.TITLE: ("name",), Role.CODE: ("ref",), Role.CATEGORY: ("type",), Role.INGREDIENTS: ("made_of",)},
    (PriceField("cost"),),
)


def command(cluster_url, index_name, *arguments):
    return [sys.executable, "-m", "purport", "demo", "--upstream", cluster_url, "--index", index_name, *arguments]


def shown_after(output, text):
    """The price and the title of each product that purport found."""
    block = output.partition(f": {text}\n")[2].partition("\n\n")[0].partition("after:")[2]
    return [(float(price.replace(",", "")), title) for price, title in re.findall(r"([\d,]+\.\d\d)  (.+)", block)]


def test_the_sample_shop_is_searched_and_served_until_stopped(cluster_url, module_index_name):
    port = free_port()
    with subprocess.Popen(
        command(cluster_url, module_index_name, "--port", str(port), "--no-pictures"), stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            output = "".join(takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            curl = shlex.split(next(line for line in output.splitlines() if "curl" in line))
            reply = urllib3.request("POST", curl[1], json=json.loads(curl[-1])).json()
            page = re.search(r"playground is at (\S+)#", output)[1]
            examples = urllib3.request("GET", f"{page}api/indexes/{module_index_name}/examples").json()["examples"]
        finally:
            demo.send_signal(signal.SIGTERM)
    assert demo.returncode == 0
    assert is_free(port)
    assert examples[0]["text"] in curl[-1]
    assert [
        re.search("Blue (?!Leather).* Sofa", hit["_source"]["title"]) is not None for hit in reply["hits"]["hits"]
    ] == [True] * 3
    assert [price > 100 and "Dress" in title for price, title in shown_after(output, "dresses over $100")] == [True] * 3
    assert "DR-4102" in shown_after(output, "dr4102")[0][1]
    assert re.match(r"1/2 in.*Copper", shown_after(output, "0.5in copper pipe")[0][1])
    assert "Sideboard" in shown_after(output, "credenza")[0][1]
    assert not re.search("Almond|Pecan|Mixed Nuts|Hazelnut", str(shown_after(output, "cookies without nuts")))


def test_a_users_file_replaces_the_last_demo_and_needs_no_model(cluster_url, module_index_name, tmp_path):
    path = tmp_path / "teas.csv"
    path.write_text("id,name,price\n1,Green Teapot,12\n2,[red]Iron Teapot,48\n3,Glass Teapot,20\n")
    no_model = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    arguments = command(cluster_url, module_index_name, str(path), "--no-serve")
    done = subprocess.run(arguments, env=os.environ | no_model, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "without vectors" in done.stderr
    assert sorted(price for price, _ in shown_after(done.stdout, "teapot under $21")) == [12, 20]
    assert "[red]Iron Teapot" in done.stdout


def test_the_sample_office_is_searched_as_its_user(cluster_url, index_name):
    done = subprocess.run(
        command(cluster_url, index_name, "--office", "--no-serve", "--json"), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.search(r"I shared with Julia.+?after: 1 found +image +Eiffel tower", done.stderr, re.DOTALL)
    assert json.loads(done.stdout)["index"] == index_name


def test_an_index_that_is_not_the_demos_is_left_alone(client, cluster_url, index_name):
    client.index(index=index_name, id="1", body={"title": "mine"})
    result = CliRunner().invoke(main, command(cluster_url, index_name, "--no-serve")[3:])
    assert result.exit_code == 1
    assert "--index" in result.output
    assert client.get(index=index_name, id="1")["_index"] == index_name


def test_the_sample_shop_is_the_same_every_time_and_never_says_credenza():
    products = list(sample_products())
    assert products == list(sample_products())
    assert len({product["id"] for product in products}) == len(products) > 200
    assert len({product["image"] for product in products}) > 100
    assert "credenza" not in json.dumps(products).lower()


@pytest.mark.parametrize(
    ("products", "searches"),
    [
        ([], []),
        ([{"name": "42"}], []),
        ([{"name": "Oak Desk"}], ["desk"]),
        (
            [
                {"name": "Hazel Spread 12 oz jar", "type": "Spreads", "ref": "HZ-120", "made_of": "sugar, hazelnuts"},
                {"name": "Plum Spread", "type": "Spreads", "made_of": "sugar, plums", "cost": 4.5},
            ],
            ["spread under $5", "spread 12oz", "hz120", "spread without hazelnuts", "sperad"],
        ),
    ],
)
def test_examples_come_from_the_products(products, searches):
    assert list(searches_from(products, ROLES).values()) == searches
