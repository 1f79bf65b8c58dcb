import pytest

from purport.engine.state import StateStore
from purport.index.attach import attach
from support.playground import MAPPING, PRODUCTS, Api
from support.shop import in_process


@pytest.fixture(scope="module")
def shop(client, module_index_name):
    client.indices.create(index=module_index_name, body={"settings": {"number_of_replicas": 0}, "mappings": MAPPING})
    lines = [line for key, product in PRODUCTS.items() for line in ({"index": {"_id": key}}, product)]
    client.bulk(index=module_index_name, body=lines, refresh=True)
    attach(client, module_index_name)
    return module_index_name


@pytest.fixture(scope="module")
def proxy(cluster_url, shop):
    with in_process(cluster_url, log_days=14) as proxy:
        yield proxy


@pytest.fixture
def api(client, proxy, shop):
    yield Api(proxy, shop)
    StateStore(client).delete("rules-text", shop)
    if StateStore(client).delete("rules", shop):
        proxy.gateway.catalogues.refresh()
