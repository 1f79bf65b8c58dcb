"""A site's request as an engineer pastes it: a body, `_msearch` lines, a Dev Tools snippet, a URL or a curl command."""

import re
import shlex
from itertools import pairwise
from urllib.parse import urlsplit

import msgspec

from purport.library import Catalogues
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.proxy.search.envelopes import Search, open_envelope
from purport.proxy.wire.messages import Request
from purport.proxy.wire.route import Route
from purport.request.find import Found, find_text

_FIRST_LINE = re.compile(r"(?:(?:GET|POST) +)?([^\s{\[]\S*)[^\n]*\n?", re.IGNORECASE)
_DATA_FLAGS = ("-d", "--data", "--data-raw", "--data-binary", "--json")
_HOW = "Paste a search's JSON body, _msearch lines, a Dev Tools snippet or a curl command."


def read_pasted(pasted: str, index: str, catalogues: Catalogues) -> Json:
    """Of several searches, the first that asks for hits with a text. Hosts, headers and logins are left behind."""
    searches = _searches(pasted.strip(), index)
    options = [_described(search, index, catalogues) for search in searches]
    best = min(options, key=lambda option: (not option["text"], option["request"].get("size") == 0))
    return best | {"searches": len(searches)}


def _described(search: Search, index: str, catalogues: Catalogues) -> Json:
    """A request from another cluster may name an index that is not here, so it is tried on the chosen one."""
    index = search.index if catalogues.profile(search.index) else index
    profile, named = catalogues.profile(index), search.options.text
    found = find_text(search.meaning, profile, named) if profile else None
    ext = {"ext": {**search.meaning.get("ext", {}), "purport": {"text": named}}} if named else {}
    return {"index": index, "request": search.meaning | ext, "text": found.text if isinstance(found, Found) else ""}


def _searches(pasted: str, index: str) -> list[Search]:
    try:
        address, body = _from_curl(pasted) if pasted.startswith("curl ") else _from_console(pasted)
        url = urlsplit(address)
        values = msgspec.json.Decoder(Json).decode_lines(body)
    except (ValueError, RecursionError) as error:
        raise PurportError(f"This cannot be read: {error}. {_HOW}") from None
    lines = b"".join(msgspec.json.encode(value) + b"\n" for value in values)
    path = url.path or f"/{index}/{'_msearch' if values[1:] else '_search'}"
    request = Request("POST", path, url.query, {"content-type": "application/json"}, lines)
    route = Route.of(request)
    if not (route.is_search and (values or url.query) and (envelope := open_envelope(request, route))):
        raise PurportError(f"This is not a search. {_HOW}")
    return envelope.searches


def _from_console(pasted: str) -> tuple[str, str]:
    first = _FIRST_LINE.match(pasted)
    return (first[1], pasted[first.end() :]) if first else ("", pasted)


def _from_curl(command: str) -> tuple[str, str]:
    words = shlex.split(command.replace("\\\n", " "))
    address = next((word for word in words if re.search(r"/_(?:m?search|count)\b", word)), "")
    after_flags = [value for flag, value in pairwise(words) if flag in _DATA_FLAGS]
    joined = [word[2:] for word in words if word.startswith("-d") and word != "-d"]
    return address if "://" in address else f"//{address}", "".join(after_flags or joined)
