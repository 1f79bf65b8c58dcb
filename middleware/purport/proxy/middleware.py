"""purport inside a Python site that already relays search requests to its cluster."""

from collections.abc import Iterable
from functools import partial
from io import BytesIO
from urllib.parse import quote, unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.test import run_wsgi_app

from purport.proxy.config import Config
from purport.proxy.gateway import Gateway
from purport.proxy.wire.environ import read_request, write_reply
from purport.proxy.wire.messages import HOP_BY_HOP, Refusal, Reply, Request
from purport.proxy.wire.route import RETURN_DOCUMENTS, SEARCHES, Route

OF_THE_BODY = ("CONTENT_TYPE", "HTTP_CONTENT_ENCODING", "HTTP_TRANSFER_ENCODING", "HTTP_ACCEPT", "HTTP_ACCEPT_ENCODING")
TOKEN = "HTTP_X_PURPORT_TOKEN"


class PurportMiddleware:
    """Rewrites searches under `prefix` before `app` sees them, and opens no way to the cluster of its own.

    Fallbacks and probes go through `app` too, with the caller's headers, so its access checks hold for them.
    """

    def __init__(self, app: WSGIApplication, config: Config | None = None, prefix: str = "") -> None:
        self.app, self.prefix = app, prefix.rstrip("/")
        self.gateway = Gateway(config or Config())

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if not path.startswith(f"{self.prefix}/"):
            return self.app(environ, start_response)
        inner = quote(path.removeprefix(self.prefix), safe="/,*:", encoding="latin-1")
        route = Route.of(Request(environ["REQUEST_METHOD"], inner, environ.get("QUERY_STRING", ""), {}))
        if route.endpoint not in RETURN_DOCUMENTS | SEARCHES:
            return self.app(environ, start_response)
        self.gateway.start()
        try:
            request = read_request(environ, self.gateway.config.max_body)
            request.path = inner
            reply = self.gateway.handle(request, route, partial(self._send, environ))
        except Refusal as refusal:
            reply = refusal.reply()
        return write_reply(reply, start_response)

    def _send(self, original: WSGIEnvironment, request: Request) -> Reply:
        body = request.raw()
        environ = {key: value for key, value in original.items() if key not in (*OF_THE_BODY, TOKEN)}
        for key in OF_THE_BODY:
            if value := request.headers.get(key.removeprefix("HTTP_").lower().replace("_", "-")):
                environ[key] = value
        environ |= {
            "REQUEST_METHOD": request.method,
            "PATH_INFO": self.prefix + unquote(request.path, "latin-1"),
            "QUERY_STRING": request.query,
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.input": BytesIO(body),
        }
        pieces, status, headers = run_wsgi_app(self.app, environ, buffered=True)
        code, _, phrase = status.partition(" ")
        kept = [(name, value) for name, value in headers if name.lower() not in HOP_BY_HOP]
        return Reply(int(code), phrase, kept, b"".join(pieces))
