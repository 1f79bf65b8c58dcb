import json
import shlex
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from purport.cli.doctor import software
from purport.engine.state import StateStore
from purport.index.profiles import load_profile, save_profile
from purport.model.profile import Profile
from support.commands import purport
from support.shop import create_shop


@pytest.fixture
def state(index_name, cluster_url, monkeypatch):
    monkeypatch.setenv("PURPORT_UPSTREAM", cluster_url)
    monkeypatch.setenv("PURPORT_STATE_INDEX", f"{index_name}-state")
    return f"{index_name}-state"


@pytest.fixture
def shop(client, index_name, state):
    create_shop(client, index_name)
    assert purport("attach", index_name).exit_code == 0
    return index_name


def faults(*arguments):
    """The exit code, and what failed or was warned of."""
    result = purport("doctor", "--json", *arguments)
    return result.exit_code, [
        one for one in json.loads(result.stdout)["checks"] if one["status"] in ("warning", "failed")
    ]


def spoil(client, state, id, **fields):
    client.update(index=state, id=id, body={"doc": fields}, refresh=True)


def test_it_changes_nothing(client, index_name, state):
    def everything():
        indexes = client.indices.stats(index=f"{index_name}*", expand_wildcards="all", level="shards")["indices"]
        return {name: one["shards"]["0"][0]["seq_no"]["max_seq_no"] for name, one in indexes.items()}

    code, (only,) = faults()
    assert (code, only["fix"], everything()) == (0, "Run `purport attach INDEX`.", {})
    create_shop(client, index_name)
    purport("attach", index_name)
    before = everything()
    assert faults() == (0, [])
    assert "current profile of 4 products" in purport("doctor").stdout
    assert everything() == before


HARMS = {
    "no profile": (1, lambda client, state, shop: StateStore(client).delete("profile", shop)),
    "profile is damaged": (1, lambda client, state, shop: spoil(client, state, f"profile:{shop}", data="AAAA")),
    "products have changed": (0, lambda client, state, shop: client.delete(index=shop, id="lamp", refresh=True)),
    "mapping has changed": (
        0,
        lambda client, state, shop: client.indices.put_mapping(
            index=shop, body={"properties": {"a": {"type": "text"}}}
        ),
    ),
    "paused": (0, lambda client, state, shop: purport("pause")),
}


@pytest.mark.parametrize("harm", HARMS)
def test_its_advice_mends(harm, client, state, shop):
    expected, do = HARMS[harm]
    do(client, state, shop)
    code, (only,) = faults(shop)
    assert code == expected
    assert harm in only["detail"]
    assert purport(*shlex.split(only["fix"].split("`")[1])[1:]).exit_code == 0
    assert faults(shop) == (0, [])


def test_a_newer_format(client, state, shop):
    spoil(client, state, f"profile:{shop}", format=99)
    code, (only,) = faults()
    assert (code, only["fix"]) == (1, "Upgrade purport.")


def test_damaged_rules(client, state, shop):
    StateStore(client).put("rules", shop, "not rules")
    code, (only,) = faults()
    assert (code, only["fix"]) == (1, f"Run `purport rules import {shop} FILE`.")


def test_an_index_that_is_gone_or_never_was(client, shop):
    client.indices.delete(index=shop)
    assert f"purport detach {shop}" in faults()[1][0]["fix"]
    assert "no index or alias" in faults(f"{shop}-typo")[1][0]["detail"]


def test_a_state_index_that_takes_no_writes(client, state, shop):
    client.indices.put_settings(index=state, body={"index.blocks.write": True})
    code, (only,) = faults()
    assert (code, only["check"]) == (1, "rights")


def test_a_missing_model_is_not_downloaded(client, shop, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    save_profile(client, replace(load_profile(client, shop), encoder="some/model", looks=str(tmp_path)))
    code, found = faults()
    assert code == 1
    details = {one["check"]: one["detail"] for one in found}
    assert "not on this machine" in details["text model"]
    assert "damaged" in details["picture model"]
    assert list(tmp_path.iterdir()) == []


def test_what_pictures_need_matters_only_to_an_index_that_has_them(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert [one.status for one in software.pictures([]) if one.check == "Tesseract"] == ["note"]
    monkeypatch.setattr("purport.vision.is_installed", lambda: False)
    assert [one.status for one in software.pictures([])] == ["note"]
    assert [one.status for one in software.pictures([Profile(looks="some/model")])] == ["failed"]


def test_a_broken_recogniser_names_its_package(state, tmp_path, monkeypatch):
    (package := tmp_path / "acme-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: acme\n")
    (package / "entry_points.txt").write_text("[purport.recognisers]\nsales = acme_missing:Sales\n")
    monkeypatch.syspath_prepend(tmp_path)
    code, found = faults()
    assert (code, found[-1]["fix"]) == (1, "Mend or uninstall the package acme.")


@contextmanager
def web_server(reply):
    server = make_server("127.0.0.1", 0, reply)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (Response("<h1>Welcome</h1>", mimetype="text/html"), "--upstream"),
        (Response("{}", mimetype="application/json"), "--upstream"),
        (Response("Not here", 404), "--upstream"),
        (Response("Who are you?", 401), "PURPORT_USERNAME"),
    ],
)
def test_something_else_at_the_address(reply, fix):
    with web_server(reply) as url:
        code, (only,) = faults("--upstream", url)
    assert (code, only["check"]) == (3, "connection")
    assert fix in only["fix"]
