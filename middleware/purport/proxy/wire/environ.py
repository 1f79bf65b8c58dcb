"""Between WSGI and purport's requests and replies."""

from collections.abc import Iterable, Iterator
from typing import IO
from urllib.parse import quote, urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from purport.proxy.wire.messages import CHUNK, HOP_BY_HOP, MAX_BODY, TOKEN_HEADER, Refusal, Reply, Request

# WSGI's own keys cannot tell `security_tenant` from `security-tenant`, so purport's worker adds the raw headers.
RAW_HEADERS = "purport.raw_headers"
NOT_SENT_ON = HOP_BY_HOP | {"host", "content-length", "expect"}
CALLER = "purport.caller"  # the socket, where purport's worker serves the request
_TOKEN = TOKEN_HEADER.lower()


def read_request(environ: WSGIEnvironment, limit: int = MAX_BODY) -> Request:
    headers: dict[str, str] = {}
    for key, value in environ.get(RAW_HEADERS) or _headers(environ):
        if (name := key.lower()) not in NOT_SENT_ON:
            headers[name] = f"{headers[name]}\r\n{name}: {value}" if name in headers else value
    request = Request(environ["REQUEST_METHOD"], _raw_path(environ), environ.get("QUERY_STRING", ""), headers)
    request.limit, request.caller, request.token = limit, environ.get(CALLER), headers.pop(_TOKEN, None)
    if length := int(environ.get("CONTENT_LENGTH") or 0):
        body = _stream(environ["wsgi.input"], length)
        request.body, request.length = (b"".join(body), None) if length <= CHUNK else (body, length)
    elif "HTTP_TRANSFER_ENCODING" in environ:
        request.body = _stream(environ["wsgi.input"], None)
    return request


def write_reply(reply: Reply, start_response: StartResponse) -> Iterable[bytes]:
    start_response(f"{reply.status} {reply.phrase}", reply.headers)
    return [reply.body] if isinstance(reply.body, bytes) else reply.body


def _headers(environ: WSGIEnvironment) -> Iterator[tuple[str, str]]:
    for key, value in environ.items():
        if (key.startswith("HTTP_") and key != "HTTP_CONTENT_TYPE") or (key == "CONTENT_TYPE" and value):
            yield key.removeprefix("HTTP_").replace("_", "-"), value


def _raw_path(environ: WSGIEnvironment) -> str:
    """`PATH_INFO` is decoded, and so loses the `%2F` in a document's id."""
    target: str | None = environ.get("RAW_URI") or environ.get("REQUEST_URI")
    is_mounted = environ.get("SCRIPT_NAME") and RAW_HEADERS not in environ
    if not target or is_mounted:
        return quote(environ.get("PATH_INFO") or "/", safe="/,*:", encoding="latin-1")
    # Of an absolute URL only the path counts: a caller never chooses the host.
    return target.partition("?")[0].partition("#")[0] if target.startswith("/") else "/" + urlsplit(target).path[1:]


def _stream(source: IO[bytes], length: int | None) -> Iterator[bytes]:
    """A body that ends early is an error, or half of a `_bulk` could pass for the whole."""
    while length != 0:
        try:
            data = source.read(CHUNK if length is None else min(length, CHUNK))
        except OSError:
            break
        if not data:
            if length is None:
                return
            break
        length = length and length - len(data)
        yield data
    if length != 0:
        raise Refusal(400, "purport_incomplete_body", "The request's body ended early, or stalled.")
