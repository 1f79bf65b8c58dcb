import uuid

import pytest

from purport.index.attach import attach
from support.proxy import running_proxy
from support.relay import Relay
from support.shop import create_shop, in_process


@pytest.fixture(scope="package")
def prefix(client):
    prefix = f"proxy-test-{uuid.uuid4().hex[:8]}"
    yield prefix
    for name in client.indices.get_settings(index=f"{prefix}*", expand_wildcards="all"):
        client.indices.delete(index=name, ignore=404)


@pytest.fixture(scope="package")
def shop(client, prefix):
    """An attached index."""
    create_shop(client, name := f"{prefix}-shop")
    attach(client, name)
    return name


@pytest.fixture(scope="package")
def foreign(client, prefix):
    """An index that purport knows nothing about."""
    create_shop(client, name := f"{prefix}-foreign")
    return name


@pytest.fixture(scope="package")
def proxy(cluster_url, shop, foreign):
    with running_proxy(cluster_url, "--log-days", "0", "--max-body-mb", "8", workers=2) as proxy:
        yield proxy


@pytest.fixture(scope="package")
def _relayed(cluster_url, shop):
    with Relay(cluster_url) as relay, in_process(relay.url, timeout=2) as proxy:
        yield relay, proxy


@pytest.fixture
def relay(_relayed):
    _relayed[0].reset()
    yield _relayed[0]
    _relayed[0].reset()


@pytest.fixture
def relayed(_relayed, relay):
    """A proxy whose upstream is `relay`."""
    return _relayed[1]
