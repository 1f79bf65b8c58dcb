"""Takes searches out of a `_search`, `_count` or `_msearch` request, and puts them and their answers back."""

import dataclasses
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Protocol

import msgspec

from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Outcome
from purport.proxy.guards.hiding import exclude_in_body
from purport.proxy.search.answer import Answer
from purport.proxy.search.headers import with_headers
from purport.proxy.search.point_in_time import indexes_of
from purport.proxy.wire.messages import MAX_PARSED, Refusal, Reply, Request
from purport.proxy.wire.route import Route
from purport.request.options import take_options
from purport.request.uri import lift_params

MAX_SEARCH = MAX_PARSED
MAX_ENTRIES = 200
_OPTIONS = re.compile(rb'"purport"\s*:')
# These choose the documents that a search can see, so its probes need them too.
SCOPING = ("routing", "preference", "ignore_unavailable", "allow_no_indices", "expand_wildcards", "search_pipeline")


@dataclass(slots=True, eq=False)
class Search:
    index: str
    scoping: dict[str, str]
    body: Json  # as the site sent it, less `ext.purport`
    options: Options
    meaning: Json  # the body together with what the URL adds to it
    edited: bool  # `body` is no longer what the site's bytes say
    outcome: Outcome = field(default_factory=Outcome)
    result: str = "passed"  # or rewritten, fallback, original
    cause: str = ""
    sent: Json | None = None  # None: the site's own search
    refusal: Refusal | None = None  # stands in for its answer
    answer: Answer = field(default_factory=Answer)
    content: bytes = b""  # its own part of the reply
    ubi: Json = field(default_factory=dict)  # its `ext.ubi`, with a `query_id`

    @property
    def is_foreign(self) -> bool:
        """Nothing of its answer is of use to purport."""
        return self.cause == "not attached" and not self.options.wants_reply and not self.ubi

    def hide_facts(self) -> None:
        self.body, self.meaning, self.edited = exclude_in_body(self.body), exclude_in_body(self.meaning), True


class Envelope(Protocol):
    request: Request
    searches: list[Search]

    def pack(self, searches: list[Search]) -> Request:
        """A request for these searches, each as it is to be sent now."""

    def split(self, reply: Reply, count: int) -> list[bytes]:
        """Each search's part of the reply."""

    def join(self, reply: Reply) -> Reply:
        """The reply with each search's latest part in it."""


def open_envelope(request: Request, route: Route) -> Envelope | None:
    """None where only the cluster can judge the request. One that is past a limit raises a 413."""
    content = request.content(MAX_SEARCH)
    if content and "json" not in request.headers.get("content-type", ""):
        return None
    try:
        return Batch(request, route, content) if route.endpoint == "_msearch" else Single(request, route, content)
    except PurportError as error:
        raise Refusal.of(error) from None
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None


def holds_options(request: Request) -> bool:
    """Whether a search that is too large to read has `ext.purport` in as much of it as was read."""
    start = request.body
    if not isinstance(start, bytes):
        rest = start
        start = next(rest)
        request.body = chain([start], rest)
    with suppress(Refusal):
        return any(map(_OPTIONS.search, dataclasses.replace(request, body=start, limit=MAX_SEARCH).chunks()))
    return False


class Single:
    def __init__(self, request: Request, route: Route, content: bytes) -> None:
        self.request, self.is_count = request, route.endpoint == "_count"
        self.params = params = request.params
        content = _content_or_source(content, params)
        search = search_of(request, route.target, params, _object(content) if content else {})
        search.meaning, self.unlifted = lift_params(params, search.body)
        if "min_score" in params:
            search.meaning = {**search.meaning, "min_score": float(params["min_score"])}
        if self.is_count or params.get("size") == "0":
            search.meaning = {**search.meaning, "size": 0}
        self.searches = [search]

    def pack(self, searches: list[Search]) -> Request:
        [search] = searches
        if search.sent is None:
            return _with_content(self.request, msgspec.json.encode(search.body)) if search.edited else self.request
        body = search.sent
        if self.is_count:
            body = {key: value for key, value in body.items() if key == "query" or key in search.body}
        lifted = dict.fromkeys(self.params.keys() - self.unlifted.keys())
        return _with_content(self.request.with_params(**lifted) if lifted else self.request, msgspec.json.encode(body))

    def split(self, reply: Reply, count: int) -> list[bytes]:
        return [reply.content()]

    def join(self, reply: Reply) -> Reply:
        return reply.with_json(msgspec.Raw(self.searches[0].content))


class Responses(msgspec.Struct):
    responses: list[msgspec.Raw] = []


class Batch:
    def __init__(self, request: Request, route: Route, content: bytes) -> None:
        self.request, params = request, request.params
        *lines, end = _content_or_source(content, params).split(b"\n", 2 * MAX_ENTRIES)
        if end and len(lines) == 2 * MAX_ENTRIES:
            reason = f"purport reads at most {MAX_ENTRIES} entries of an _msearch. Send smaller requests."
            raise Refusal(413, "purport_body_too_large", reason)
        if end or not lines or len(lines) % 2:
            raise ValueError("not whole pairs of lines")
        self.lines: dict[Search, tuple[bytes, bytes]] = {}
        for head, line in zip(lines[::2], lines[1::2], strict=True):
            given = params | {key: _as_param(value) for key, value in _object(head.strip() or b"{}").items()}
            index = given.get("indices") or (
                given["index"] if b'"index"' in head and "index" in given else route.target
            )
            self.lines[search_of(request, index, given, _object(line))] = (head, line)
        self.searches = list(self.lines)

    def pack(self, searches: list[Search]) -> Request:
        if len(searches) == len(self.searches) and not any(search.sent or search.edited for search in searches):
            return self.request
        pairs = []
        for search in searches:
            head, line = self.lines[search]
            if search.sent or search.edited:
                line = msgspec.json.encode(search.sent or search.body)
            pairs.append(b"%b\n%b\n" % (head, line))
        return _with_content(self.request, b"".join(pairs))

    def split(self, reply: Reply, count: int) -> list[bytes]:
        """What befalls the whole request befalls each of its searches."""
        if reply.status != 200:
            return [reply.content()] * count
        try:
            parts = msgspec.json.decode(reply.content(), type=Responses).responses
        except msgspec.DecodeError:
            parts = []
        return list(map(bytes, parts)) if len(parts) == count else [b""] * count

    def join(self, reply: Reply) -> Reply:
        if not all(search.content.startswith(b"{") for search in self.searches):
            return reply
        return reply.with_json(reply.json() | {"responses": [msgspec.Raw(search.content) for search in self.searches]})


def search_of(request: Request, index: str, params: dict[str, str], sent: Json) -> Search:
    body, options = take_options(sent)
    scoping = {name: params[name] for name in SCOPING if name in params}
    index = index or indexes_of(body.get("pit"))
    return Search(index, scoping, body, with_headers(options, request.headers), body, edited=body is not sent)


def _content_or_source(content: bytes, params: dict[str, str]) -> bytes:
    if "source" not in params:
        return content
    if content or "json" not in params.get("source_content_type", ""):
        raise ValueError("a source that is not JSON, or beside a body")
    return params["source"].encode()


def _with_content(request: Request, content: bytes) -> Request:
    had_body = bool(request.body)
    request = request.with_body(content)
    if had_body:
        return request
    # Elasticsearch wants the same compatibility version in both headers.
    accept = request.headers.get("accept", "")
    request.headers["content-type"] = accept if "+json" in accept else "application/json"
    return request.with_params(source=None, source_content_type=None)


def _as_param(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


_object = msgspec.json.Decoder(Json).decode
