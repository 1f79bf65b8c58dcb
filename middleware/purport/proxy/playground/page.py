"""The playground's files. They hold no data, so only the page itself says whether the caller may go on."""

from pathlib import Path

from flask import Flask, Response, request, send_file, send_from_directory

from purport.proxy.guards.access import admit_operator
from purport.proxy.wire.messages import Refusal
from purport.resources import data_path

STATIC = Path(__file__).with_name("static")
# Some systems' own tables give other types, with which a browser refuses a module.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data: blob: http: https:; "  # a catalogue's pictures may be anywhere
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {"content-security-policy": POLICY, "x-content-type-options": "nosniff", "referrer-policy": "same-origin"}


def add_page_routes(app: Flask, prefix: str, token: str | None) -> None:
    @app.get(prefix)
    def page() -> Response:
        """A refusal comes with the page too, which then asks for the token or says why it is closed."""
        response = Response((STATIC / "index.html").read_bytes(), mimetype="text/html")
        try:
            admit_operator(request, token)
        except Refusal as refusal:
            response.status_code = refusal.status
        return response

    @app.get(f"{prefix}static/<name>")
    def static_file(name: str) -> Response:
        return send_from_directory(STATIC, name, mimetype=TYPES.get(Path(name).suffix))

    @app.get(f"{prefix}openapi.yaml")
    def openapi() -> Response:
        return send_file(data_path("docs", "openapi.yaml"), mimetype="application/yaml")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("cache-control", "no-store")
        return response
