"""Keeps the `purport` object of a managed index out of everything that a site reads.

Requests ask the cluster to leave it out, which spares the wire the vectors. Replies are checked as well, because
templates, scrolls, `fields` and highlights bring it back by other ways.
"""

import re
from typing import Any

import msgspec

from purport.library.names import is_managed
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.proxy.messages import COMPRESSED, Refusal, Reply, Request, decode_exactly
from purport.proxy.route import TABLES, Route
from purport.proxy.spool import look_through
from purport.render.target import OWN_SUBFIELD
from purport.request.dsl import listed, mapping

BY_FIELD = ("fields", "highlight", "term_vectors", "ignored_field_values")
SOURCE_PARAMS = ("_source", "_source_includes", "_source_excludes")
MENTION = re.compile(FACTS.encode() + rb"(?!-[\d*])")  # other than in the name of a managed index
KEY_END, KEY_START = f'{FACTS}"'.encode(), f'"{FACTS}.'.encode()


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


def scrub(reply: Reply, route: Route, managed: bool) -> Reply:
    """`managed` decides for documents that do not say which index they are from."""
    if reply.status >= 300 or not (managed or isinstance(reply.body, bytes)):
        return reply
    if not isinstance(reply.body, bytes):
        mentions, reply.body = look_through(reply.body, reply.header("content-encoding") in COMPRESSED, MENTION)
        if not mentions:
            return reply
    content = reply.content()
    if not reply.is_json:
        if managed and MENTION.search(content):
            raise Refusal(406, "purport_needs_json", "purport can hide its own fields only in JSON. Ask for JSON.")
        return reply
    if KEY_END not in content and KEY_START not in content:
        return reply
    try:
        answer = decode_exactly(content)
    except (msgspec.DecodeError, ValueError):
        return reply
    is_bare_source = "_source" in (route.endpoint, *route.rest[1:])
    removed = _scrub({"_source": answer} if is_bare_source else answer, managed)
    if managed and route.endpoint in TABLES:
        removed += _scrub_table(answer)
    return reply.with_json(answer) if removed else reply


def _scrub(node: Any, managed: bool) -> int:
    """Remove the facts in place, and count them."""
    if isinstance(node, list):
        return sum(_scrub(item, managed) for item in node)
    if not isinstance(node, dict):
        return 0
    if isinstance(index := node.get("_index"), str):
        managed = is_managed(index)
    removed = _scrub_document(node) if managed else 0
    return removed + sum(_scrub(child, managed) for key, child in node.items() if key != "_source")


def _scrub_document(document: Json) -> int:
    removed = 0
    for key in ("_source", *BY_FIELD):
        if isinstance(fields := document.get(key), dict) and (own := [name for name in fields if _is_own(name)]):
            removed += len(own)
            for name in own:
                del fields[name]
            if not fields and key != "_source":
                del document[key]
    return removed


def _scrub_table(answer: Any) -> int:
    """Drop their columns from the rows that SQL, PPL and ES|QL give."""
    table = mapping(answer)
    columns = listed(table.get("schema") or table.get("columns"))
    own = {at for at, column in enumerate(columns) if _is_own(str(mapping(column).get("name")))}
    if own and table.get("cursor"):  # later pages name no columns, so nothing would tell which to drop
        raise Refusal(406, "purport_needs_columns", "purport cannot hide its fields from a cursor. Name the columns.")
    for row in (columns, *listed(table.get("datarows") or table.get("rows") or table.get("values"))) if own else ():
        row[:] = [cell for at, cell in enumerate(row) if at not in own]
    return len(own)


def _is_own(field: str) -> bool:
    return field.partition(".")[0] == FACTS or field.endswith(f".{OWN_SUBFIELD}")
