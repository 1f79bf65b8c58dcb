"""Gets the bytes at a product's image address, from where that is allowed."""

import time
from base64 import b64decode
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote, urljoin

import urllib3
from urllib3.util import Url, parse_url

from purport.vision.limits import MAX_BYTES, BadPicture, check_size

ANY_HOST = "*"
_PORTS = {"http": 80, "https": 443}
_MOST_REDIRECTS = 5
_MOST_SILENCES = 8  # in a row, after which a host is left alone
_REST = 60.0  # seconds for which it is
_RETRY = urllib3.Retry(2, redirect=False, backoff_factor=0.5, status_forcelist=[429, 502, 503, 504], connect=0, read=0)
_HEADERS = {"User-Agent": "purport", "Accept": "image/*"}


def is_url(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def is_allowed(url: str, hosts: Sequence[str]) -> bool:
    """Each of `hosts` is a name, `*.name` or a site's URL, with a port where that is not the usual one."""
    try:
        parts = parse_url(url)  # the parser of the client that will fetch it, so that both see one host
    except ValueError:
        return False
    if parts.scheme not in _PORTS or not parts.host:
        return False
    port = _PORTS[parts.scheme] if parts.port is None else parts.port
    names = [f"{parts.host}:{port}", *([parts.host] if port == _PORTS[parts.scheme] else [])]
    listed = (host.strip(" /").rpartition("://")[2] for some in hosts for host in some.lower().split(","))
    patterns = [host.replace("[", "[[]") for host in listed]  # brackets hold an IPv6 address
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def shown(address: str) -> str:
    """For a message: without a password, a signature or a whole embedded picture."""
    if address.startswith("data:"):
        return "data:…"
    try:
        parts = parse_url(address) if is_url(address) else None
    except ValueError:
        return "a malformed address"
    return (Url(parts.scheme, None, parts.host, parts.port, parts.path).url if parts else address)[:200]


class Fetcher:
    """`root` is the folder or the URL from which relative addresses start.

    Files are read only with `files`, and only inside the root unless that is `anywhere`.
    """

    def __init__(self, root: str | None, hosts: Sequence[str], files: str | None = None, timeout: float = 20) -> None:
        self._root = root
        self._hosts = hosts
        self._files = files
        self._timeout = timeout
        self._pool = urllib3.PoolManager(
            maxsize=8, headers=_HEADERS, retries=_RETRY.new(respect_retry_after_header=False)
        )
        self._silences: Counter[str] = Counter()
        self._resting: dict[str, float] = {}

    def stamp(self, address: str) -> str | None:
        """What changes when a file does. Empty for a URL, and None for a file that cannot be seen from here."""
        if address.startswith("data:") or self._url(address):
            return ""
        try:
            status = self._path(address).stat()
        except (BadPicture, OSError, ValueError):
            return None
        return f"{status.st_size}-{status.st_mtime_ns}"

    def read(self, address: str) -> bytes:
        try:
            if address.startswith("data:"):
                return b64decode(address.partition(",")[2])
            if url := self._url(address):
                return self._download(url)
            path = self._path(address)
            check_size(path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise BadPicture(f"The picture cannot be read: {error.strerror}.") from None
        except ValueError:
            raise BadPicture("The picture's address is malformed.") from None

    def _url(self, address: str) -> str | None:
        if is_url(address):
            return address
        if self._root and is_url(self._root) and not address.startswith("//"):
            return f"{self._root.rstrip('/')}/{address.lstrip('/')}"
        return f"https:{address}" if address.startswith("//") else None

    def _path(self, address: str) -> Path:
        if not self._files:
            raise BadPicture("The picture is a file, which only `purport index sync` reads.")
        if not self._root or is_url(self._root):
            raise BadPicture("The picture's folder is not known. Give it with `purport index upgrade --image-root`.")
        root, written = Path(self._root).resolve(), address.replace("\\", "/").removeprefix("file://")
        # A shop's export has its web addresses, as in `/media/red%20rose.jpg`.
        paths = [
            (root / name).resolve() for whole in (written, unquote(written)) for name in (whole, whole.lstrip("/"))
        ]
        allowed = [path for path in paths if self._files == "anywhere" or path.is_relative_to(root)]
        if found := next((path for path in allowed if path.is_file()), None):
            return found
        if paths[0] in allowed:
            raise BadPicture(f"The picture is missing: there is no file {paths[0]}.")
        raise BadPicture(f"The picture is not inside {root}. Give a folder that holds it with --image-root.")

    def _download(self, url: str) -> bytes:
        deadline = time.monotonic() + self._timeout
        for _ in range(_MOST_REDIRECTS + 1):
            if not is_allowed(url, self._hosts):
                raise BadPicture(f"The picture is at {shown(url)}, which is not on an allowed host.")
            got = self._ask(url, deadline)
            if isinstance(got, bytes):
                return got
            url = urljoin(url, got)
        raise BadPicture(f"The picture's address redirects more than {_MOST_REDIRECTS} times.")

    def _ask(self, url: str, deadline: float) -> bytes | str:
        """The body, or where the host redirects to."""
        host = parse_url(url).netloc or ""
        if time.monotonic() < self._resting.get(host, 0):
            raise BadPicture(f"The picture was not asked for, since {host} has stopped answering.")
        try:
            wait = max(0.1, deadline - time.monotonic())
            with self._pool.request("GET", url, redirect=False, preload_content=False, timeout=wait) as reply:
                self._silences.pop(host, None)
                return reply.get_redirect_location() or _body(reply, deadline)
        except urllib3.exceptions.HTTPError as error:
            self._silences[host] += 1
            if self._silences[host] >= _MOST_SILENCES:
                self._resting[host] = time.monotonic() + _REST
            cause = type(getattr(error, "reason", None) or error).__name__
            raise BadPicture(f"The picture cannot be fetched from {host} ({cause}).") from None


def _body(reply: urllib3.BaseHTTPResponse, deadline: float) -> bytes:
    if reply.status != 200:
        raise BadPicture(f"The picture's host answered {reply.status}.")
    check_size(reply.length_remaining or 0)
    body = bytearray()
    while len(body) <= MAX_BYTES and (chunk := reply.read1(2**16, decode_content=False)):
        body += chunk
        if time.monotonic() > deadline:
            raise BadPicture("The picture's host is too slow in sending it.")
    check_size(len(body))
    return bytes(body)
