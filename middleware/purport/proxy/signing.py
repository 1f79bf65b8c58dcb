"""SigV4 for Amazon OpenSearch Service. Callers then act under purport's role, so purport must know who they are."""

import hmac
from base64 import b64decode
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import quote, urlencode

from purport.engine.client import Node, Signer
from purport.proxy.messages import Refusal, Request

# A gateway on this machine makes every caller look local, and a browser does so for any page that it shows.
ON_BEHALF = ("forwarded", "x-forwarded-for", "x-real-ip", "origin", "sec-fetch-site")


def sign(request: Request, node: Node, signer: Signer) -> Request:
    """The caller's own signature covers another host and body, so it is dropped, and the final bytes are signed."""
    query = urlencode(request.params, quote_via=quote)
    body = request.raw()
    signature = signer(request.method, f"{node.url}{request.path}?{query}", body)
    headers = {name: value for name, value in request.headers.items() if not name.startswith("x-amz-")}
    return replace(request, query=query, headers=headers | signature)


def admit(request: Request, address: str, token: str | None) -> None:
    """Refuse a caller that may not act under purport's role: with a token set, all must show it."""
    if token:
        if is_secret(_secret(request), token):
            return
    elif is_loopback(address) and not any(name in request.headers for name in ON_BEHALF):
        return
    reason = "purport signs requests with its own AWS role. Send PURPORT_CALLER_TOKEN as a bearer token or password."
    raise Refusal(401, "security_exception", reason)


def is_secret(shown: str | None, token: str | None) -> bool:
    """`shown` is a header's value, so each of its characters is a byte."""
    return bool(shown and token and hmac.compare_digest(shown.encode("latin-1", "replace"), token.encode()))


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return address == "localhost"


def _secret(request: Request) -> str:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        return b64decode(value).partition(b":")[2].decode("latin-1") if scheme.lower() == "basic" else value
    return ""
