"""Parse a query into nodes. What is not understood becomes a node with no children, and is carried over as it is."""

from base64 import b64decode
from typing import Any

import msgspec

from purport.model.json import Json
from purport.model.profile import Profile
from purport.request.dsl import Unreadable, boost_of, listed, without
from purport.request.fields import fields_of
from purport.request.leaf import (
    LOOK_UPS,
    MANY_FIELDS,
    MATCHES,
    MOST_CHARACTERS,
    ONE_FIELD,
    many_fields_leaf,
    one_field_leaf,
)
from purport.request.node import Context, Need, Node
from purport.request.query_string import MOST_SOURCE, expand

MOST_DEPTH = 30
MOST_CLAUSES = 4000
CHARACTERS_A_CLAUSE = 8  # what a query_string counts for

_WRAPPED = {
    "function_score": "query",
    "script_score": "query",
    "nested": "query",
    "boosting": "positive",
    "constant_score": "filter",
    "pinned": "organic",
}


class Parser:
    """Parses all the queries of one request, within one limit of size."""

    def __init__(self, profile: Profile) -> None:
        self._fields = fields_of(profile)
        self._default_fields = profile.default_fields
        self._clauses = 0
        self.leaves: list[Node] = []
        self.has_long_text = False  # one too long to be a leaf

    def parse(self, raw: Any, context: Context, depth: int = 0) -> Node:
        self._clauses += 1
        if depth > MOST_DEPTH or self._clauses > MOST_CLAUSES:
            raise Unreadable("too deep" if depth > MOST_DEPTH else "too large")
        if not isinstance(raw, dict) or len(raw) != 1:
            return Node("", raw, context)
        ((kind, body),) = raw.items()
        if not isinstance(body, dict):
            return Node("", raw, context)
        node = Node(kind, raw, context, body)
        if kind in ONE_FIELD:
            self._one_field(node)
        elif kind == "bool":
            self._bool(node, depth)
        elif kind in MANY_FIELDS:
            return self._many_fields(node)
        elif kind == "dis_max":
            self._adopt(node, "queries", Need.ALTERNATIVE, depth)
        elif kind in _WRAPPED and isinstance(body.get(_WRAPPED[kind]), dict):
            self._adopt(node, _WRAPPED[kind], Need.REQUIRED, depth)
        elif kind == "wrapper" and (inner := _unwrapped(body)):
            return self.parse(inner, context, depth + 1)
        return node

    def _bool(self, node: Node, depth: int) -> None:
        if "mustNot" in node.body or "minimum_number_should_match" in node.body:
            return
        self._adopt(node, "must", Need.REQUIRED, depth)
        self._adopt(node, "filter", Need.REQUIRED, depth)
        is_optional = node.children and node.body.get("minimum_should_match") in (None, 0, "0")
        self._adopt(node, "should", Need.OPTIONAL if is_optional else Need.ALTERNATIVE, depth)

    def _adopt(self, node: Node, slot: str, need: Need, depth: int) -> None:
        clauses = listed(node.body.get(slot))
        if not clauses:
            return
        outer = node.context
        context = Context(
            outer.scores and slot != "filter",
            outer.is_optional or need is Need.OPTIONAL,
            outer.has_alternatives or (need is Need.ALTERNATIVE and len(clauses) > 1),
            str(node.body.get("path")) if node.kind == "nested" else outer.nested_path,
            outer.boost * boost_of(node.body["boost"]) if "boost" in node.body else outer.boost,
        )
        for clause in clauses:
            child = self.parse(clause, context, depth + 1)
            child.slot, child.need = slot, need
            node.children.append(child)

    def _one_field(self, node: Node) -> None:
        if node.kind in LOOK_UPS and not (node.context.has_alternatives or node.context.is_optional):
            return
        names = list(without(node.body, "boost", "_name") if node.kind == "terms" else node.body)
        if len(names) == 1:
            aim = self._fields.aim((names[0],), node.context.nested_path)
            node.leaf = one_field_leaf(node.kind, node.body, names[0], aim)
            if node.kind in MATCHES:
                value = node.body[names[0]]
                self._note_length(value.get("query") if isinstance(value, dict) else value)
            if node.leaf:
                self.leaves.append(node)

    def _many_fields(self, node: Node) -> Node:
        options = node.body
        names = tuple(listed(options.get("fields") or options.get("default_field") or None)) or self._default_fields
        if not isinstance(options.get("query"), str) or not all(isinstance(name, str) for name in names):
            return node
        self._note_length(options["query"])
        if node.kind == "query_string":
            node = expand(node, self._fields, names)
            self._clauses += min(len(options["query"]), MOST_SOURCE) // CHARACTERS_A_CLAUSE
            self.leaves += [part for part in node.walk() if part.leaf]
            return node
        node.leaf = many_fields_leaf(node.kind, options, self._fields.aim(names, node.context.nested_path))
        if node.leaf:
            self.leaves.append(node)
        return node

    def _note_length(self, text: Any) -> None:
        self.has_long_text |= isinstance(text, str) and len(text) > MOST_CHARACTERS


def _unwrapped(body: Json) -> Any:
    try:
        return msgspec.json.decode(b64decode(body["query"]))
    except (KeyError, TypeError, ValueError, RecursionError):
        return None
