"""Who may use the playground and the endpoints that change what purport has stored."""

from urllib.parse import urlsplit

from werkzeug import Request

from purport.proxy.messages import TOKEN_HEADER, Refusal
from purport.proxy.signing import is_loopback, is_secret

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


def bears(request: Request, token: str | None) -> bool:
    """Whether `Authorization` holds the admin token, and so is not for the cluster."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    return token is not None and scheme.lower() == "bearer" and is_secret(value, token)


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
    names = (name.lower() for name, _ in request.headers)
    is_old = request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    return is_old or any(name.startswith(_RELAY_HEADERS) for name in names)


def _is_from_another_site(request: Request) -> bool:
    """Following a link is harmless, since a GET changes nothing and the linking page cannot read the reply."""
    if request.method == "GET" and request.headers.get("sec-fetch-dest") == "document":
        return False
    site = request.headers.get("sec-fetch-site", "none")
    return site not in ("same-origin", "none") or request.origin not in (None, f"{request.scheme}://{request.host}")
