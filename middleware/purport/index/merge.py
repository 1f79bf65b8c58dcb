"""`load --update`: a file's rows are merged into the index that is serving."""

from dataclasses import replace

from opensearchpy import OpenSearch

from purport.catalogue.schema import flatten
from purport.index.bulk import Action, batched, fetch, overlapped, reason, send
from purport.index.definition import missing_fields, with_own_subfields
from purport.index.enrich import Enricher, merged
from purport.index.gallery import Access
from purport.index.lease import Lease
from purport.index.load import BadLoad, LoadReport
from purport.index.manifest import Manifest
from purport.index.rows import CheckedRows
from purport.index.sync import resync
from purport.index.user import User
from purport.index.versions import Version, Versions
from purport.ingest.read import CatalogueFile, Refused, Row
from purport.model.errors import PurportError
from purport.model.profile import FACTS
from purport.vision.fetch import is_url

_ATTEMPTS = 5


def merge_file(
    client: OpenSearch, name: str, file: CatalogueFile, user: User | None = None, access: Access | None = None
) -> LoadReport:
    """Each row adds a product or changes the fields that it names. Other fields and other products stay."""
    user, access = user or User(), access or Access()
    Versions(client, name).managed()
    rows = CheckedRows(file, user)
    report = LoadReport(name, rows.refused, rows.duplicates, file.id_column)
    if not rows.total:
        raise BadLoad(f"{file.path}: no row could be loaded, so nothing was changed.", report)
    with Lease(client, name, "load"):
        versions = Versions(client, name)
        current, manifest = versions.managed()
        _add_fields(client, current, rows)
        enricher = Enricher.among(client, _with_pictures_beside(file, manifest), versions, access)
        done = 0
        for sent, embedded, refused in overlapped(
            lambda some: _merge(client, current.index, enricher, some), batched(rows)
        ):
            done += sent
            report.products += sent - len(refused)
            report.embedded += embedded
            report.refused += refused
            user.progress("Merging", done, rows.total)
        report.pictures = resync(client, Versions(client, name), user, access).pictures
        report.pictures.analysed += enricher.gallery.report.analysed
    report.refused.sort(key=lambda row: row.line)
    return replace(
        report, index=current.index, previous=manifest.previous, encoder=manifest.encoder, roles=manifest.roles
    )


def _with_pictures_beside(file: CatalogueFile, manifest: Manifest) -> Manifest:
    """What is not found there is looked for under the index's own root, by the sync that follows."""
    if manifest.pictures is None or is_url(manifest.pictures.root or ""):
        return manifest
    return replace(manifest, pictures=replace(manifest.pictures, root=str(file.path.parent.resolve())))


def _add_fields(client: OpenSearch, current: Version, rows: CheckedRows) -> None:
    assert current.manifest
    if current.mappings.get("_routing", {}).get("required"):
        raise PurportError(f"{current.index} routes its products, and a file has no routing. Send them with _bulk.")
    if current.manifest.site_mapping:
        return  # its own dynamic rules decide
    wanted = with_own_subfields(rows.types.properties(current.manifest.roles))
    present = current.mappings["properties"]
    schema = flatten(current.mappings)
    for path in rows.types.paths("double"):
        if path in schema and schema[path].type == "long":
            raise PurportError(
                f"{path!r} has fractions in this file and whole numbers in the index, which would cut them off. "
                "Load the whole catalogue without --update, or change the field with `purport index upgrade --mapping`."
            )
    if missing := missing_fields(wanted, present, subfields=False):
        client.indices.put_mapping(index=current.index, body={"properties": missing})


def _merge(client: OpenSearch, index: str, enricher: Enricher, rows: list[Row]) -> tuple[int, int, list[Refused]]:
    waiting = {row.id: row for row in rows}
    embedded, refused = 0, []
    for attempts_left in reversed(range(_ATTEMPTS)):
        stored = fetch(client, index, [{"_id": id} for id in waiting], _source_excludes=FACTS)
        actions: list[Action] = []
        documents = {
            row.id: merged(found["_source"], row.source) if found else dict(row.source)
            for row, found in zip(waiting.values(), stored, strict=True)
        }
        sights = enricher.gallery.look(documents.items())
        for (id, document), found in zip(documents.items(), stored, strict=True):
            if found and document == found["_source"]:
                continue
            document[FACTS] = enricher.facts(id, document, sights)
            unchanged = found and {"if_seq_no": found["_seq_no"], "if_primary_term": found["_primary_term"]}
            actions.append(({"index": {"_id": id, **unchanged}} if unchanged else {"create": {"_id": id}}, document))
        embedded += enricher.add_vectors([document for _, document in actions if document])
        failed = send(client, index, actions)
        raced = {item["_id"] for item in failed if item["status"] == 409 and attempts_left}
        refused += [Refused(waiting[item["_id"]].line, reason(item)) for item in failed if item["_id"] not in raced]
        waiting = {id: waiting[id] for id in raced}
    return len(rows), embedded, refused
