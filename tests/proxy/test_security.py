"""Whose credentials go where, and what a caller cannot reach."""

import base64
import gzip
import hashlib
import hmac
import json
import socket
import ssl
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
import trustme
from click.testing import CliRunner

from purport.cli.main import main
from purport.engine.client import Cluster, connect, redacted
from purport.engine.state import state_index
from purport.model.errors import PurportError
from support.proxy import encode
from support.relay import Relay, error
from support.shop import WITHIN_LIMIT, in_process, search

KEY_ID, SECRET = "AKIDFAKEFORTESTS", "fake-secret-for-tests"


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


def test_own_credentials_are_never_lent(cluster_url, shop):
    with Relay(cluster_url) as relay:
        relay.fault = lambda seen: None if seen.headers["authorization"] else error(401, "security_exception")
        with in_process(relay.url.replace("://", "://purport:p%40ss@")) as proxy:
            assert {seen.headers["authorization"] for seen in relay.seen} == {basic("purport:p@ss")}
            asking = {"X-Purport-Interpretation": "true"}
            stranger = proxy("POST", f"/{shop}/_search", search("oak dessk under $200"), asking)
            assert (stranger.status, stranger.header("x-purport")) == (401, None)
            assert b"desk" not in stranger.body
            known = proxy("POST", f"/{shop}/_search?pretty", search(), {"Authorization": "Bearer caller"})
            assert set(known.ids) == WITHIN_LIMIT
            assert {seen.headers["authorization"] for seen in relay.requests_to(f"/{shop}/_search?pretty")} == {
                "Bearer caller"
            }


def state_requests():
    name = state_index()
    escaped = f"\\u{ord(name[0]):04x}{name[1:]}"
    action = {"index": {"_index": name, "_id": "switch:paused"}}
    filler = [{"index": {"_index": f"{name[:-1]}_"}}, {"filler": "x" * 100_000}]
    return {
        "search": ("GET", f"/{name}/_search", None, {}),
        "list": ("GET", f"/other,{name}/_search", None, {}),
        "parameter": ("GET", f"/_search?index={name}", None, {}),
        "encoded": ("GET", f"/%{ord(name[0]):x}{name[1:]}/_doc/x", None, {}),
        "date math": ("GET", "/" + quote(f"<{name[:3]}{{now{{'{name[3:]}'}}}}>") + "/_search", None, {}),
        "log": ("GET", f"/{name}-log-2000-01-01/_search", None, {}),
        "put": ("PUT", f"/{name}/_doc/switch:paused", {}, {}),
        "bulk": ("POST", "/_bulk", [action, {}], {}),
        "streamed bulk": ("POST", "/_bulk", [*filler * 15, action, {}], {}),
        "gzip bulk": ("POST", "/_bulk", gzip.compress(encode([action, {}])), {"Content-Encoding": "gzip"}),
        "escaped": ("POST", "/_mget", f'{{"docs": [{{"_index": "{escaped}", "_id": "x"}}]}}'.encode(), {}),
        "comment": ("POST", "/_mget", f'{{"docs": [{{"_index": /**/ "{name}", "_id": "x"}}]}}'.encode(), {}),
        "msearch": ("POST", "/_msearch", [{"index": name}, {}], {}),
        "hidden msearch": ("POST", "/_msearch", [{"index": f"{name[:-2]}*", "expand_wildcards": "all"}, {}], {}),
        "alias": ("POST", "/_aliases", {"actions": [{"add": {"index": name, "alias": f"x{name}"}}]}, {}),
        "reindex": ("POST", "/_reindex", {"source": {"index": [name]}, "dest": {"index": f"x{name}"}}, {}),
        "lookup": ("POST", "/x/_search", {"query": {"terms": {"a": {"index": name, "id": "x", "path": "data"}}}}, {}),
    }


@pytest.mark.parametrize("case", state_requests())
def test_stored_state_is_out_of_reach(proxy, case):
    reply = proxy(*state_requests()[case])
    assert (reply.status, reply.json["error"]["type"]) == (403, "security_exception")


def test_wildcards_leave_the_stored_state_out(proxy, client, shop):
    pattern = f"{state_index()[:-1]}*"
    assert client.count(index=pattern, expand_wildcards="all")["count"] > 0
    assert proxy("GET", f"/{pattern}/_count?expand_wildcards=all").json["count"] == 0


def test_an_alias_over_a_wildcard_cannot_take_it_in(proxy, client, shop, prefix):
    pattern = f"{state_index()[:-1]}*"
    proxy("POST", "/_aliases", {"actions": [{"add": {"index": pattern, "alias": f"{prefix}-all"}}]})
    proxy("PUT", f"/{pattern}/_alias/{prefix}-all")
    assert client.indices.get_alias(index=state_index()) == {state_index(): {"aliases": {}}}


def test_its_name_is_still_an_ordinary_word(proxy, shop, prefix):
    assert proxy("POST", f"/{shop}/_search", search(state_index())).status == 200
    assert not proxy("POST", f"/{prefix}-notes/_bulk", [{"index": {}}, {"note": state_index()}]).json["errors"]


def test_caller_cannot_choose_the_host(proxy, cluster_url):
    with Relay(cluster_url) as elsewhere:
        other = urlsplit(elsewhere.url).netloc
        for target in (f"http://{other}/", f"//{other}/", f"/@{other}/"):
            with socket.create_connection(("127.0.0.1", urlsplit(proxy.url).port)) as caller:
                caller.sendall(f"GET {target} HTTP/1.1\r\nHost: {other}\r\nX-Forwarded-Host: {other}\r\n\r\n".encode())
                assert caller.recv(100).startswith(b"HTTP/1.1 ")
        assert elsewhere.seen == []


def test_tls_with_a_custom_ca(cluster_url, shop, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Relay(cluster_url, tls=tls) as relay:
        with in_process(relay.url) as untrusting:
            assert "certificate" in untrusting("GET", "/").json["error"]["reason"]
        monkeypatch.setenv("PURPORT_CA_CERT", str(tmp_path / "ca.pem"))
        with in_process(relay.url) as proxy:
            assert set(proxy("POST", f"/{shop}/_search", search()).ids) == WITHIN_LIMIT
            assert proxy("POST", f"/{shop}/_refresh").status == 200


def is_signed(seen):
    """SigV4 as AWS specifies it, worked out without botocore."""
    fields = dict(
        part.strip().split("=") for part in seen.headers.get("authorization", "").partition(" ")[2].split(",")
    )
    key_id, scope = fields["Credential"].split("/", 1)
    path, _, query = seen.path.partition("?")
    pairs = sorted(
        (quote(key, safe=""), quote(value, safe="")) for key, value in parse_qsl(query, keep_blank_values=True)
    )
    headers = "".join(f"{name}:{seen.headers[name]}\n" for name in fields["SignedHeaders"].split(";"))
    canonical = [seen.method, quote(path), "&".join(map("=".join, pairs)), headers, fields["SignedHeaders"]]
    digest = hashlib.sha256("\n".join([*canonical, hashlib.sha256(seen.body).hexdigest()]).encode()).hexdigest()
    key = f"AWS4{SECRET}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{seen.headers['x-amz-date']}\n{scope}\n{digest}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    return (key_id, fields["Signature"]) == (KEY_ID, key.hex()) and scope.endswith("/eu-west-1/es/aws4_request")


@pytest.fixture
def verifier(cluster_url, monkeypatch, tmp_path):
    for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
        "AWS_ACCESS_KEY_ID": KEY_ID,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "PURPORT_AWS_REGION": "eu-west-1",
    }.items():
        monkeypatch.setenv(name, value)
    with Relay(cluster_url) as relay:
        relay.fault = lambda seen: None if is_signed(seen) else error(403, "bad_signature")
        yield relay


def test_requests_are_signed_again(verifier, shop):
    stale = {
        "Authorization": "AWS4-HMAC-SHA256 Credential=old",
        "X-Amz-Date": "20000101T000000Z",
        "X-Amz-Security-Token": "old",
    }
    assert connect(verifier.url).count(index=shop, q="oak OR lamp")["count"] == 4
    with in_process(verifier.url) as proxy:
        assert set(proxy("POST", f"/{shop}/_search?pretty", search(), stale).ids) == WITHIN_LIMIT
        assert set(proxy("GET", f"/{shop}*,{shop}/_search?q=shop:south+OR+lamp&df=title").ids) == {"south", "lamp"}
        assert proxy("POST", f"/{shop}/_count", gzip.compress(b"{}"), {"Content-Encoding": "gzip"}).json["count"] == 4
        assert proxy("GET", f"/{shop}/_doc/a%2Fb").json["found"] is False
    assert not any("x-amz-security-token" in seen.headers for seen in verifier.seen)


@pytest.mark.parametrize(
    ("token", "address", "headers", "status"),
    [
        (None, "127.0.0.1", {}, 200),
        (None, "192.0.2.7", {}, 401),
        (None, "127.0.0.1", {"X-Forwarded-For": "192.0.2.7"}, 401),
        (None, "127.0.0.1", {"Via": "1.1 gateway"}, 401),
        (None, "127.0.0.1", {"Host": "rebound.invalid"}, 401),
        (None, "127.0.0.1", {"Origin": "http://localhost"}, 401),
        ("sesame", "192.0.2.7", {"Authorization": "Bearer sesame"}, 200),
        ("sesame", "192.0.2.7", {"Authorization": basic("site:sesame")}, 200),
        ("sesame", "192.0.2.7", {"Authorization": "Basic ???"}, 401),
        ("sesame", "127.0.0.1", {}, 401),
    ],
)
def test_signing_admits_only_known_callers(verifier, token, address, headers, status):
    with in_process(verifier.url, caller_token=token) as proxy:
        assert proxy("GET", "/", headers=headers, address=address).status == status
        for path in ("similar/any", "map/any", "ubi"):
            assert (proxy("POST", f"/_purport/{path}", b"?", headers, address).status == 401) == (status == 401)
    assert not any("sesame" in json.dumps(seen.headers.items()) for seen in verifier.seen)


def test_signing_will_not_listen_openly_without_a_token(verifier):
    result = CliRunner().invoke(main, ["serve", "--upstream", verifier.url, "--host", "192.0.2.7"])
    assert (result.exit_code, "PURPORT_CALLER_TOKEN" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("upstream", "urls"),
    [
        ("localhost", ["http://localhost:9200"]),
        ("https://u:secret@a.test/search/", ["https://a.test/search"]),
        ("http://u:se,cret@a.test:9200, http://[::1]:9201", ["http://a.test:9200", "http://[::1]:9201"]),
        ("http://a.test:1,http://u:secret@b.test:2", ["http://a.test:1", "http://b.test:2"]),
    ],
)
def test_upstream_urls(upstream, urls):
    assert [node.url for node in Cluster.at(upstream).nodes] == urls
    assert "cret" not in redacted(upstream) + repr(Cluster.at(upstream))


@pytest.mark.parametrize(
    "upstream", ["ftp://u:secret@a.test", "http://u:sec/ret@a.test", "http://u:secret@a.test:port", ""]
)
def test_bad_upstream_is_named_without_its_password(upstream):
    with pytest.raises(PurportError, match="not a cluster's URL") as failure:
        Cluster.at(upstream)
    assert "sec" not in str(failure.value)
