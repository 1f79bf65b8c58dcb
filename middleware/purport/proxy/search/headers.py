"""A search's options as headers, for a site that cannot change its bodies."""

from urllib.parse import unquote_to_bytes

import msgspec
from msgspec.structs import replace

from purport.model.options import Options
from purport.proxy.wire.messages import MISTAKE, Refusal

_TEXT_HEADERS = {"x-purport-text": "text", "x-purport-user": "user", "x-purport-time-zone": "time_zone"}
_OWN_HEADERS = frozenset({*_TEXT_HEADERS, "x-purport-rewrite", "x-purport-interpretation"})


def with_headers(options: Options, headers: dict[str, str]) -> Options:
    """What the body says comes first."""
    if not _OWN_HEADERS.intersection(headers):
        return options
    for header, name in _TEXT_HEADERS.items():
        if headers.get(header) and not getattr(options, name):
            value = unquote_to_bytes(headers[header].encode("latin-1")).decode(errors="replace")
            try:
                msgspec.convert({name: value}, Options)
            except msgspec.ValidationError as error:
                raise Refusal(400, MISTAKE, f"The header [{header}] is not valid: {error}.") from None
            options = replace(options, **{name: value})
    if not _flag(headers, "x-purport-rewrite", default=True):
        options = replace(options, rewrite=False)
    if _flag(headers, "x-purport-interpretation", default=False):
        options = replace(options, interpretation=True)
    return options


def _flag(headers: dict[str, str], name: str, default: bool) -> bool:
    value = headers.get(name, "").lower()
    if value not in ("", "true", "false"):
        raise Refusal(400, MISTAKE, f"The header [{name}] must be true or false.")
    return value == "true" if value else default
