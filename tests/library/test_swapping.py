"""A worker's memory does not grow as profiles are replaced."""

import gc
import weakref

import pytest

from purport.index.attach import attach
from purport.library.catalogues import Catalogues
from support.shop import create_shop, search


@pytest.fixture
def no_collector():
    """A server's preloaded objects are frozen, so what only the collector can free is never freed."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("text", ["oak desk under $200", "blue 24 in dsek without glass", "AB-1234"])
def test_a_replaced_profile_is_freed_at_once(client, index_name, no_collector, text):
    create_shop(client, index_name)
    attach(client, index_name)
    catalogues = Catalogues(client)
    catalogues.refresh()
    outcome = catalogues.rewriter(index_name).decide(
        search(text), lambda body: client.search(index=index_name, body=body)
    )
    assert outcome.body
    replaced = weakref.ref(catalogues.profile(index_name).vocabulary)
    attach(client, index_name)
    catalogues.refresh()
    assert replaced() is None
