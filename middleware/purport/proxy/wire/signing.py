"""SigV4 for Amazon OpenSearch Service."""

from dataclasses import replace
from urllib.parse import quote, urlencode

from purport.engine.client import Node, Signer
from purport.proxy.wire.messages import Request


def sign(request: Request, node: Node, signer: Signer) -> Request:
    """The caller's own signature covers another host and body, so it is dropped, and the final bytes are signed."""
    query = urlencode(request.params, quote_via=quote)
    body = request.raw()
    signature = signer(request.method, f"{node.url}{request.path}?{query}", body)
    headers = {name: value for name, value in request.headers.items() if not name.startswith("x-amz-")}
    return replace(request, query=query, headers=headers | signature)
