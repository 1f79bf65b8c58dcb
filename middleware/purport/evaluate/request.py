"""The site's own request, with a place in it for what the shopper typed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from purport.ingest.files import reading
from purport.ingest.rows import FileFault
from purport.model.json import Json
from purport.request.wording import escape

SiteRequest = Callable[[str], Json]
MAX_BYTES = 4 * 2**20
# The second is Quepid's, and the third that of OpenSearch's Search Relevance Workbench.
_PLACEHOLDER = re.compile(r"\{\{ ?query ?\}\}|#\$query##|%SearchText%")
_EXAMPLE = '{"query": {"match": {"title": "{{query}}"}}}'


def read_request(path: Path) -> SiteRequest:
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise FileFault(f"a request can have at most {MAX_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
        try:
            template = msgspec.json.decode(text, type=Json)
            if fill(template, "a") == fill(template, "b"):
                raise FileFault(f"the request has no place for the shopper's text. Mark it as in {_EXAMPLE}")
        except (msgspec.DecodeError, RecursionError) as error:
            at = re.search(r"\(byte (\d+)\)", str(error))
            line = text.encode()[: int(at[1])].count(b"\n") + 1 if at else None
            raise FileFault(f"this is not a search's JSON body ({error}). Write it as in {_EXAMPLE}", line) from None
    return lambda query: fill(template, query)


def fill(node: Any, text: str, keys: tuple[str, ...] = ()) -> Any:
    """The text goes into strings that are already parsed, so nothing in it can change the request's shape."""
    if isinstance(node, dict):
        return {key: fill(value, text, (*keys[-1:], key)) for key, value in node.items()}
    if isinstance(node, list):
        return [fill(item, text, keys) for item in node]
    if not isinstance(node, str) or not _PLACEHOLDER.search(node):
        return node
    if keys[-1:] == ("script",) or keys == ("script", "source"):
        raise FileFault("the shopper's text would become part of a script. Pass it in the script's params.")
    text = escape(text, "query_string") if keys == ("query_string", "query") else text
    return _PLACEHOLDER.sub(lambda _: text, node)
