"""Corrects the facts of documents that were written round the proxy, in place."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from opensearchpy import OpenSearch, helpers

from purport.index.bulk import address, batched, fetch, overlapped, reason, same_version, send
from purport.index.definition import DEFAULT_FIELD, default_fields
from purport.index.enrich import WITHOUT_VECTORS, Enricher, is_current, site_fields
from purport.index.gallery import Access, PictureReport
from purport.index.lease import Lease
from purport.index.profiles import save_profile
from purport.index.publish import managed_profile
from purport.index.user import User
from purport.index.versions import Version, Versions, read_versions
from purport.model.json import Json
from purport.model.profile import FACTS

# Their waits add up to less than the minute for which the cluster remembers the version of a deleted product.
_RETRIES = 4


@dataclass(slots=True)
class SyncReport:
    name: str
    products: int = 0
    corrected: int = 0
    embedded: int = 0
    skipped: int = 0  # written again meanwhile, or refused
    pictures: PictureReport = field(default_factory=PictureReport)


def sync_index(client: OpenSearch, name: str, user: User | None = None, access: Access | None = None) -> SyncReport:
    Versions(client, name).managed()
    with Lease(client, name, "sync"):
        return resync(client, Versions(client, name), user or User(), access or Access())


def resync(client: OpenSearch, versions: Versions, user: User, access: Access) -> SyncReport:
    """Reads every product, so the profile is made afresh too."""
    current, manifest = versions.managed()
    index = current.index
    enricher = Enricher.among(client, manifest, versions, access)
    report = SyncReport(versions.name, pictures=enricher.gallery.report)
    client.indices.refresh(index=index)
    total = client.count(index=index)["count"]

    def outdated() -> Iterator[Json]:
        body = {"seq_no_primary_term": True, "version": True}
        for hits in batched(helpers.scan(client, body, index=index, size=500, scroll="1h", **WITHOUT_VECTORS)):
            sights = enricher.gallery.look((hit["_id"], hit["_source"]) for hit in hits)
            for hit in hits:
                document = site_fields(hit["_source"])
                facts = enricher.facts(hit["_id"], document, sights, count=True)
                if not is_current(hit["_source"], facts):
                    yield {**hit, "_source": {**document, FACTS: facts}}
            report.products += len(hits)
            user.progress("Checking", report.products, total)

    def correct(hits: list[Json]) -> tuple[int, int, int]:
        embedded = enricher.add_vectors([hit["_source"] for hit in hits])
        # The scan is a snapshot. This look spares what was written since, and the version spares what is written next.
        now = fetch(client, index, [address(hit) for hit in hits], _source=False)
        same = [hit for hit, found in zip(hits, now, strict=True) if found and found["_seq_no"] == hit["_seq_no"]]
        failed = send(
            client, index, [(same_version(hit), hit["_source"]) for hit in same], retries=_RETRIES, pipeline="_none"
        )
        for item in failed:
            if item["status"] != 409:
                user.notice(f"Product {item['_id']!r} was left as it is: {reason(item)}")
        return len(hits), len(same) - len(failed), embedded

    for tried, corrected, embedded in overlapped(correct, batched(outdated())):
        report.corrected += corrected
        report.skipped += tried - corrected
        report.embedded += embedded
    user.begin("Profiling")
    client.indices.refresh(index=index)
    _list_default_fields(client, read_versions(client, index)[0])
    save_profile(client, managed_profile(client, versions.name, index, enricher.survey))
    return report


def _list_default_fields(client: OpenSearch, version: Version) -> None:
    """Fields that writes have added become searchable by a query that names none."""
    fields = default_fields(version.mappings["properties"])
    if version.manifest and version.manifest.lists_default_fields and version.settings.get(DEFAULT_FIELD) != fields:
        client.indices.put_settings(index=version.index, body={DEFAULT_FIELD: fields})
