"""The proxy as a WSGI app: Flask for purport's own API and, ahead of its routing, all that goes to the cluster."""

import logging
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request, Response
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST
from werkzeug.exceptions import HTTPException

from purport.engine.client import Cluster
from purport.proxy.config import Config
from purport.proxy.example_api import add_example_routes
from purport.proxy.gateway import Gateway
from purport.proxy.guards.access import admit_to_role
from purport.proxy.guards.hiding import readable
from purport.proxy.playground.api import add_api_routes
from purport.proxy.playground.page import add_page_routes
from purport.proxy.ubi.api import add_ubi_routes
from purport.proxy.wire.environ import read_request, write_reply
from purport.proxy.wire.messages import Refusal, Reply, too_deep
from purport.proxy.wire.route import Route
from purport.proxy.wire.sniffing import republish, with_port
from purport.proxy.wire.upstream import Upstream
from purport.proxy.writes import Writes

OWN_PATH = "/_purport/"

log = logging.getLogger("purport")


def create_app(config: Config) -> Flask:
    """Stored profiles are loaded when this returns, unless the cluster is down."""
    app = Flask("purport", static_folder=None)
    gateway = app.extensions["purport"] = Gateway(config)
    app.wsgi_app = proxy = Proxy(app.wsgi_app, gateway)  # type: ignore[method-assign]

    @app.get(f"{OWN_PATH}live")
    def live() -> ResponseReturnValue:
        return {"live": True}

    @app.get(f"{OWN_PATH}ready")
    def ready() -> ResponseReturnValue:
        catalogues = gateway.catalogues
        return {"ready": catalogues.ready, "paused": catalogues.paused}, 200 if catalogues.ready else 503

    @app.get(f"{OWN_PATH}counters")
    def counters() -> ResponseReturnValue:
        return gateway.counters.as_json()

    @app.get(f"{OWN_PATH}metrics")
    def metrics() -> ResponseReturnValue:
        return Response(gateway.counters.as_text(), content_type=CONTENT_TYPE_LATEST)

    add_ubi_routes(app, OWN_PATH, config, gateway.ubi_log)
    add_example_routes(app, OWN_PATH, gateway, proxy.upstream)
    add_page_routes(app, OWN_PATH, config.admin_token)
    add_api_routes(app, OWN_PATH, gateway)

    @app.errorhandler(Exception)
    def refuse(error: Exception) -> ResponseReturnValue:
        reply = proxy.refuse(error)
        return Response(reply.body, reply.status, reply.headers)

    return app


class Proxy:
    def __init__(self, own_api: WSGIApplication, gateway: Gateway) -> None:
        self.own_api, self.gateway, self.config = own_api, gateway, gateway.config
        self.upstream = Upstream(Cluster.at(self.config.upstream))
        self.writes = Writes(
            gateway.client, self.upstream.send, gateway.catalogues.touches_managed, self.config.image_hosts
        )

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.gateway.start()
        if f"{environ['PATH_INFO']}/".startswith(OWN_PATH):
            return self.own_api(environ, start_response)
        try:
            reply = self._forward(environ)
        except Exception as error:
            reply = self.refuse(error)
        return write_reply(reply, start_response)

    def _forward(self, environ: WSGIEnvironment) -> Reply:
        if self.upstream.signer:
            admit_to_role(Request(environ), self.config.caller_token)
        request = read_request(environ, self.config.max_body)
        route = Route.of(request)
        if route.endpoint == "_nodes" and request.method == "GET":
            host = environ.get("HTTP_HOST") or f"{environ['SERVER_NAME']}:{environ['SERVER_PORT']}"
            address = self.config.publish_address or with_port(host, environ["wsgi.url_scheme"])
            return republish(self.gateway.handle(readable(request), route, self.upstream.send), address)
        return self.gateway.handle(request, route, self.writes if route.is_write else self.upstream.send)

    def refuse(self, error: Exception) -> Reply:
        refusal = _refusal_for(error)
        self.gateway.counters.add("refusals", refusal.kind)
        return refusal.reply()


def _refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException():
            return Refusal(error.code or 500, "purport_no_such_endpoint", str(error.description))
        case RecursionError():
            return too_deep()
        case OSError():
            return Refusal(502, "purport_upstream_lost", "The cluster's reply was cut off.")
    log.error("request failed", exc_info=error)
    return Refusal(500, "purport_exception", "purport failed on this request. See its log.")
