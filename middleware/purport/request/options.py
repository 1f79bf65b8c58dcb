"""Takes `ext.purport` out of a request."""

import msgspec

from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.options import DEFAULT_OPTIONS, Options


def take_options(body: Json) -> tuple[Json, Options]:
    """The body without `ext.purport`, which a cluster would refuse. A body that has none comes back as itself."""
    ext = body.get("ext") if isinstance(body, dict) else None
    if not isinstance(ext, dict) or "purport" not in ext:
        return body, DEFAULT_OPTIONS
    try:
        options = msgspec.convert(ext["purport"], Options | None) or DEFAULT_OPTIONS
    except msgspec.ValidationError as error:
        names = ", ".join(f"`{name}`" for name in Options.__struct_fields__)
        raise PurportError(f"ext.purport is not valid: {error}. It takes {names}.") from error
    rest = {**body, "ext": {name: value for name, value in ext.items() if name != "purport"}}
    if not rest["ext"]:
        del rest["ext"]
    return rest, options
