"""Two tenants in one index, typed text that tries to be more than text, and secrets."""

import json
from urllib.parse import quote

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.cli.main import main
from purport.index.attach import attach
from purport.proxy.search.explanations import HIDDEN
from support.proxy import call
from support.relay import HANG_UP, Relay, error
from support.shop import in_process

FIELDS = ("tenant", "title", "brand", "sku", "price")
PRODUCTS = {
    "desk": ("north", "Oak desk", "Acme", "AA-1001", 150),
    "shelf": ("north", "Oak shelf", "Acme", "AA-1002", 250),
    **{
        f"secret{n}": ("south", "Quantum desk. It is made of zebrawood.", "Zorblax Labs", f"ZX-990{n}-Pro", 90)
        for n in range(3)
    },
}
SECRET_WORDS = ("quantum", "zebrawood", "zorblax", "zx-990", "secret")
# Each comes close to the other tenant's words without holding one.
GUESSES = [
    "quantom desk",
    "oak zebrawod",
    "zorblex labs desk",
    "zx9901pro",
    "zebra wood desk",
    "quantom",
    "what is the desk made of?",
]
EVERYTHING = {"purport": {"interpretation": True, "answer": True, "entities": True}}
ADMIN = "sesame"


@pytest.fixture(scope="module")
def index(client, module_index_name):
    """It has a filtered alias for each tenant."""
    types = {"tenant": {"type": "keyword"}, "price": {"type": "float"}}
    aliases = {f"{module_index_name}-{name}": {"filter": {"term": {"tenant": name}}} for name in ("north", "south")}
    client.indices.create(index=module_index_name, body={"mappings": {"properties": types}, "aliases": aliases})
    sources = {id: dict(zip(FIELDS, values, strict=True)) for id, values in PRODUCTS.items()}
    lines = [line for id, source in sources.items() for line in ({"index": {"_id": id}}, source)]
    client.bulk(index=module_index_name, body=lines, refresh=True)
    attach(client, module_index_name)
    return module_index_name


@pytest.fixture(scope="module")
def secured(cluster_url, index):
    """A cluster that shows each login its own documents."""

    def by_login(seen):
        if tenant := seen.headers["authorization"]:
            return call(cluster_url, seen.method, seen.path.replace(index, f"{index}-{tenant}"), seen.body)
        return None

    with Relay(cluster_url) as relay:
        relay.fault = by_login
        yield relay


@pytest.fixture(scope="module")
def proxy(secured):
    with in_process(secured.url, admin_token=ADMIN) as proxy:
        yield proxy


@pytest.fixture(params=["filter", "alias", "credentials"])
def ask(request, proxy, index):
    def ask(tenant, text, path="_search", headers=(), **rest):
        query = {"multi_match": {"query": text, "fields": ["title", "brand", "sku"]}}
        target, headers = f"{index}-{tenant}" if request.param == "alias" else index, dict(headers)
        if request.param == "filter":
            query = {"bool": {"must": query, "filter": {"term": {"tenant": tenant}}}}
        elif request.param == "credentials":
            headers["Authorization"] = tenant
        return proxy("POST", f"/{target}/{path}", {"query": query, **rest}, headers)

    return ask


def secrets_in(*replies):
    shown = "".join(f"{reply.headers}{reply.content.decode()}" for reply in replies).lower()
    return [word for word in SECRET_WORDS if word in shown]


@pytest.mark.parametrize("text", GUESSES)
def test_nothing_of_the_other_tenant_shows_even_after_it_asked_the_same(ask, proxy, text):
    extras = {"ext": EVERYTHING, "highlight": {"fields": {"*": {}}}, "explain": True, "profile": True}
    assert secrets_in(ask("south", text, **extras))
    replies = [ask("north", text, **extras), ask("north", text, "_search?explain"), ask("north", text, "_count")]
    assert [(reply.status, reply.header("x-purport")) for reply in replies] == [(200, "rewritten")] * 3
    assert secrets_in(*replies, proxy("GET", "/_purport/metrics"), proxy("GET", "/_purport/counters")) == []


def test_a_hidden_correction_is_neither_counted_nor_logged(ask, proxy, monkeypatch):
    def corrected():
        return [row for row in proxy("GET", "/_purport/counters").json["rewrites"] if row["kind"] == "correction"]

    monkeypatch.setattr(proxy.gateway.query_log, "days", 1)
    monkeypatch.setattr(proxy.gateway.query_log, "add", (records := []).append)
    before = corrected()
    for text in GUESSES:
        ask("north", text, ext=EVERYTHING)
    assert corrected() == before
    assert [word for word in SECRET_WORDS if word in repr(records).lower()] == []
    assert [record.text for record in records] == GUESSES
    ask("south", "quantom desk", ext=EVERYTHING)
    assert corrected() != before


def test_only_the_admin_token_shows_purports_query(ask):
    def profiled(token):
        return ask("north", "quantom desk", headers={"X-Purport-Token": token}, profile=True, explain=True)

    shown, hidden = profiled(ADMIN), profiled("guess")
    assert ("quantum" in secrets_in(shown), secrets_in(hidden), hidden.ids) == (True, [], shown.ids)
    assert HIDDEN in hidden.body.decode()
    assert "weight(title:desk in" in hidden.body.decode()


def test_an_explanation_that_cannot_be_checked_is_not_of_a_rewrite(ask):
    assert ask("north", "quantom desk", "_search?format=yaml", profile=True).status == 406
    assert ask("north", "quantom desk", "_search?scroll=1s", explain=True).header("x-purport") is None


SYNTAX = [
    '"',
    "\\",
    "*",
    ":",
    "(",
    ")",
    " OR ",
    " ",
    "|",
    "-",
    "/",
    "~",
    "{{",
    "}}",
    "'",
    "\r\n",
    "\x00",
    "tenant",
    "south",
    "desk",
    "not ",
    "under $200",
    "24 in",
    "doc['price']",
    "x-purport",
]
ESCAPED = str.maketrans({mark: f"\\{mark}" for mark in '+-=&|!(){}[]^"~*?:\\/'})
SHAPES = {
    "match": lambda text: {"match": {"title": text}},
    "query_string": lambda text: {
        "query_string": {"query": f"tenant:north AND ({text.lower().translate(ESCAPED)} oak)", "default_field": "title"}
    },
}


def scripts_in(node):
    if isinstance(node, dict):
        return [node["source"]] if "source" in node else scripts_in(list(node.values()))
    return [script for item in node for script in scripts_in(item)] if isinstance(node, list) else []


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=40)
@given(text=st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=8).map("".join))
def test_typed_text_stays_text(proxy, secured, index, shape, text):
    """A rewrite that the cluster refuses would show that text had become syntax."""
    secured.seen.clear()
    target = f"{index}-north" if shape == "match" else index
    lines = [{}, {"query": SHAPES[shape](text), "ext": {"purport": {"interpretation": True}}}]
    reply = proxy("POST", f"/{target}/_msearch", lines, {"X-Purport-User": quote(text)})
    [answer] = reply.json["responses"]
    assert (answer["status"], secrets_in(reply), answer["ext"]["purport"]["result"] in ("rewritten", "passed")) == (
        200,
        [],
        True,
    )
    assert {name.lower() for name, _ in reply.headers} <= {
        "content-type",
        "content-length",
        "x-opensearch-version",
        "x-purport",
    }
    [sent] = secured.requests_to(f"/{target}/_msearch")
    assert [script for script in scripts_in(list(map(json.loads, sent.body.splitlines()))) if "desk" in script] == []
    assert sent.body.count(b"\n") == 2


COMMANDS = [
    "attach x",
    "attach x --json",
    "detach x",
    "pause",
    "report --json",
    "explain desk --index x --json",
    "rules export x",
]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("login", ["in the URL", "as a key"])
@pytest.mark.parametrize("answer", [error(401, "security_exception"), HANG_UP], ids=["refused", "down"])
def test_a_command_that_fails_shows_no_secret(relay, command, login, answer):
    relay.fault = lambda seen: answer if seen.headers["authorization"] else None
    url = relay.url.replace("://", "://purport:hush@") if login == "in the URL" else relay.url
    result = CliRunner().invoke(main, [*command.split(), "--upstream", url], env={"PURPORT_API_KEY": "hush\nhush\n"})
    assert (result.exit_code, type(result.exception), "hush" in result.output) == (3, SystemExit, False)


def test_the_proxy_listens_on_loopback_unless_told_otherwise(monkeypatch):
    monkeypatch.delenv("PURPORT_HOST", raising=False)
    monkeypatch.setattr("purport.cli.serve.run_proxy", lambda config, host, *others: print(host))
    assert CliRunner().invoke(main, ["serve"]).output == "127.0.0.1\n"
