"""Asks the cluster to leave out the `purport` object of a managed index, which spares the wire the vectors."""

from typing import Any

from purport.model.json import Json
from purport.model.profile import FACTS
from purport.proxy.wire.messages import COMPRESSED, Request
from purport.proxy.wire.route import Route
from purport.request.dsl import listed

SOURCE_PARAMS = ("_source", "_source_includes", "_source_excludes")


def exclude_in_body(body: Json) -> Json:
    """The search body, with the facts left out of its hits, collapsed groups and `top_hits`."""
    body = _excluding(body)
    if isinstance(collapse := body.get("collapse"), dict) and "inner_hits" in collapse:
        groups = collapse["inner_hits"]
        groups = [_excluding(group) for group in groups] if isinstance(groups, list) else _excluding(groups)
        body = {**body, "collapse": {**collapse, "inner_hits": groups}}
    return dict(_excluding_in_aggregations(body))


def _excluding_in_aggregations(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if "top_hits" in node:
        return {**node, "top_hits": _excluding(node["top_hits"])}
    for key in ("aggs", "aggregations"):
        if isinstance(node.get(key), dict):
            node = {**node, key: {name: _excluding_in_aggregations(child) for name, child in node[key].items()}}
    return node


def _excluding(options: Any) -> Any:
    # Either of these turns the source off, and naming `_source` would turn it on again.
    if not isinstance(options, dict) or (
        "_source" not in options and options.keys() & {"stored_fields", "script_fields"}
    ):
        return options
    match options.get("_source", True):
        case True:
            source: Json = {"excludes": [FACTS]}
        case str() | list() as includes:
            source = {"includes": includes, "excludes": [FACTS]}
        case dict(given):
            key = "exclude" if "exclude" in given else "excludes"
            excluded = given.get(key, [])
            source = {**given, key: [*listed(excluded), FACTS]}
        case _:
            return options
    return {**options, "_source": source}


def exclude_in_url(request: Request, route: Route) -> Request:
    """For a fetch, or for a search whose URL overrides what its body says about the source."""
    params = request.params
    is_fetch = route.method == "GET" and route.endpoint in ("_doc", "_source") and "stored_fields" not in params
    is_fetch |= (
        route.endpoint == "_mget" and "stored_fields" not in params and b"stored_fields" not in request.content()
    )
    overrides = route.endpoint == "_search" and not route.rest and any(name in params for name in SOURCE_PARAMS)
    if not (is_fetch or overrides) or params.get("_source") == "false":
        return request
    return request.with_params(_source_excludes=",".join(filter(None, [params.get("_source_excludes"), FACTS])))


def readable(request: Request) -> Request:
    """The request, asking for no compression that purport cannot read."""
    if accepted := request.headers.get("accept-encoding"):
        kept = [coding for coding in accepted.split(",") if coding.partition(";")[0].strip().lower() in COMPRESSED]
        request.headers["accept-encoding"] = ",".join(kept).strip() or "identity"
    return request
