"""Who may use the playground and change what purport has stored, and who may act under its AWS role."""

import hmac
from base64 import b64decode
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from werkzeug import Request

from purport.proxy.wire.messages import TOKEN_HEADER, Refusal

NEEDS_TOKEN = "purport_token_needed"
CLOSED = "purport_not_local"
_RELAY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "x-envoy-", "via", "cf-connecting-ip", "true-client-ip")


def admit_operator(request: Request, token: str | None) -> None:
    """With a token set, all must show it. With none, only this machine's own programs and purport's pages pass."""
    if token:
        if not (is_secret(request.headers.get(TOKEN_HEADER), token) or bears(request, token)):
            raise Refusal(401, NEEDS_TOKEN, f"Send PURPORT_ADMIN_TOKEN in {TOKEN_HEADER}, or as a bearer token.")
    elif not _is_local(request):
        reason = "This is open only on purport's own machine. To reach it from here, set PURPORT_ADMIN_TOKEN."
        raise Refusal(403, CLOSED, reason)
    elif _is_from_another_site(request):
        raise Refusal(403, CLOSED, "Another site's page may not call this.")


def admit_to_role(request: Request, token: str | None) -> None:
    """With a token set, all must show it. With none, only this machine's programs pass, and no page in its browsers."""
    if not (is_secret(_password(request), token) if token else _is_local(request) and not is_from_a_browser(request)):
        reason = "purport signs requests with its AWS role. Send PURPORT_CALLER_TOKEN as a bearer token or password."
        raise Refusal(401, "security_exception", reason)


def is_secret(shown: str | None, token: str | None) -> bool:
    """`shown` is a header's value, so each of its characters is a byte."""
    return bool(shown and token and hmac.compare_digest(shown.encode("latin-1", "replace"), token.encode()))


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return address == "localhost"


def is_from_a_browser(request: Request) -> bool:
    return "origin" in request.headers or "sec-fetch-site" in request.headers


def names_a_gateway(request: Request) -> bool:
    return any(name.lower().startswith(_RELAY_HEADERS) for name, _ in request.headers)


def bears(request: Request, token: str | None) -> bool:
    """Whether `Authorization` holds the admin token, and so is not for the cluster."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    return token is not None and scheme.lower() == "bearer" and is_secret(value, token)


def _password(request: Request) -> str:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        return b64decode(value).partition(b":")[2].decode("latin-1") if scheme.lower() == "basic" else value
    return ""


def _is_local(request: Request) -> bool:
    """A name that somebody has pointed at 127.0.0.1 shows in `Host`."""
    return is_loopback(request.remote_addr or "") and is_loopback(_host_name(request)) and not _is_relayed(request)


def _host_name(request: Request) -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def _is_relayed(request: Request) -> bool:
    """nginx adds no header unless it is told to, but then it speaks HTTP/1.0, which no browser does."""
    return request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0" or names_a_gateway(request)


def _is_from_another_site(request: Request) -> bool:
    """Following a link is harmless, since a GET changes nothing and the linking page cannot read the reply."""
    if request.method == "GET" and request.headers.get("sec-fetch-dest") == "document":
        return False
    site = request.headers.get("sec-fetch-site", "none")
    return site not in ("same-origin", "none") or request.origin not in (None, f"{request.scheme}://{request.host}")
