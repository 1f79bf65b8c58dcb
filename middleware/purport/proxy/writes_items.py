"""The single writes that a request holds, and the request that holds some of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from purport.model.json import Json
from purport.proxy.wire.messages import Reply, Request
from purport.proxy.wire.route import Route

_OPERATIONS = {"_doc": "index", "_create": "create", "_update": "update"}


@dataclass(frozen=True, slots=True)
class Write:
    operation: str  # index, create, update or delete
    index: str
    id: str | None
    routing: str | None
    body: bytes
    action: bytes | None = None  # its first line, in a bulk request

    @property
    def document(self) -> tuple[str, str | None, str | None]:
        return self.index, self.id, self.routing


class _Address(msgspec.Struct):
    index: str | None = msgspec.field(default=None, name="_index")
    id: str | int | None = msgspec.field(default=None, name="_id")
    routing: str | int | None = None


_decode_action = msgspec.json.Decoder(dict[str, _Address]).decode


def read_writes(request: Request, route: Route) -> list[Write]:
    """Empty for a request that is not understood, which the cluster is left to judge."""
    content, routing = request.content(), request.params.get("routing")
    if route.endpoint != "_bulk":
        operation = "delete" if request.method == "DELETE" else _OPERATIONS[route.endpoint]
        return [Write(operation, route.target, route.rest[0] if route.rest else None, routing, content)]
    *lines, unterminated = content.split(b"\n")
    try:
        return [] if unterminated else list(_bulk_writes(iter(lines), route.target, routing))
    except (ValueError, RecursionError):
        return []


def _bulk_writes(lines: Iterator[bytes], index: str, routing: str | None) -> Iterator[Write]:
    for line in lines:
        if line.strip():
            [(operation, address)] = _decode_action(line).items()
            body = b"" if operation == "delete" else next(lines, None)
            if body is None:
                raise ValueError("the last action has no document")
            id = None if address.id is None else str(address.id)
            own_routing = routing if address.routing is None else str(address.routing)
            yield Write(operation, address.index or index, id, own_routing, body, line)


def carrying(request: Request, writes: Sequence[Write]) -> Request:
    if writes[0].action is None:
        return request.with_body(writes[0].body)
    lines = (
        [write.action or b""] if write.operation == "delete" else [write.action or b"", write.body] for write in writes
    )
    return request.with_body(b"".join(line + b"\n" for pair in lines for line in pair))


def failures(reply: Reply, writes: Sequence[Write]) -> dict[int, Json]:
    """The status and error of each write that failed, by its position. Empty where the reply does not tell."""
    is_bulk = writes[0].action is not None
    if not reply.is_json or (reply.status < 400 and not is_bulk) or b'"error"' not in reply.content():
        return {}
    body = reply.json()
    if "error" in body:
        return {position: {"status": reply.status, "error": body["error"]} for position in range(len(writes))}
    outcomes = [outcome for item in body.get("items", []) for outcome in item.values()]
    if len(outcomes) != len(writes):  # the caller's `filter_path` left some out
        return {}
    return {position: outcome for position, outcome in enumerate(outcomes) if "error" in outcome}


def amended(first: Reply, positions: Sequence[int], second: Reply) -> Reply:
    """A bulk reply in which the items at these positions have the outcome of their second sending."""
    body = first.json()
    again = second.json() if second.is_json else {}
    if len(again.get("items", [])) == len(positions):
        for position, item in zip(positions, again["items"], strict=True):
            body["items"][position] = item
    else:
        error = again.get("error", {"type": "purport_no_outcome", "reason": "The cluster did not say how this ended."})
        for position in positions:
            for outcome in body["items"][position].values():
                outcome.update(status=second.status if second.status >= 400 else 502, error=error)
    if "errors" in body:
        body["errors"] = any("error" in outcome for item in body["items"] for outcome in item.values())
    return first.with_json(body)
