"""The top hits of a search, with no more of them than the caller's own request would be shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any

from purport.catalogue.product import values_at
from purport.model.json import Json
from purport.model.outcome import READS_HITS, Probe
from purport.model.profile import FACTS
from purport.request.dsl import listed, mapping

MOST_VALUES = 200  # of one field
# These choose the hits. Whatever else a request holds only adds to the reply.
_CHOOSING = (
    *("query", "post_filter", "min_score", "knn", "slice", "terminate_after", "indices_boost"),
    *("runtime_mappings", "derived", "search_pipeline"),
)


@dataclass(frozen=True, slots=True)
class Document:
    id: str | None
    index: str | None
    source: Json

    def values(self, field: str) -> list[Any]:
        return list(islice(values_at(self.source, field), MOST_VALUES))


def top_documents(body: Json, fields: Iterable[str], count: int, probe: Probe, keeps_order: bool) -> list[Document]:
    """With `keeps_order`, the request's own sort counts. Otherwise the most relevant come first."""
    shown = [field for field in dict.fromkeys(fields) if is_returned(field, body)]
    if not shown or body.get("size") in (0, "0"):
        return []
    request = {key: body[key] for key in (*_CHOOSING, *["sort", "rescore"] * keeps_order) if key in body}
    if field := mapping(body.get("collapse")).get("field"):
        request["collapse"] = {"field": field}
    source = {"includes": shown, "excludes": [*_patterns(body, "exclude"), FACTS]}
    reply = probe({**request, "size": count, "_source": source, "track_total_hits": False, "stats": [READS_HITS]})
    hits = mapping(reply.get("hits")).get("hits", ())
    return [Document(hit.get("_id"), hit.get("_index"), mapping(hit.get("_source"))) for hit in hits]


def is_returned(field: str, body: Json) -> bool:
    """Whether the request's hits hold this field in their `_source`."""
    # Either of these turns the source off, unless the request asks for it too.
    source = body.get("_source", not body.keys() & {"stored_fields", "script_fields"})
    if source in (False, "false") or "_none_" in listed(body.get("stored_fields")):
        return False
    parts = field.split(".")
    paths = [".".join(parts[:depth]) for depth in range(1, len(parts) + 1)]

    def is_named(patterns: list[str]) -> bool:
        return any(fnmatchcase(path, _only_stars(pattern)) for pattern in patterns for path in paths)

    includes = _patterns(body, "include")
    return (not includes or is_named(includes)) and not is_named(_patterns(body, "exclude"))


def _patterns(body: Json, side: str) -> list[str]:
    source = body.get("_source")
    if isinstance(source, dict):
        return [str(pattern) for key in (side, f"{side}s") for pattern in listed(source.get(key))]
    return list(map(str, listed(source))) if side == "include" and isinstance(source, str | list) else []


def _only_stars(pattern: str) -> str:
    return pattern.replace("[", "[[]").replace("?", "[?]")
