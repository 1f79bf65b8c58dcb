"""How to reach the cluster, and purport's own client for it."""

import os
import re
import ssl
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from opensearchpy import OpenSearch

from purport.model.errors import PurportError


def redacted(upstream: str) -> str:
    """The upstream without its credentials, fit for a message."""
    return re.sub(r"(?<=://)(?:(?!://).)*@|^(?:(?!://).)*@", "", upstream)


@dataclass(frozen=True, slots=True)
class Node:
    host: str
    port: int
    tls: bool = False
    prefix: str = ""  # the path under which a gateway serves the cluster

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == (443 if self.tls else 80) else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"{'https' if self.tls else 'http'}://{self.authority}{self.prefix}"


@dataclass(frozen=True, slots=True)
class Cluster:
    nodes: tuple[Node, ...]
    ca_cert: str | None = None
    authorization: str | None = field(default=None, repr=False)  # purport's own, never a caller's
    aws_region: str | None = None
    aws_service: str = "es"

    @classmethod
    def at(cls, upstream: str) -> Self:
        """The cluster at these comma-separated URLs, with the rest of its settings from the environment."""
        nodes, logins = zip(*map(_read_url, re.split(r",\s*(?![^@/]*@)", upstream.strip())), strict=True)
        return cls(
            nodes,
            ca_cert=os.environ.get("PURPORT_CA_CERT") or None,
            authorization=_authorization(next(filter(None, logins), None)),
            aws_region=os.environ.get("PURPORT_AWS_REGION") or None,
            aws_service=os.environ.get("PURPORT_AWS_SERVICE") or "es",
        )

    def tls_context(self) -> ssl.SSLContext | None:
        if not any(node.tls for node in self.nodes):
            return None
        try:
            return ssl.create_default_context(cafile=self.ca_cert)
        except OSError as error:
            raise PurportError(
                f"{self.ca_cert}: {error.strerror}. Give --ca-cert a file of PEM certificates."
            ) from None

    def signer(self) -> "Signer | None":
        return Signer(self.aws_region, self.aws_service) if self.aws_region else None


class Signer:
    """Gives the SigV4 headers of a request. The client and the proxy both call it."""

    def __init__(self, region: str, service: str) -> None:
        try:
            from botocore.session import Session
        except ImportError:
            raise PurportError("--aws-region needs botocore. Run, in purport's folder: pip install '.[aws]'") from None
        self.region, self.service, self.credentials = region, service, Session().get_credentials()
        if self.credentials is None:
            raise PurportError("No AWS credentials found. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and its secret.")

    def __call__(self, method: str, url: str, body: bytes | None, headers: object = None) -> dict[str, str]:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        address, _, query = url.partition("?")
        request = AWSRequest(method, address, data=body, params=dict(parse_qsl(query, keep_blank_values=True)))
        auth = SigV4Auth(self.credentials.get_frozen_credentials(), self.service, self.region)
        request.headers["x-amz-content-sha256"] = auth.payload(request)
        auth.add_auth(request)
        return {name.lower(): value for name, value in request.headers.items()}


def _read_url(url: str) -> tuple[Node, str | None]:
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if (
            parts.scheme not in ("http", "https")
            or not parts.hostname
            or "@" in parts.path + parts.query + parts.fragment
        ):
            raise ValueError
        tls = parts.scheme == "https"
        port = parts.port or (443 if tls else 80 if "://" in url else 9200)
    except ValueError:
        raise PurportError(
            f"{redacted(url)!r} is not a cluster's URL. Write it as http://HOST:9200 or https://USER:PASSWORD@HOST, "
            "with any / ? or # in the password percent-encoded."
        ) from None
    login = f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else None
    return Node(parts.hostname, port, tls, parts.path.rstrip("/")), login


def secret(variable: str) -> str | None:
    """A secret that came from a file often ends in a newline, and a header that holds one is quoted in an error."""
    return os.environ.get(variable, "").strip("\r\n") or None


def _authorization(login: str | None) -> str | None:
    if not login and (user := secret("PURPORT_USERNAME")):
        login = f"{user}:{secret('PURPORT_PASSWORD') or ''}"
    if login:
        return f"Basic {b64encode(login.encode()).decode()}"
    key = secret("PURPORT_API_KEY")
    return f"ApiKey {''.join(key.split())}" if key else None  # `base64` wraps its lines


def connect(upstream: str, timeout: float = 120) -> OpenSearch:
    return client_for(Cluster.at(upstream), timeout)


def client_for(cluster: Cluster, timeout: float) -> OpenSearch:
    tls, signer = cluster.tls_context(), cluster.signer()
    hosts: list[dict[str, Any]] = [
        {"host": node.host, "port": node.port, "url_prefix": node.prefix}
        | ({"use_ssl": True, "ssl_context": tls} if node.tls else {})
        for node in cluster.nodes
    ]
    headers = {"authorization": cluster.authorization} if cluster.authorization and not signer else None
    return OpenSearch(hosts, timeout=timeout, headers=headers, http_auth=signer, pool_maxsize=16)
