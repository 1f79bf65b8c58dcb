"""Fixtures for all tests. The cluster is `PURPORT_TEST_URL`, or else an engine started for the run."""

import os
import tempfile
import uuid
import warnings
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

from purport.engine.client import connect
from purport.engine.embedded.home import default_home
from purport.engine.embedded.node import Node, free_port
from purport.engine.embedded.software import DEFAULT_VERSION
from purport.engine.state import StateStore

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def unique_name():
    return f"purport-test-{uuid.uuid4().hex[:12]}"


# Set before any test runs, and inherited by subprocesses, so that a cluster's real profiles are never touched.
STATE_INDEX = os.environ["PURPORT_STATE_INDEX"] = unique_name()
os.environ.pop("PURPORT_UPSTREAM", None)


@contextmanager
def owned(client, prefix):
    """Delete every index that starts with `prefix` afterwards, by name, since a cluster may forbid wildcards."""
    yield prefix
    # Every later proxy would load these profiles and rules.
    store = StateStore(client, STATE_INDEX)
    for kind, name in store.revisions():
        if name.startswith(prefix):
            store.delete(kind, name)
    for name in client.indices.get_settings(index=f"{prefix}*", expand_wildcards="all"):
        client.indices.delete(index=name, ignore=404)


@contextmanager
def own_engine():
    with tempfile.TemporaryDirectory(prefix="purport-test-") as folder:
        Path(folder).chmod(0o755)  # under root, the engine runs as another user
        node = Node(default_home(), Path(folder))
        version = os.environ.get("PURPORT_TEST_VERSION", DEFAULT_VERSION)
        try:
            yield node.up(free_port(), version, step=print, warn=warnings.warn).url
        finally:
            node.down()


@pytest.fixture(scope="session")
def cluster_url():
    given = os.environ.get("PURPORT_TEST_URL")
    with nullcontext(given) if given else own_engine() as url, owned(connect(url), STATE_INDEX):
        yield url


@pytest.fixture(scope="session")
def client(cluster_url):
    return connect(cluster_url)


@pytest.fixture
def index_name(client):
    with owned(client, unique_name()) as name:
        yield name


@pytest.fixture(scope="module")
def module_index_name(client):
    with owned(client, unique_name()) as name:
        yield name


@pytest.fixture(scope="session")
def shared():
    path = Path(__file__).resolve().parents[2] / "shared"
    if not (path / "scoreboard").is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return path
