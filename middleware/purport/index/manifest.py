"""What a managed index says about itself, in its mapping's `_meta`."""

from dataclasses import dataclass, field

import msgspec

from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.model.roles import Overrides, Roles

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Pictures:
    model: str  # that makes their vectors and tells their parts apart
    dimension: int | None = None  # None where the index has no vectors
    root: str | None = None  # the folder or URL from which relative addresses start


@dataclass(frozen=True, slots=True)
class Manifest:
    name: str  # the alias
    roles: Roles
    encoder: str | None = None  # the model that makes its vectors
    templates: str = ""  # a digest of the files in `mappings/` and `analyzers/` that it was built from
    overrides: Overrides = field(default_factory=Overrides)
    lists_default_fields: bool = False  # `index.query.default_field` is purport's, not the site's
    site_mapping: bool = False  # the fields are mapped as the site had them, not from a file
    site_alias: bool = False  # the name was an alias before purport came
    previous: str | None = None  # the index that it took over from
    loaded_up_to: tuple[int, ...] | None = None  # each shard's last sequence number that came from a file
    pictures: Pictures | None = None
    format: int = FORMAT

    @property
    def looks(self) -> str | None:
        return self.pictures.model if self.pictures and self.pictures.dimension else None


def read_manifest(mappings: Json) -> Manifest | None:
    stored = mappings.get("_meta", {}).get(FACTS)
    if not isinstance(stored, dict):
        return None
    if stored.get("format", 0) > FORMAT:
        raise PurportError(
            f"Index {stored.get('name')!r} has format {stored['format']}, and this release of purport knows "
            f"format {FORMAT}. Upgrade purport."
        )
    try:
        return msgspec.convert(stored, Manifest)
    except msgspec.ValidationError as error:
        raise PurportError(f"The mapping's _meta.{FACTS} is damaged ({error}). Remove it and upgrade again.") from None


def with_manifest(mappings: Json, manifest: Manifest) -> Json:
    stored = msgspec.json.decode(msgspec.json.encode(manifest))
    return {**mappings, "_meta": {**mappings.get("_meta", {}), FACTS: stored}}
