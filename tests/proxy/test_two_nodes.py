"""Two proxies that share nothing give the same answers in front of two nodes, and go on when one node is lost."""

import os
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from threading import Event
from unittest.mock import patch

import psutil
import pytest

from purport.engine.client import connect
from purport.engine.embedded import node
from purport.engine.embedded.home import default_home
from purport.engine.embedded.software import DEFAULT_VERSION
from purport.index.attach import attach
from purport.index.rules import import_rules
from purport.index.upgrade import upgrade_index
from purport.ingest.rules.read import read_rules
from support.managed import AGREEING, NO_VECTORS, plain_index
from support.proxy import eventually, running_proxy

INDEXES = ("attached", "managed")
TEXTS = ("desk under $200", "24 in shelf", "blue shirt", "dsek lamp", "lamp without glass", "desk unobtainium")
FIRST_PORT = 9290
KINDS = product(("Arden", "Birk", "Corvo"), ("Blue", "Oak", "Glass"), (18, 24, 36), ("Desk", "Shelf", "Lamp", "Shirt"))
PRODUCTS = [
    {"id": str(n), "title": f"{look} {thing} {inches} in.", "brand": brand, "price": 20.5 + 3 * n}
    for n, (brand, look, inches, thing) in enumerate(KINDS)
]


@pytest.fixture
def nodes():
    """The first manages the cluster, since two nodes that both may cannot elect one when either is lost."""
    transport = node.free_port(FIRST_PORT)
    shared = node.SETTINGS | {"discovery.type": "zen", "discovery.seed_hosts": f"{node.HOST}:{transport}"}
    manager = {"node.name": "first", "transport.port": transport, "cluster.initial_cluster_manager_nodes": "first"}
    version, running = os.environ.get("PURPORT_TEST_VERSION", DEFAULT_VERSION), []
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, OPENSEARCH_JAVA_OPTS="-Xms384m -Xmx384m -XX:TieredStopAtLevel=1"))
        for number, own in enumerate((manager, {"node.name": "second", "node.roles": "data"}), 1):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="purport-test-")))
            folder.chmod(0o755)  # under root, the engine runs as another user
            engine = node.Node(default_home(), folder)
            stack.callback(engine.down)
            with patch.object(node, "SETTINGS", shared | own):
                running.append(engine.up(node.free_port(FIRST_PORT + number), version, print, warnings.warn))
        yield running


def answers(proxy):
    """Ties are broken by id, since a shard's copies may hold their documents in different orders."""
    found = {}
    for index in INDEXES:
        for text in TEXTS:
            body = {
                "query": {"match": {"title": text}},
                "sort": ["_score", "id.keyword"],
                "aggs": {"brands": {"terms": {"field": "brand.keyword", "size": 100}}},
                "ext": {"purport": {"interpretation": True}},
            }
            reply = proxy("POST", f"/{index}/_search", body)
            assert (reply.status, reply.header("x-purport")) == (200, "rewritten"), reply.body
            found[index, text] = reply.ids, reply.json["hits"]["total"], reply.json["aggregations"], reply.json["ext"]
    return found


def keep_asking(proxy, expected, done):
    """For each answer, whether it was the expected one."""
    verdicts = []
    while not done.is_set():
        verdicts += [answer == expected[key] for key, answer in answers(proxy).items()]
    return verdicts


def test_two_proxies_agree_before_during_and_after_the_loss_of_a_node(nodes):
    urls = [one.url for one in nodes]
    client = connect(urls[0])
    for index in INDEXES:
        plain_index(client, index, PRODUCTS, settings={"number_of_shards": 4, "number_of_replicas": 1})
    attach(client, "attached")
    upgrade_index(client, "managed", NO_VECTORS, AGREEING)
    client.cluster.health(wait_for_nodes="2", wait_for_status="green")
    with running_proxy(",".join(urls)) as one, running_proxy(",".join(urls[::-1])) as other:
        expected = answers(one)
        assert answers(other) == expected
        assert all(ids for ids, *_ in expected.values())

        with ThreadPoolExecutor() as pool:
            done = Event()
            asking = [pool.submit(keep_asking, proxy, expected, done) for proxy in (one, other)]
            try:
                assert answers(one) == expected
                psutil.Process(nodes[1].pid).kill()
                client.cluster.health(wait_for_nodes="1", wait_for_status="yellow")
                assert answers(other) == expected
            finally:
                done.set()
        # The cluster answers with a part of its shards if a node dies between a search's two phases.
        assert all(each.result() and each.result().count(False) <= 1 for each in asking)

        import_rules(client, "attached", read_rules("replace: blue shirt => desk", "rules.txt"))
        eventually(lambda: answers(one) == answers(other) != expected)
