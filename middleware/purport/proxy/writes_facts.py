"""Puts facts into the writes bound for one managed index."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from opensearchpy import OpenSearch

from purport.index.bulk import address, fetch
from purport.index.enrich import WITHOUT_VECTORS, Enricher, fact_sources, is_current, merged, site_fields
from purport.index.gallery import Access, Gallery
from purport.index.manifest import Manifest
from purport.model.json import Json
from purport.model.picture import PICTURE, Sight
from purport.model.profile import FACTS
from purport.model.vector import VECTOR, vector_key
from purport.proxy.writes_items import Write

log = logging.getLogger(__name__)

_REST_AFTER_FAILURE = 30.0  # seconds without vectors, so that a missing model does not slow every write
_PICTURE_SECONDS = 5.0  # for one request; clients commonly give a write ten
# Only the top level is decoded, so every value goes on exactly as the caller wrote it.
_decode_shallow = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode

Known = dict[tuple[str, str | None, str | None], Json | None]  # each document as a write finds it; None if absent
Sights = dict[str, Sight]


@dataclass(frozen=True, slots=True)
class _Addition:
    part: str | None  # `doc` or `upsert` in an update; None for a whole document
    document: Json  # as it will be stored, with its facts
    earlier: Json  # the facts that it has now


def with_facts(write: Write, part: str | None = None, facts: Json | None = None) -> Write:
    """The write without the caller's own `purport` key, and with these facts in that part of its body."""
    if write.operation == "delete":
        return write

    def rewritten(raw: bytes | msgspec.Raw, own: str | None) -> Json:
        return site_fields(_decode_shallow(raw)) | ({FACTS: facts} if facts and own == part else {})

    try:
        if write.operation != "update":
            body: Json = rewritten(write.body, None)
        else:
            parts = _decode_shallow(write.body).items()
            body = {key: rewritten(raw, key) if key in ("doc", "upsert") else raw for key, raw in parts}
    except (ValueError, RecursionError):
        return write
    return replace(write, body=msgspec.json.encode(body))


class WriteEnricher:
    def __init__(self, client: OpenSearch, name: str, manifest: Manifest, image_hosts: tuple[str, ...] = ()) -> None:
        self.manifest = manifest
        self._client = client
        self._name = name
        access = Access(image_hosts, files=None, detects=False, threads=1, seconds=_PICTURE_SECONDS)
        self._enricher = Enricher(client, manifest, [name], Gallery(client, manifest, [name], access))
        self._roots = {path.partition(".")[0] for path in fact_sources(manifest.roles)}
        self._vectors_from = 0.0

    def __call__(self, writes: Sequence[Write]) -> list[Write]:
        """Never raises. A write that cannot be enriched goes on without facts, for `index sync` to complete."""
        bodies = [_decoded(write) for write in writes]
        known = self._stored(
            [write for write, body in zip(writes, bodies, strict=True) if self._needs_stored(write, body)]
        )
        sights = self._sights(writes, bodies, known)
        additions = [self._try_addition(write, body, known, sights) for write, body in zip(writes, bodies, strict=True)]
        self._add_vectors([each for each in additions if each])
        return [
            with_facts(write, each.part, self._changes(each)) if each else with_facts(write)
            for write, each in zip(writes, additions, strict=True)
        ]

    def _changes(self, addition: _Addition) -> Json:
        """The facts to send. The stored vectors were not read, so one is withdrawn when what it came from is."""
        earlier, facts = addition.earlier, addition.document[FACTS]
        sources = {self.manifest.encoder: "embedded", self.manifest.looks: PICTURE}
        lost = {
            vector_key(model): None for model, key in sources.items() if model and earlier.get(key) and key not in facts
        }
        return _replacing(earlier, facts) | ({VECTOR: facts.get(VECTOR, {}) | lost} if lost else {})

    def _needs_stored(self, write: Write, body: Json) -> bool:
        if write.operation != "update" or not write.id:
            return False
        changes = body.get("doc")
        touches_facts = isinstance(changes, dict) and any(key.partition(".")[0] in self._roots for key in changes)
        return touches_facts or "upsert" in body or "doc_as_upsert" in body

    def _stored(self, writes: list[Write]) -> Known:
        addresses = [address({"_id": write.id, "_routing": write.routing}) for write in writes]
        try:
            found = fetch(self._client, self._name, addresses, **WITHOUT_VECTORS)
        except Exception:
            log.warning("Updates to %s go on without facts", self._name, exc_info=True)
            return {}
        return {write.document: doc and doc.get("_source") for write, doc in zip(writes, found, strict=True)}

    def _sights(self, writes: Sequence[Write], bodies: list[Json], known: Known) -> Sights:
        """For every picture that a document may have once it is written."""
        products = []
        for write, body in zip(writes, bodies, strict=True):
            stored = known.get(write.document)
            parts = [body.get("doc"), None if stored else body.get("upsert")] if write.document in known else []
            sources = [merged(stored or {}, part) for part in parts if isinstance(part, dict)]
            products += [(write.id or "", each) for each in (sources if write.operation == "update" else [body])]
        gallery = self._enricher.gallery
        try:
            sights = gallery.look(products)
        except Exception:
            log.warning("Writes to %s go on without their pictures", self._name, exc_info=True)
            held = (stored.get(FACTS, {}).get(PICTURE) for stored in known.values() if stored)
            return {each["key"]: msgspec.convert(each, Sight) for each in held if each}
        problems, gallery.report.problems = gallery.report.problems, []
        if problems:
            first = problems[0]
            log.warning(
                "Writes to %s go on without %d pictures. %r: %s", self._name, len(problems), first.id, first.cause
            )
        return sights

    def _try_addition(self, write: Write, body: Json, known: Known, sights: Sights) -> _Addition | None:
        try:
            return self._addition(write, body, known, sights)
        except Exception:
            log.warning("A write to %s goes on without facts", self._name, exc_info=True)
            known.pop(write.document, None)
            return None

    def _addition(self, write: Write, body: Json, known: Known, sights: Sights) -> _Addition | None:
        """Also notes in `known` what the write leaves, for later writes in the same request."""
        if write.operation == "delete":
            known[write.document] = None
            return None
        if write.operation == "update":
            return self._update(write, body, known, sights) if write.document in known else None
        document = self._enriched(write, body, sights)
        if write.operation == "index" or not known.get(write.document):  # a `create` replaces nothing
            known[write.document] = document
        return _Addition(None, document, {})

    def _update(self, write: Write, body: Json, known: Known, sights: Sights) -> _Addition | None:
        stored = known.pop(write.document)
        if stored is None:
            part = "doc" if body.get("doc_as_upsert") in (True, "true") else "upsert"
            created = known[write.document] = self._enriched(write, body[part], sights) if part in body else None
            return _Addition(part, created, {}) if created else None
        if "script" in body or not isinstance(body.get("doc"), dict):
            return None
        changed = merged(stored, site_fields(body["doc"]))
        known[write.document] = changed
        # Facts added to an update that changes nothing would spoil the cluster's `noop`.
        if changed == stored or is_current(stored, (document := self._enriched(write, changed, sights))[FACTS]):
            return None
        known[write.document] = document
        return _Addition("doc", document, stored[FACTS] if isinstance(stored.get(FACTS), dict) else {})

    def _enriched(self, write: Write, source: Json, sights: Sights) -> Json:
        document = site_fields(source)
        return {**document, FACTS: self._enricher.facts(write.id or "", document, sights)}

    def _add_vectors(self, additions: list[_Addition]) -> None:
        documents = [
            each.document for each in additions if each.document[FACTS].get("embedded") != each.earlier.get("embedded")
        ]
        try:
            if time.monotonic() >= self._vectors_from:
                self._enricher.add_vectors(documents)
                return
        except Exception:
            log.warning("Writes to %s go on without vectors", self._name, exc_info=True)
            self._vectors_from = time.monotonic() + _REST_AFTER_FAILURE
        for document in documents:
            document[FACTS].pop("embedded", None)


def _decoded(write: Write) -> Json:
    try:
        return msgspec.json.decode(write.body, type=Json)
    except (ValueError, RecursionError):
        return {}


def _replacing(earlier: Json, facts: Json) -> Json:
    """An update merges objects, so each fact that no longer holds must be set to null."""
    inner = {
        key: _replacing(old, facts[key])
        for key, old in earlier.items()
        if key != VECTOR and isinstance(old, dict) and isinstance(facts.get(key), dict)
    }
    return dict.fromkeys(earlier.keys() - {VECTOR}) | facts | inner
