"""An index's life behind a running proxy: attached, rebuilt by the site, and detached."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.engine.state import state_index
from purport.index import refresh
from purport.index.choices import Choices
from purport.index.load import load_index
from purport.index.surveyor import survey_here
from purport.library import catalogues
from support.proxy import eventually
from support.shop import PRODUCTS, UNREWRITTEN, WITHIN_LIMIT, create_shop, in_process, search


@pytest.fixture
def purport(cluster_url, index_name, monkeypatch):
    """The command, with a state of its own, so that no other proxy refreshes these profiles."""
    monkeypatch.setenv("PURPORT_STATE_INDEX", f"{index_name}-state")
    monkeypatch.setattr(catalogues, "CHECK_SECONDS", 0.2)
    monkeypatch.setattr(refresh, "survey_in_child", survey_here)  # a child takes seconds to start

    def run(*arguments):
        result = CliRunner().invoke(main, [*arguments, "--upstream", cluster_url])
        assert result.exit_code == 0, result.output
        return result

    return run


def rebuild(client, name, aliases=()):
    """As a site's new version would: the price has another name."""
    for key, product in PRODUCTS.items():
        client.index(index=name, id=key, body={"title": product["title"], "final_price": product["price"]})
    client.indices.refresh(index=name)
    for alias in aliases:
        client.indices.put_alias(index=name, name=alias)


def finds(proxy, index, expected):
    return eventually(lambda: set(proxy("POST", f"/{index}/_search", search()).ids) == expected)


def test_a_pattern_follows_a_rebuild_under_a_new_name_until_it_is_detached(purport, client, cluster_url, index_name):
    create_shop(client, f"{index_name}_1")
    purport("attach", f"{index_name}_*")
    with in_process(cluster_url, log_days=1) as proxy:
        assert finds(proxy, f"{index_name}_1", WITHIN_LIMIT)
        rebuild(client, f"{index_name}_2")
        client.indices.delete(index=f"{index_name}_1")
        assert finds(proxy, f"{index_name}_2", WITHIN_LIMIT)
        proxy.gateway.flush()
        assert "logs are kept" in purport("detach", f"{index_name}_*").output
        assert finds(proxy, f"{index_name}_2", UNREWRITTEN)
        proxy.gateway.flush()
        purport("detach", f"{index_name}_*", "--yes")
        assert not client.indices.get_settings(index=f"{state_index()}*", expand_wildcards="all")


def test_a_managed_index_that_the_site_replaces_is_served_attached(purport, client, cluster_url, index_name, tmp_path):
    (path := tmp_path / "products.jsonl").write_text("\n".join(json.dumps({"id": k, **p}) for k, p in PRODUCTS.items()))
    load_index(client, index_name, path, Choices(vectors=False))
    with in_process(cluster_url) as proxy:
        assert finds(proxy, index_name, WITHIN_LIMIT)
        client.indices.delete_alias(index=f"{index_name}-purport-*", name=index_name)
        rebuild(client, f"{index_name}_new", [index_name])
        assert finds(proxy, index_name, WITHIN_LIMIT)
        assert not proxy.gateway.catalogues.profile(index_name).managed


def test_a_config_file_names_roles(purport, client, index_name, tmp_path):
    client.index(index=index_name, body={"a": "Oak desk", "b": "Acme", "c": 1999, "title": "Old"}, refresh=True)
    (path := tmp_path / "shop.toml").write_text(
        'price_field = "c"\nprice_unit = "cents"\nignore = ["tit*"]\n[roles]\ntitle = "a"\nbrand = ["b"]\n'
    )
    rows = json.loads(purport("attach", index_name, "--config", str(path), "--json").stdout)["roles"]
    assert {row["role"]: row["field"] for row in rows} == {"title": "a", "price": "c (in cents)", "brand": "b"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_attach_asks_on_a_terminal(purport, client, cluster_url, index_name):
    client.index(index=index_name, body={"title": "Oak desk", "price": 15000}, refresh=True)
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"cents\n")
    command = [sys.executable, "-m", "purport", "attach", index_name, "--upstream", cluster_url]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert "Is 15000 a price of 150.00" in result.stderr
    assert "price (in cents)" in result.stdout
