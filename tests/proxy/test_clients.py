"""Real clients, with nothing changed but the URL."""

from unittest.mock import patch
from urllib.parse import urlsplit

import numpy
import opensearchpy
import pytest
from flask import Flask, request
from opensearchpy import helpers

from purport.index.attach import attach
from purport.proxy.config import Config
from purport.proxy.middleware import PurportMiddleware
from support.proxy import call, eventually
from support.shop import PRODUCTS, TEXT, WITHIN_LIMIT, InProcess, search


def elasticsearch7(url, **options):
    # 7.13 names a NumPy type that NumPy 2 has dropped.
    with patch.object(numpy, "float_", numpy.float64, create=True):
        return pytest.importorskip("elasticsearch7").Elasticsearch(url, **options)


@pytest.mark.parametrize("make", [opensearchpy.OpenSearch, elasticsearch7], ids=["opensearch-py", "elasticsearch-py"])
def test_client_with_gzip_and_sniffing(proxy, shop, prefix, make):
    client = make(proxy.url, http_compress=True, sniff_on_start=True, sniff_timeout=30)
    assert {node.host for node in client.transport.connection_pool.connections} == {proxy.url}
    assert client.ping()
    assert not client.indices.exists(index=f"{prefix}-missing")
    assert {hit["_id"] for hit in client.search(index=shop, body=search())["hits"]["hits"]} == WITHIN_LIMIT
    assert client.count(index=shop, body=search())["count"] == 2
    assert client.msearch(body=[{"index": shop}, search()])["responses"][0]["hits"]["total"]["value"] == 2
    assert not client.bulk(index=f"{prefix}-clients", body=[{"index": {"_id": "a/b"}}, {"n": 1}])["errors"]
    assert client.get(index=f"{prefix}-clients", id="a/b")["_source"] == {"n": 1}
    with pytest.raises(Exception, match="index_not_found_exception") as failure:
        client.search(index=f"{prefix}-missing")
    assert failure.value.status_code == 404


def test_scan_helper(proxy, shop):
    assert {
        hit["_id"] for hit in helpers.scan(opensearchpy.OpenSearch(proxy.url), search(), index=shop, size=1)
    } == WITHIN_LIMIT


def test_django_site(proxy, client, prefix):
    import django
    from django.conf import settings

    settings.configure(
        INSTALLED_APPS=["django_opensearch_dsl"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        OPENSEARCH_DSL={"default": {"hosts": urlsplit(proxy.url).netloc, "timeout": 60}},
    )
    django.setup()
    from django.db import connection, models
    from django_opensearch_dsl import Document
    from django_opensearch_dsl.registries import registry

    class Product(models.Model):
        title, price, shop = models.TextField(), models.FloatField(), models.TextField()

        class Meta:
            app_label = "django_opensearch_dsl"

    @registry.register_document
    class ProductDocument(Document):
        class Index:
            name = f"{prefix}-django"
            auto_refresh = True

        class Django:
            model = Product
            fields = ("title", "price", "shop")

    with connection.schema_editor() as editor:
        editor.create_model(Product)
    ProductDocument.init()
    for product in PRODUCTS.values():
        Product.objects.create(**product)
    attach(client, f"{prefix}-django")

    def results():
        return ProductDocument.search().query("multi_match", query=TEXT, fields=["title"]).filter("term", shop="north")

    eventually(lambda: [product.price for product in results().to_queryset()] == [150.0] and results().count() == 1)


def test_middleware_in_a_flask_site(cluster_url, shop):
    site = Flask("site")

    @site.post("/search/<index>/<endpoint>")
    def relay(index, endpoint):
        if request.headers.get("cookie") != "session=known":
            return {"error": "log in"}, 401
        reply = call(cluster_url, "POST", f"/{index}/{endpoint}", request.data)
        return reply.body, reply.status, reply.headers

    @site.post("/basket")
    def basket():
        return request.json

    site.wsgi_app = middleware = PurportMiddleware(site.wsgi_app, Config(cluster_url, log_days=0), prefix="/search")
    browser = InProcess(site)
    try:
        assert (
            set(browser("POST", f"/search/{shop}/_search", search(), {"Cookie": "session=known"}).ids) == WITHIN_LIMIT
        )
        assert browser("POST", f"/search/{shop}/_search", search()).status == 401
        assert browser("POST", f"/search/{shop}/_doc/cheap", {}).status == 404
        assert browser("POST", "/basket", search()).json == search()
    finally:
        middleware.gateway.catalogues.stop()
