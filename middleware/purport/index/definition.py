"""The settings and mapping of a managed index: the site's own, plus what `mappings/` and `analyzers/` add."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import msgspec

from purport.catalogue.schema import flatten
from purport.index.manifest import Manifest, read_manifest, with_manifest
from purport.model.json import Json
from purport.model.picture import PICTURE, STUFFED
from purport.model.profile import FACTS, Dialect
from purport.model.schema import KEYWORD_TYPES, TEXT_TYPES
from purport.model.vector import VECTOR, vector_key
from purport.render.target import OWN_SUBFIELD
from purport.resources import data_path

# Settings that describe one physical index or its place in a life cycle, and so do not carry over to another.
_NOT_CARRIED = (
    "index.blocks.",
    "index.creation_date",
    "index.hidden",
    "index.history.",
    "index.lifecycle.",
    "index.plugins.index_state_management.",
    "index.opendistro.index_state_management.",
    "index.provided_name",
    "index.remote_store.",
    "index.resize.",
    "index.routing.allocation.initial_recovery.",
    "index.uuid",
    "index.verified_before_close",
    "index.version.",
)
DEFAULT_FIELD = "index.query.default_field"
FIELD_LIMIT = "index.mapping.total_fields.limit"
_USUAL_LIMIT = 1000


def shipped(*parts: str) -> Json:
    return msgspec.json.decode(data_path(*parts).read_bytes(), type=Json)


def templates_digest() -> str:
    paths = [*data_path("mappings").rglob("*.json"), data_path("analyzers", "text.json")]
    contents = [msgspec.json.decode(path.read_bytes()) for path in sorted(paths)]
    return blake2b(msgspec.json.encode(contents), digest_size=8).hexdigest()


def flat(tree: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict) and value:
            yield from flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def loaded_definition(properties: Json) -> Json:
    """An ordinary index for these fields, in which a text field that is written later is mapped like the others."""
    loaded = shipped("mappings", "loaded.json")
    later_text = {"match_mapping_type": "string", "mapping": _with_subfields(loaded["types"]["text"])}
    mappings = {"dynamic_templates": [{"text": later_text}], "properties": properties}
    return {"settings": loaded["settings"], "mappings": mappings}


def overlaid(site: Json, overlay: Json) -> Json:
    """A definition with the user's settings and fields, written as for creating an index, in place of its own."""
    given = flat(overlay.get("settings", {}))
    settings = {"index." + key.removeprefix("index."): _as_printed(value) for key, value in given}
    mappings = site["mappings"] | overlay.get("mappings", {})
    mappings["properties"] = _overlaid_fields(site["mappings"], overlay.get("mappings", {}))
    return {"settings": site["settings"] | settings, "mappings": mappings}


def _overlaid_fields(old: Json, new: Json) -> Json:
    fields: Json = dict(old.get("properties", {}))
    for name, field in new.get("properties", {}).items():
        is_object = "properties" in field and name in fields
        fields[name] = (
            fields[name] | field | {"properties": _overlaid_fields(fields[name], field)} if is_object else field
        )
    return fields


def _as_printed(value: Any) -> Any:
    """The cluster prints every setting as a string."""
    if isinstance(value, list):
        return [_as_printed(item) for item in value]
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def managed_definition(site: Json, manifest: Manifest, dialect: Dialect, dimension: int | None) -> Json:
    """The body that creates the index. `site` has flat settings, and may itself be a managed index."""
    settings = {key: value for key, value in site["settings"].items() if not key.startswith(_NOT_CARRIED)}
    settings |= dict(flat(shipped("analyzers", "text.json"), "index.analysis."))
    facts: Json = {}
    for path in sorted(data_path("mappings", "facts").glob("*.json")):
        facts |= shipped("mappings", "facts", path.name)
    dimensions = {manifest.encoder: dimension}
    if manifest.pictures:
        facts[PICTURE] = shipped("mappings", "picture.json")
        facts[STUFFED] = {"type": "boolean", "doc_values": False}
        dimensions[manifest.looks] = manifest.pictures.dimension
    if sizes := {vector_key(model): size for model, size in dimensions.items() if model}:
        vector = shipped("mappings", "vector.json")[dialect.engine]
        fields = {key: vector["field"] | {vector["dimension_key"]: size} for key, size in sizes.items()}
        facts[VECTOR] = {"properties": fields}
        settings |= vector["settings"] | _vectors_in_source(dialect)
    properties = with_own_subfields(site["mappings"].get("properties", {}))
    earlier = read_manifest(site["mappings"])
    lists_default_fields = settings.get(DEFAULT_FIELD, "*") in ("*", ["*"]) or bool(
        earlier and earlier.lists_default_fields
    )
    if lists_default_fields:
        settings[DEFAULT_FIELD] = default_fields(properties)
    manifest = replace(manifest, templates=templates_digest(), lists_default_fields=lists_default_fields)
    # Not dynamic: what a worker with a stale profile adds is ignored, and can never fail a write.
    properties[FACTS] = {"dynamic": "false", "properties": facts}
    mapped = sum(key.endswith(".type") for key, _ in flat(properties))
    if 2 * mapped > int(settings.get(FIELD_LIMIT, _USUAL_LIMIT)):
        settings[FIELD_LIMIT] = str(2 * mapped)
    mappings = {**site["mappings"], "properties": properties}
    return {"settings": settings, "mappings": with_manifest(mappings, manifest)}


def default_fields(properties: Json) -> list[str]:
    """The site's own fields of words, so that a query that names no field does not search the facts."""
    fields = flatten({"properties": without_own_subfields(properties)}).values()
    return sorted(field.name for field in fields if field.searchable and field.type in TEXT_TYPES | KEYWORD_TYPES)


def _vectors_in_source(dialect: Dialect) -> Json:
    """Vectors are reused from `_source`, and engines that rebuild them on reading have had faults in doing so."""
    if dialect.engine == "opensearch":
        return {"index.knn.derived_source.enabled": "false"} if dialect.version >= (2, 19) else {}
    return {"index.mapping.exclude_source_vectors": "false"} if dialect.version >= (9, 2) else {}


def with_own_subfields(properties: Json) -> Json:
    return {name: _with_subfields(field) for name, field in properties.items() if name != FACTS}


def _with_subfields(field: Json) -> Json:
    if "properties" in field:
        return {**field, "properties": {name: _with_subfields(child) for name, child in field["properties"].items()}}
    subfields = field.get("fields", {})
    holds_text = any(each.get("type") == "text" and each.get("index", True) for each in (field, *subfields.values()))
    if not holds_text:
        return field
    return {**field, "fields": {**subfields, OWN_SUBFIELD: shipped("mappings", "subfield.json")}}


def without_own_subfields(properties: Json) -> Json:
    def plain(field: Json) -> Json:
        if "properties" in field:
            return {**field, "properties": without_own_subfields(field["properties"])}
        subfields = {name: each for name, each in field.get("fields", {}).items() if name != OWN_SUBFIELD}
        return {key: value for key, value in field.items() if key != "fields"} | (
            {"fields": subfields} if subfields else {}
        )

    return {name: plain(field) for name, field in properties.items() if name != FACTS}


def missing_fields(wanted: Json, present: Json, subfields: bool = True) -> Json:
    """The part of `wanted` that a mapping update can add to `present`."""
    missing = {}
    for name, field in wanted.items():
        if name not in present:
            missing[name] = field
            continue
        for children in ("properties", "fields") if subfields else ("properties",):
            is_alike = ("properties" in field) == ("properties" in present[name])
            if is_alike and (
                inner := missing_fields(field.get(children, {}), present[name].get(children, {}), subfields)
            ):
                missing[name] = {**present[name], children: inner}
    return missing
