"""From an index's mapping to a flat table of its fields."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from purport.model.json import Json
from purport.model.schema import TEXT_TYPES, Field, Schema

_SHINGLE_SIZES = 3  # the default `max_shingle_size` of search_as_you_type


def flatten(mapping: Json) -> Schema:
    """Takes the object that holds `properties`. Analyzer traits are those of `standard` until a cluster is asked."""
    specs = dict(_leaves(mapping.get("properties", {}), "", None))
    schema = {
        field.name: replace(field, in_source=_in_source(path, mapping.get("_source", {})))
        for path, (spec, nested_path) in specs.items()
        if spec["type"] != "alias"
        for field in _with_multi_fields(path, spec, path, nested_path)
    }
    aliases = {path: spec["path"] for path, (spec, _) in specs.items() if spec["type"] == "alias"}
    return schema | {name: replace(schema[path], name=name) for name, path in aliases.items() if path in schema}


def _leaves(properties: Json, prefix: str, nested_path: str | None) -> Iterator[tuple[str, tuple[Json, str | None]]]:
    for name, spec in properties.items():
        path = prefix + name
        kind = spec.get("type", "object")
        if kind in ("object", "nested"):
            yield from _leaves(spec.get("properties", {}), f"{path}.", path if kind == "nested" else nested_path)
        else:
            yield path, (spec, nested_path)


def _with_multi_fields(name: str, spec: Json, source: str, nested_path: str | None) -> Iterator[Field]:
    kind = spec["type"]
    is_text = kind in TEXT_TYPES
    copy_to = spec.get("copy_to", ())
    field = Field(
        name=name,
        type=kind,
        source=source,
        nested_path=nested_path,
        copy_to=(copy_to,) if isinstance(copy_to, str) else tuple(copy_to),
        searchable=_is_searchable(spec),
        has_positions=is_text and kind != "match_only_text" and spec.get("index_options") not in ("docs", "freqs"),
        analyzer=spec.get("analyzer"),
        stored=spec.get("store", False),
        doc_values=not is_text and spec.get("doc_values", kind != "binary"),
        splits_words=is_text,
    )
    yield field
    if kind == "search_as_you_type":
        sizes = range(2, spec.get("max_shingle_size", _SHINGLE_SIZES) + 1)
        for suffix in [*(f"_{size}gram" for size in sizes), "_index_prefix"]:
            yield replace(field, name=f"{name}.{suffix}", copy_to=(), stored=False, makes_grams=True)
    for suffix, multi_field in spec.get("fields", {}).items():
        yield from _with_multi_fields(f"{name}.{suffix}", multi_field, source, nested_path)


def _is_searchable(spec: Json) -> bool:
    """A vector is where its mapping shows an index of neighbours that takes a filter."""
    if spec["type"] == "knn_vector":
        return bool(spec.keys() & {"method", "model_id", "mode"}) and spec.get("method", {}).get("engine") != "nmslib"
    return spec.get("index", True) not in (False, "false")


def _in_source(path: str, source: Json) -> bool:
    return (
        source.get("enabled", True)
        and is_listed(path, source.get("includes") or ["*"])
        and not is_listed(path, source.get("excludes", []))
    )


def is_listed(path: str, patterns: list[str] | tuple[str, ...]) -> bool:
    """Whether a pattern names this path, or an object around it."""
    return any(fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}.*") for pattern in patterns)
