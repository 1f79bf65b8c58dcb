"""Each row of `docs/limits.md` that is the proxy's, in a worker whose memory and processor time the system caps."""

import gzip
import re
import resource
from base64 import b64encode
from itertools import product
from pathlib import Path

import pytest

from purport.engine.state import state_index
from purport.index.attach import attach
from purport.model.example import MOST_PICTURE_BYTES
from purport.plan.excess import MOST_EXCLUSIONS, MOST_SIZE_BOUNDS
from purport.proxy.search.envelopes import MAX_ENTRIES
from purport.proxy.wire.messages import MAX_BODY, MAX_PARSED
from purport.rewrite import LONGEST_TEXT
from support.proxy import encode, ids, running_proxy
from support.relay import Relay, error
from support.shop import TEXT, UNREWRITTEN, WITHIN_LIMIT, create_shop, search

MEMORY = 200 * 2**20  # beyond what the worker has at its start
SECONDS = 10  # of the processor, for each test
GZIP = {"Content-Encoding": "gzip"}
ASKING = {"X-Purport-Interpretation": "true"}
WORDS = ["".join(letters) for letters in product("bdgkpt", "aeiou", "lmnrz", "aeiou")]

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="caps another process's resources")


@pytest.fixture(scope="module")
def sized(client, module_index_name):
    create_shop(client, module_index_name)
    client.index(index=module_index_name, id="dear", body={"title": "Oak desk 24 in wide", "price": 480}, refresh=True)
    attach(client, module_index_name)
    return module_index_name


@pytest.fixture(scope="module")
def _capped(cluster_url, shop, sized):
    with Relay(cluster_url) as relay, running_proxy(relay.url, "--log-days", "0") as proxy:
        # The relay answers for the deep queries, since some engines do not survive one.
        relay.fault = lambda seen: error(400, "too_deep") if seen.is_marked else None
        proxy("POST", f"/{shop}/_search", search())
        [worker] = proxy.workers
        held = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[1]) * 1024
        resource.prlimit(worker, resource.RLIMIT_DATA, (held + MEMORY, resource.RLIM_INFINITY))
        yield proxy, worker


@pytest.fixture
def capped(_capped):
    proxy, worker = _capped
    ticks = Path(f"/proc/{worker}/stat").read_text().rpartition(")")[2].split()[11:13]
    resource.prlimit(worker, resource.RLIMIT_CPU, (sum(map(int, ticks)) // 100 + SECONDS, resource.RLIM_INFINITY))
    yield proxy
    assert worker in proxy.workers
    assert "MemoryError" not in proxy.log.read_text()


def refusal(reply):
    return reply.status, reply.json["error"]["type"]


def as_long_as(length, words=WORDS):
    return f"{' '.join(words * 20)[: length - len(TEXT) - 1]} {TEXT}"


@pytest.mark.parametrize(
    "words", [WORDS, ["x" * 500], ["no", "oak,"], ["24", "x"], ["ab-12"], ["(", "$"]], ids=lambda words: words[0][:5]
)
def test_the_longest_text_keeps_its_limit(capped, shop, words):
    reply = capped("POST", f"/{shop}/_search", search(as_long_as(LONGEST_TEXT, words)), ASKING)
    assert "under $200" in [reading["text"] for reading in reply.json["ext"]["purport"]["readings"]]
    assert set(reply.ids) <= WITHIN_LIMIT


@pytest.mark.parametrize("length", [LONGEST_TEXT + 1, 2**20])
def test_a_longer_text_is_passed_on_with_a_flag(capped, shop, length):
    reply = capped("POST", f"/{shop}/_search", search(TEXT.rjust(length, ".")))
    assert (set(reply.ids), reply.header("x-purport")) == (UNREWRITTEN, "original; cause=text too long")


@pytest.mark.parametrize(
    ("phrases", "most"),
    [
        ([f"under {inches} in wide" for inches in range(30, 130)], MOST_SIZE_BOUNDS),
        ([f"without {word}" for word in WORDS[:250]], MOST_EXCLUSIONS),
    ],
    ids=["sizes", "exclusions"],
)
def test_readings_past_the_limit_are_named_and_never_crowd_out_the_price(capped, sized, phrases, most):
    reply = capped("POST", f"/{sized}/_search", search(f"oak desk {' '.join(phrases)} under $200"), ASKING)
    told = reply.json["ext"]["purport"]
    left_out = [one["label"] for one in told["relaxed"] if one["kind"] == "excess"]
    assert left_out == [reading["label"] for reading in told["readings"][most:-1]]
    assert (reply.header("x-purport"), "dear" in reply.ids) == ("rewritten; cause=too many readings", False)


@pytest.mark.parametrize(
    ("entries", "found", "flag"),
    [(MAX_ENTRIES, WITHIN_LIMIT, "rewritten"), (MAX_ENTRIES + 1, UNREWRITTEN, "original; cause=too large")],
)
def test_entries_of_an_msearch(capped, shop, entries, found, flag):
    reply = capped("POST", f"/{shop}/_msearch", [{}, search()] * entries)
    assert [set(ids(answer)) for answer in reply.json["responses"]] == [found] * entries
    assert reply.header("x-purport") == flag


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("size", "found", "flag"),
    [(MAX_PARSED, WITHIN_LIMIT, "rewritten"), (MAX_PARSED + 1, UNREWRITTEN, "original; cause=too large")],
)
def test_the_size_of_a_search(capped, shop, size, found, flag, compress):
    headers = GZIP if compress is gzip.compress else {}
    reply = capped("POST", f"/{shop}/_search", compress(encode(search()).ljust(size)), headers)
    assert (set(reply.ids), reply.header("x-purport")) == (found, flag)


def test_the_costliest_json_of_that_size(capped, shop):
    body = b'{"odd":[%b[]]}' % (b"[]," * (MAX_PARSED // 3 - 10))
    assert refusal(capped("POST", f"/{shop}/_search", body)) == (400, "parsing_exception")


def test_options_past_a_limit_are_refused_since_the_cluster_could_not_read_them(capped, shop):
    picture = {"ext": {"purport": {"like": {"picture": b64encode(bytes(MAX_PARSED)).decode()}}}}
    entries = [{}, search(ext={"purport": {"interpretation": True}})] * (MAX_ENTRIES + 1)
    assert refusal(capped("POST", f"/{shop}/_search", picture)) == (413, "purport_body_too_large")
    assert refusal(capped("POST", f"/{shop}/_msearch", entries)) == (413, "purport_body_too_large")


@pytest.mark.parametrize(("size", "status"), [(MOST_PICTURE_BYTES + 1, 400), (2 * MOST_PICTURE_BYTES, 413)])
def test_the_size_of_a_picture(capped, shop, size, status):
    reply = capped("POST", f"/_purport/similar/{shop}", bytes(size), {"Content-Type": "image/png"})
    assert (reply.status, reply.json["status"]) == (status, status)


@pytest.mark.parametrize("endpoint", ["_search", "_bulk"])
def test_a_body_that_inflates_past_the_limit(capped, shop, endpoint):
    bomb = gzip.compress(b" " * 2**20) * (10 * MAX_BODY // 2**20)
    assert refusal(capped("POST", f"/{shop}/{endpoint}", bomb, GZIP)) == (413, "purport_body_too_large")


def test_a_body_of_countless_empty_gzip_members(capped, shop):
    body = gzip.compress(b"") * 150_000 + gzip.compress(encode(search()))
    assert set(capped("POST", f"/{shop}/_search", body, GZIP).ids) == WITHIN_LIMIT


@pytest.mark.parametrize("padding", [b"%b%b", b"%.0b%b" + b" " * (MAX_PARSED + 10**5)], ids=["before", "after"])
def test_padding_does_not_hide_the_name_of_the_state(capped, padding):
    body = padding % (b" " * (MAX_PARSED + 10**5), encode({"docs": [{"_index": state_index(), "_id": "x"}]}))
    for endpoint in ("_mget", "_bulk"):
        assert capped("POST", f"/{endpoint}", gzip.compress(body + b"\n", 1), GZIP).status in (403, 413)


def test_a_long_document_may_speak_of_wildcards(capped, prefix):
    lines = [{"index": {}}, {"note": 'a "expand_wildcards" {now} '.ljust(MAX_PARSED + 10**5)}, {"index": {}}, {}]
    assert not capped("POST", f"/{prefix}-long/_bulk", lines).json["errors"]


@pytest.mark.parametrize("depth", [40, 300, 480, 490, 2000, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [('{"bool":{"must":', "}}"), ("[[", "]]")], ids=["query", "lists"])
def test_nesting_is_left_to_the_cluster(capped, shop, depth, opening, closing):
    body = f'{{"stats":["marked"],"query":{opening * depth}{{"match":{{"title":"oak"}}}}{closing * depth}}}'.encode()
    assert refusal(capped("POST", f"/{shop}/_search", body)) == (400, "too_deep")


def test_no_depth_near_the_parsers_limit_is_a_failure_of_purports(capped, shop):
    start = encode(search(stats=["marked"]))[:-1]
    bodies = (b'%b,"odd":%b%b}' % (start, b"[" * depth, b"]" * depth) for depth in range(940, 1000, 2))
    assert {capped("POST", f"/{shop}/_search", body).status for body in bodies} == {400}


@pytest.mark.parametrize(
    ("path", "headers"),
    [("/?q=" + "a" * 9000, {}), ("/", {"x-long": "a" * 70_000}), ("/", {f"x-{n}": "a" for n in range(101)})],
    ids=["line", "header", "headers"],
)
def test_the_head_of_a_request(capped, path, headers):
    assert refusal(capped("GET", path, headers=headers)) == (400, "purport_bad_request")
