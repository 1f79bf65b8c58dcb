"""How an index differs from what it should be."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import msgspec

from purport.index.definition import DEFAULT_FIELD, FIELD_LIMIT
from purport.index.manifest import Manifest, read_manifest
from purport.index.versions import Version
from purport.model.json import Json
from purport.model.profile import FACTS


@dataclass(frozen=True, slots=True)
class Change:
    part: str  # index, model, pictures, templates, setting, field, mapping or roles
    name: str
    before: Any
    after: Any
    needs_reindex: bool = True

    @property
    def is_shipped(self) -> bool:
        """It follows from purport's own templates."""
        if self.part == "setting":
            return ".purport_" in self.name or self.name in (DEFAULT_FIELD, FIELD_LIMIT)
        return self.part == "field" and self.name.partition(".")[0] == FACTS


def changes(version: Version, wanted: Json) -> list[Change]:
    earlier, manifest = version.manifest, read_manifest(wanted["mappings"])
    assert manifest
    before, after = (_outline(each) for each in (version.definition, wanted))
    found = [
        Change(part, name, before.get((part, name)), value)
        for (part, name), value in after.items()
        if before.get((part, name)) != value
    ]
    if earlier and earlier.templates == manifest.templates:
        # The cluster leaves defaults out when it prints a mapping, so the digest is the judge of purport's own part.
        found = [change for change in found if not change.is_shipped]
    else:
        found.insert(0, Change("templates", "", earlier and earlier.templates, manifest.templates))
    if (encoder := earlier and earlier.encoder) != manifest.encoder:
        found.insert(0, Change("model", "", encoder, manifest.encoder))
    before_pictures, pictures = (_pictures(each) for each in (earlier, manifest))
    found += [
        Change("pictures", key, before_pictures.get(key), pictures.get(key), needs_reindex=key != "root")
        for key in ("model", "dimension", "root")
        if before_pictures.get(key) != pictures.get(key)
    ]
    old_roles, new_roles = _roles(earlier), _roles(manifest)
    return found + [
        Change("roles", role, old_roles.get(role), new_roles.get(role), needs_reindex=False)
        for role in sorted(old_roles.keys() | new_roles.keys())
        if old_roles.get(role) != new_roles.get(role)
    ]


def _pictures(manifest: Manifest | None) -> Json:
    return asdict(manifest.pictures) if manifest and manifest.pictures else {}


def _roles(manifest: Manifest | None) -> Json:
    roles: Json = msgspec.to_builtins(manifest.roles) if manifest else {"fields": {}}
    roles.pop("low_price", None)  # it drifts with the products, and is no change to the index
    return {key: value for key, value in (roles.pop("fields") | roles).items() if value}


def _outline(definition: Json) -> dict[tuple[str, str], Any]:
    mappings = definition["mappings"]
    return (
        {("setting", key): value for key, value in definition["settings"].items()}
        | {("mapping", key): value for key, value in mappings.items() if key not in ("properties", "_meta")}
        | {("field", name): field for name, field in _fields(mappings.get("properties", {}), "")}
    )


def _fields(properties: Json, prefix: str) -> Iterator[tuple[str, Json]]:
    for name, field in properties.items():
        yield (
            prefix + name,
            {"type": "object"} | {key: field[key] for key in field if key not in ("properties", "fields")},
        )
        yield from _fields(field.get("properties", {}) | field.get("fields", {}), f"{prefix}{name}.")
