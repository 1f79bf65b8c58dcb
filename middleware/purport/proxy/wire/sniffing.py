"""Clients that sniff ask for the nodes' addresses and then talk to them directly, so they are given the proxy's."""

from purport.proxy.wire.messages import Reply


def republish(reply: Reply, address: str) -> Reply:
    if reply.status != 200 or not reply.is_json or b'"publish_address"' not in reply.content():
        return reply
    answer = reply.json()
    endpoints = [node["http"] for node in answer.get("nodes", {}).values() if "http" in node]
    for endpoint in endpoints:
        endpoint["publish_address"] = address
        if "bound_address" in endpoint:
            endpoint["bound_address"] = [address]
    return reply.with_json(answer) if endpoints else reply


def with_port(host: str, scheme: str) -> str:
    """Clients cannot parse a published address that has no port."""
    return host if host.rpartition(":")[2].isdigit() else f"{host}:{443 if scheme == 'https' else 80}"
