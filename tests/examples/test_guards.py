"""What pictures and maps may cost, and what goes to the cluster with them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import Context

import pytest

from purport.examples.turns import MOST_WAITING, in_turn, place_in_line
from purport.model.example import Example
from purport.model.options import Options
from purport.model.profile import Profile
from purport.rewrite import Rewriter
from support.relay import Relay, error
from support.shop import in_process

LIKE = {"like": {"ids": ["linen"]}}
LARGE = LIKE | {"stats": ["x" * 100_000]}


@pytest.fixture
def relay(cluster_url):
    with Relay(cluster_url) as relay:
        yield relay


@contextmanager
def full_line(places=MOST_WAITING):
    """Each context stands for another request."""
    with ExitStack() as line:
        for _ in range(places):
            place, context = place_in_line(), Context()
            context.run(place.__enter__)
            line.callback(context.run, place.__exit__, None, None, None)
        yield


def test_heavy_work_is_done_by_one_thread():
    with ThreadPoolExecutor(8) as callers:
        assert len(set(callers.map(in_turn, [threading.get_ident] * 50))) == 1


def test_a_full_line_refuses_maps_and_large_bodies_and_spares_searches(cluster_url, shop):
    maps = (f"/_purport/map/{shop}", f"/_purport/api/indexes/{shop}/map")
    with in_process(cluster_url) as proxy:
        with full_line():
            assert proxy("POST", f"/_purport/similar/{shop}", LARGE).status == 429
            assert proxy("POST", f"/_purport/similar/{shop}", LIKE).status == 200
            assert [proxy("POST", path, {"text": "men"}).json["error"]["type"] for path in maps] == ["purport_busy"] * 2
            assert proxy("POST", f"/{shop}/_search", {"ext": {"purport": LIKE}}).ids
        assert [proxy("POST", path, {"text": "men"}).status for path in maps] == [200, 200]
        with full_line(MOST_WAITING - 1):
            assert proxy("POST", maps[0], LARGE).status == 200


def test_no_picture_is_decoded_for_a_caller_whom_the_cluster_refuses():
    def refuse(body):
        raise PermissionError

    looked = []
    rewriter = Rewriter(Profile(looks="any/model"), look=looked.append)
    with pytest.raises(PermissionError):
        rewriter.decide({}, refuse, Options(like=Example(picture=b"any")))
    assert looked == []


def test_the_cluster_is_never_sent_the_admin_token(relay, shop):
    with in_process(relay.url, admin_token="sesame") as proxy:
        for path, body in {
            f"/_purport/similar/{shop}": LIKE,
            f"/_purport/map/{shop}": LIKE,
            f"/_purport/api/indexes/{shop}/compare": {"options": LIKE},
            f"/{shop}/_search": {"ext": {"purport": LIKE}},
        }.items():
            assert proxy("POST", path, body, {"X-Purport-Token": "sesame"}).status == 200
    assert not any("sesame" in str(seen.headers) for seen in relay.seen)


def test_after_a_429_a_batch_of_examples_sends_no_more_probes(relay, shop):
    lines = [line for id in ("linen", "boots", "red") for line in ({}, {"ext": {"purport": {"like": {"ids": [id]}}}})]
    with in_process(relay.url) as proxy:
        relay.fault = lambda seen: error(429, "busy") if seen.is_probe else None
        reply = proxy("POST", f"/{shop}/_msearch", lines, {"content-type": "application/x-ndjson"})
    assert ([one["status"] for one in reply.json["responses"]], len(relay.probes)) == ([429] * 3, 1)
