import re
from base64 import b64encode

import pytest
from werkzeug.test import Client

from support.playground import TEXT, Api
from support.relay import Relay, error
from support.shop import in_process

TOKEN = "correct horse"
LOCAL, REMOTE = "127.0.0.1", "192.0.2.7"  # only ever written into a WSGI environment
OWN, READER, SHOPPER = (
    f"Basic {b64encode(f'{user}:secret'.encode()).decode()}" for user in ("own", "reader", "shopper")
)


@pytest.mark.parametrize(
    ("address", "headers", "status"),
    [
        (LOCAL, {}, 200),
        ("::1", {"host": "[::1]:9201"}, 200),
        (LOCAL, {"host": "127.0.0.1:9201", "origin": "http://127.0.0.1:9201", "sec-fetch-site": "same-origin"}, 200),
        (REMOTE, {}, 403),
        (REMOTE, {"x-forwarded-for": LOCAL}, 403),
        (REMOTE, {"x-purport-token": "", "authorization": "Bearer "}, 403),
        (LOCAL, {"x-forwarded-for": REMOTE}, 403),
        (LOCAL, {"x-forwarded-proto": "https"}, 403),
        (LOCAL, {"forwarded": f"for={REMOTE}"}, 403),
        (LOCAL, {"via": "1.1 gateway"}, 403),
        (LOCAL, {"host": "rebound.invalid", "origin": "http://rebound.invalid", "sec-fetch-site": "same-origin"}, 403),
        (LOCAL, {"host": "localhost.rebound.invalid"}, 403),
        (LOCAL, {"origin": "https://other.invalid"}, 403),
        (LOCAL, {"origin": "http://localhost:3000"}, 403),
        (LOCAL, {"origin": "null"}, 403),
        (LOCAL, {"sec-fetch-site": "same-site"}, 403),
        (LOCAL, {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 403),
    ],
)
def test_with_no_token_only_this_machine_is_let_in(api, address, headers, status):
    assert api("POST", "compare", {"text": TEXT}, headers=headers, address=address).status == status


def test_a_gateway_that_adds_no_header_is_told_by_its_protocol(proxy):
    assert Client(proxy.app).get("/_purport/", environ_overrides={"SERVER_PROTOCOL": "HTTP/1.0"}).status_code == 403


def test_another_site_may_link_to_the_page_but_not_frame_it(proxy):
    linked = proxy("GET", "/_purport/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    assert linked.status == 200
    assert "frame-ancestors 'none'" in linked.header("content-security-policy")
    assert "unsafe" not in linked.header("content-security-policy")


def test_every_route_of_the_api_is_closed_from_elsewhere(proxy, shop):
    rules = [rule for rule in proxy.app.url_map.iter_rules() if rule.rule.startswith("/_purport/api/")]
    calls = [(method, re.sub("<.+>", shop, rule.rule)) for rule in rules for method in rule.methods - {"OPTIONS"}]
    assert {proxy(method, path, {}, address=REMOTE).status for method, path in [*calls, ("GET", "/_purport/")]} == {403}


@pytest.fixture(scope="module")
def secured(cluster_url, shop):
    """The cluster behind a gateway that knows three logins, of which one may write and one sees only the shop."""

    def judge(seen):
        login = seen.headers.get("authorization")
        if login not in (OWN, READER, SHOPPER):
            return error(401, "security_exception")
        is_denied = (login != OWN and seen.method == "PUT") or (login == SHOPPER and shop not in seen.path)
        return error(403, "security_exception") if is_denied else None

    with Relay(cluster_url) as relay:
        relay.fault = judge
        url = relay.url.replace("//", "//own:secret@")
        with in_process(url) as tokenless, in_process(url, admin_token=TOKEN) as guarded:
            yield relay, Api(tokenless, shop), Api(guarded, shop)


@pytest.mark.parametrize(
    ("address", "headers", "status"),
    [
        (REMOTE, {"x-purport-token": TOKEN}, 200),
        (REMOTE, {"authorization": f"Bearer {TOKEN}"}, 200),
        (LOCAL, {"x-purport-token": TOKEN, "host": "shop.invalid", "x-forwarded-for": REMOTE}, 200),
        (REMOTE, {"x-purport-token": "wrong"}, 401),
        (REMOTE, {"authorization": OWN}, 401),
        (LOCAL, {}, 401),
    ],
)
def test_with_a_token_everybody_must_show_it(secured, address, headers, status):
    relay, _, api = secured
    assert api("POST", "compare", {"text": TEXT}, headers=headers, address=address).status == status
    assert not any(TOKEN in str(seen.headers) for seen in relay.seen)


@pytest.mark.parametrize(("login", "status"), [({}, 401), ({"authorization": SHOPPER}, 403)])
def test_without_the_token_nothing_is_read_with_purports_login(secured, login, status):
    _, api, _ = secured
    for reply in (api("POST", "compare", {"text": "oka dsek"}, headers=login), api("GET", "report", headers=login)):
        assert (reply.status, reply.json["error"]["type"]) == (status, "purport_login_needed")


@pytest.mark.parametrize("token", [{}, {"x-purport-token": TOKEN}])
def test_a_callers_own_login_is_used_for_all_that_they_do(secured, token):
    relay, api, headers = secured[0], secured[2 if token else 1], {"authorization": READER, **token}
    relay.seen.clear()
    assert api("POST", "compare", {"text": TEXT}, headers=headers).json["after"]["total"]
    searches = [seen for seen in relay.requests_to(f"/{api.index}/") if "search" in seen.path]
    assert {seen.headers["authorization"] for seen in searches} == {READER}
    draft = {"text": "synonym: desk, bureau", "revision": api("GET", "rules", headers=headers).json["revision"]}
    assert api("PUT", "rules", draft, headers=headers).status == 403
