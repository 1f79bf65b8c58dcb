"""purport's own connection to the cluster."""

from opensearchpy import OpenSearch


def connect(upstream: str) -> OpenSearch:
    return OpenSearch(upstream, timeout=120)
