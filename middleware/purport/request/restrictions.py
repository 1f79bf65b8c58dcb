"""What a query demands apart from the typed text."""

from typing import Any

from purport.model.json import Json
from purport.request.dsl import listed
from purport.request.node import Need, Node


def restrictions(node: Node) -> list[Json]:
    """Filters that every hit passes, with nothing in them that a cluster refuses to see twice."""
    if not node.has_copy:
        return [repeatable(node.raw)]
    if node.only_copies:
        return []
    rules = [rule for child in node.children if child.need is Need.REQUIRED for rule in restrictions(child)]
    if node.body.get("must_not") and not node.ruled_out:
        rules.append({"bool": {"must_not": repeatable(listed(node.body["must_not"]))}})
    options = [restrictions(child) for child in node.children if child.need is Need.ALTERNATIVE]
    if len(options) == 1:
        rules += options[0]
    elif any(options) and (all(options) or node.counts_matches):
        should = [{"bool": {"filter": option}} for option in options]
        rules.append({"bool": {"should": should, "minimum_should_match": node.body.get("minimum_should_match") or 1}})
    if node.kind == "nested" and rules:
        nested = {key: node.body[key] for key in ("path", "ignore_unmapped") if key in node.body}
        return [{"nested": {**nested, "query": {"bool": {"filter": rules}}}}]
    return rules


def repeatable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: repeatable(inner) for key, inner in value.items() if key != "inner_hits"}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [repeatable(inner) for inner in value]
    return value
