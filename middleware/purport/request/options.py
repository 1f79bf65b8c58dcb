"""What a site asks of purport, under `ext.purport` in a request."""

import msgspec

from purport.model.errors import PurportError
from purport.model.json import Json


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str | None = None  # what the shopper typed
    rewrite: bool = True
    interpretation: bool = False  # the reply should say how the text was read


_DEFAULTS = Options()


def take_options(body: Json) -> tuple[Json, Options]:
    """The body without `ext.purport`, which a cluster would refuse. A body that has none comes back as itself."""
    ext = body.get("ext") if isinstance(body, dict) else None
    if not isinstance(ext, dict) or "purport" not in ext:
        return body, _DEFAULTS
    try:
        options = msgspec.convert(ext["purport"], Options | None) or _DEFAULTS
    except msgspec.ValidationError as error:
        raise PurportError(
            f"ext.purport is not valid: {error}. "
            "It takes `text` (a string), `rewrite` and `interpretation` (true or false)."
        ) from error
    rest = {**body, "ext": {name: value for name, value in ext.items() if name != "purport"}}
    if not rest["ext"]:
        del rest["ext"]
    return rest, options
