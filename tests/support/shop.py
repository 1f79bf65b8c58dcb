"""A small shop for the proxy's tests."""

from contextlib import contextmanager

from werkzeug.test import Client

from purport.proxy.app import create_app
from purport.proxy.config import Config
from support.proxy import AMPLE_BUDGET, Response, encode, with_type

PRODUCTS = {
    "cheap": {"title": "Oak desk", "price": 150.0, "shop": "north"},
    "dear": {"title": "Oak desk 200 under shelf", "price": 480.0, "shop": "north"},
    "south": {"title": "Oak desk", "price": 120.0, "shop": "south"},
    "lamp": {"title": "Steel lamp", "price": 30.0, "shop": "north"},
}
MAPPING = {"properties": {"title": {"type": "text"}, "price": {"type": "float"}, "shop": {"type": "keyword"}}}
TEXT = "oak desk under $200"
WITHIN_LIMIT = {"cheap", "south"}
UNREWRITTEN = {"cheap", "south", "dear"}


def search(text=TEXT, **rest):
    return {"query": {"match": {"title": text}}, **rest}


MARKED = search(stats=["marked"])  # tells the search from its probes


def needing_probes(text="oak zebra desk under $200"):
    return search({"query": text, "operator": "and"}, stats=["marked"])


def create_shop(client, name):
    client.indices.create(index=name, body={"settings": {"number_of_replicas": 0}, "mappings": MAPPING})
    lines = [line for key, product in PRODUCTS.items() for line in ({"index": {"_id": key}}, product)]
    client.bulk(index=name, body=lines, refresh=True)


class InProcess:
    """The proxy's WSGI app without a server, for tests that need options of their own."""

    def __init__(self, app):
        self.app, self.client = app, Client(app, use_cookies=False)

    def __call__(self, method, path, body=None, headers=None, address="127.0.0.1"):
        headers = with_type(body, headers)
        reply = self.client.open(
            path, method=method, data=encode(body), headers=headers, environ_base={"REMOTE_ADDR": address}
        )
        return Response(reply.status_code, list(reply.headers), reply.data)

    @property
    def gateway(self):
        return self.app.extensions["purport"]


@contextmanager
def in_process(upstream, **options):
    proxy = InProcess(create_app(Config(upstream, **{"log_days": 0, "budget": AMPLE_BUDGET, **options})))
    try:
        yield proxy
    finally:
        proxy.gateway.catalogues.stop()
