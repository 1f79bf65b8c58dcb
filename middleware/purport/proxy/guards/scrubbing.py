"""Removes the `purport` object from replies: templates, scrolls, `fields` and highlights bring it back unasked."""

import re
from typing import Any

import msgspec

from purport.library.names import is_managed
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.proxy.wire.messages import COMPRESSED, Refusal, Reply, decode_exactly
from purport.proxy.wire.route import TABLES, Route
from purport.proxy.wire.spool import look_through
from purport.render.target import OWN_SUBFIELD
from purport.request.dsl import listed, mapping

BY_FIELD = ("fields", "highlight", "term_vectors", "ignored_field_values")
MENTION = re.compile(FACTS.encode() + rb"(?!-[\d*])")  # other than in the name of a managed index
KEY_END, KEY_START = f'{FACTS}"'.encode(), f'"{FACTS}.'.encode()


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
