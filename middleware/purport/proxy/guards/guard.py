"""Keeps callers away from purport's own indexes, which hold the words of every product and every shopper's searches."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import msgspec

from purport.proxy.wire.messages import COMPRESSED, MAX_PARSED, Inflater, Refusal, Request, too_large
from purport.proxy.wire.route import Route

NAMING_KEYS = frozenset({"index", "_index", "indices"})
ASCII_ESCAPE = re.compile(rb"\\u00([2-7][0-9a-fA-F])")
# The ways to reach an index without spelling its name: date math, and wildcards that take in hidden ones.
INDIRECT = re.compile(rb'<[^"<>{]{0,255}\{now|"expand_?[wW]ildcards"')
LONGEST_SIGN = 2048  # with every character escaped
READS_DOCUMENTS = frozenset({"_search", "_count", "_msearch", "_terms_enum", "_rank_eval", "_async_search"})
LINE_FORMATS = frozenset({"_bulk", "_msearch"})
HOLDS_FREE_TEXT = LINE_FORMATS | {"_search", "_count"}


class Guard:
    def __init__(self, state_index: str) -> None:
        self.name = state_index
        self.logs = f"{state_index}-log"
        self.signs = (state_index.encode(), b"{now", b"ildcards")

    def admit(self, request: Request, route: Route) -> Request:
        """The request to go on with. A streamed body is checked on its way, and raises before its end is sent."""
        if request.headers.get("content-encoding", "identity").lower() not in {"identity", *COMPRESSED}:
            raise Refusal(415, "purport_bad_encoding", "purport reads gzip and deflate bodies. Send one of those.")
        if self._reaches(route.target, hidden=False):
            raise self._refusal()
        if route.rest and not route.is_repeatable and not route.is_write and self._reaches(route.rest, hidden=False):
            raise self._refusal()
        hidden = False
        if request.query:
            params = request.params
            self._check(params.get("source", "").encode(), route, hidden := _expands_hidden(params))
            if hidden and (route.endpoint in READS_DOCUMENTS or route.method not in ("GET", "HEAD")):
                request = self._without_own(request, route)
        if route.endpoint in ("_doc", "_create", "_update"):
            return request
        if isinstance(request.body, bytes) and not request.compressed:
            self._check(request.body, route, hidden)
        elif isinstance(request.body, bytes):
            request.body = b"".join(self._watched(iter([request.body]), request, route, hidden))
        else:
            request.body = self._watched(request.body, request, route, hidden)
        return request

    def _without_own(self, request: Request, route: Route) -> Request:
        target = "*" if route.target in ("", "_all") else route.target
        if not self._reaches(target, hidden=True) or not (
            route.target or route.endpoint in READS_DOCUMENTS | {"_settings"}
        ):
            return request
        parts = [f"{target},-{self.name}*", route.endpoint, *route.rest]
        return replace(request, path="".join(f"/{quote(part, safe='*,:')}" for part in parts if part))

    def _watched(self, body: Iterator[bytes], request: Request, route: Route, hidden: bool) -> Iterator[bytes]:
        """Each piece is held back until the next has come, so the cluster never gets all of a refused body."""
        inflater = Inflater(request.limit) if request.compressed else None
        by_line = route.endpoint in LINE_FORMATS
        unchecked, held, skimmed = bytearray(), b"", 0
        for data in body:
            yield held
            held = data
            for piece in inflater.feed(data) if inflater else [data]:
                unchecked += piece
                if by_line and b"\n" in piece:
                    if skimmed:
                        self._skim(unchecked, unchecked.index(b"\n"), hidden)
                    end, skimmed = unchecked.rfind(b"\n") + 1, 0
                    self._check(bytes(unchecked[:end]), route, hidden)
                    del unchecked[:end]
                if skimmed + len(unchecked) > request.limit:
                    raise too_large(request.limit)
                if len(unchecked) > MAX_PARSED:
                    skimmed += self._skim(unchecked, len(unchecked), hidden, overlap=LONGEST_SIGN)
        if skimmed:
            self._skim(unchecked, len(unchecked), hidden)
        self._check(bytes(unchecked), route, hidden)
        yield held

    def _skim(self, unchecked: bytearray, end: int, hidden: bool, overlap: int = 0) -> int:
        """Drops the start of a document that is too large to parse, and in which any sign must therefore count."""
        content = _unescaped(bytes(unchecked[:end]))
        if hidden or self.signs[0] in content or (self._is_suspect(content) and INDIRECT.search(content)):
            reason = (
                f"A JSON document that may name [{self.name}] has at most {MAX_PARSED:,} bytes. Send a smaller one."
            )
            raise Refusal(413, "purport_body_too_large", reason)
        del unchecked[: end - overlap]
        return end - overlap

    def _check(self, content: bytes, route: Route, hidden: bool) -> None:
        if not (hidden or self._is_suspect(content)):
            return
        for document in content.splitlines() if route.endpoint in LINE_FORMATS else [content]:
            if (hidden or self._is_suspect(document)) and self._is_refused(document, route, hidden):
                raise self._refusal()

    def _is_refused(self, document: bytes, route: Route, hidden: bool) -> bool:
        is_mentioned = self.signs[0] in _unescaped(document)
        # Scripts, templates, pipelines and SQL name indexes inside strings.
        if is_mentioned and (route.endpoint not in HOLDS_FREE_TEXT or route.rest):
            return True
        try:
            return self._names_own(msgspec.json.decode(document), hidden)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return is_mentioned  # the cluster also reads JSON with comments, YAML and binary formats

    def _is_suspect(self, content: bytes) -> bool:
        content = _unescaped(content)
        name, date_math, expansion = self.signs
        return name in content or date_math in content or expansion in content

    def _names_own(self, value: Any, hidden: bool) -> bool:
        if isinstance(value, list):
            return any(self._names_own(item, hidden) for item in value)
        if not isinstance(value, dict):
            return False
        if _expands_hidden(value):
            hidden, value = True, {"index": value.get("indices", "*"), **value}
        return any(
            (key in NAMING_KEYS and self._reaches(item, hidden)) or self._names_own(item, hidden)
            for key, item in value.items()
        )

    def _reaches(self, expression: Any, hidden: bool) -> bool:
        if isinstance(expression, list):
            return any(self._reaches(item, hidden) for item in expression)
        if not isinstance(expression, str):
            return False
        for part in expression.split(","):
            name = part.strip()
            is_date_math = name.startswith("<")
            pattern = re.sub(r"\{.*", "*", name.strip("<>").replace("\\", "")) if is_date_math else name
            is_own = pattern == self.name or pattern.startswith(self.logs)
            if is_own or ((hidden or is_date_math) and self._may_match(pattern)):
                return True
        return False

    def _may_match(self, pattern: str) -> bool:
        start, wildcard, _ = pattern.replace("_all", "*").partition("*")
        return bool(wildcard) and self.logs.startswith(start)

    def _refusal(self) -> Refusal:
        reason = f"[{self.name}] and its logs are purport's own. Use the purport command, straight to the cluster."
        return Refusal(403, "security_exception", reason)


def _expands_hidden(options: dict[str, Any]) -> bool:
    states = str(options.get("expand_wildcards") or options.get("expandWildcards") or "")
    return "all" in states or "hidden" in states


def _unescaped(content: bytes) -> bytes:
    return ASCII_ESCAPE.sub(lambda match: bytes([int(match[1], 16)]), content) if b"\\u00" in content else content
