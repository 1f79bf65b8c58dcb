"""A catalogue file becomes a managed index, or a new version of one."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from opensearchpy import OpenSearch

from purport.catalogue.roles import detect_roles
from purport.engine.capabilities import detect
from purport.index import swap
from purport.index.bulk import batched, overlapped, reason, send
from purport.index.choices import Choices
from purport.index.definition import loaded_definition, managed_definition, missing_fields, shipped
from purport.index.enrich import Enricher
from purport.index.gallery import PictureReport
from purport.index.lease import Lease
from purport.index.ledger import last_seq_nos
from purport.index.manifest import Manifest
from purport.index.meanwhile import Meanwhile
from purport.index.profiles import save_profile
from purport.index.publish import managed_profile
from purport.index.rows import CheckedRows, Duplicate
from purport.index.user import User
from purport.index.versions import Version, Versions, read_versions, write_manifest
from purport.ingest.read import CatalogueFile, Refused, Row
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import FACTS, Dialect
from purport.model.roles import Overrides, Role, Roles
from purport.resources import load_lexicon

_MAX_REFUSED = 0.05
_MIN_KEPT = 0.5
_SIZING = ("number_of_shards", "number_of_replicas", "auto_expand_replicas", "refresh_interval", "max_result_window")


@dataclass(slots=True)
class LoadReport:
    name: str
    refused: list[Refused]
    duplicates: list[Duplicate]
    id_column: str | None
    index: str | None = None
    previous: str | None = None
    products: int = 0
    embedded: int = 0
    carried: int = 0  # writes and deletes made while it ran
    encoder: str | None = None
    roles: Roles | None = None
    pictures: PictureReport = field(default_factory=PictureReport)


class BadLoad(PurportError):
    """A load that was given up, with the report that says which rows were at fault."""

    def __init__(self, message: str, report: LoadReport) -> None:
        super().__init__(message)
        self.report = report


def load_index(
    client: OpenSearch,
    name: str,
    file: Path | CatalogueFile,
    choices: Choices | None = None,
    user: User | None = None,
    force: bool = False,
) -> LoadReport:
    """With `force`, a load replaces the index however badly it went."""
    user, choices = user or User(), choices or Choices()
    Versions(client, name)  # refuses a bad name
    with Lease(client, name, "load") as lease:
        versions = Versions(client, name)
        user.begin("Comparing")
        meanwhile = Meanwhile(client, versions.current) if versions.current else None
        user.begin("Reading")
        file = file if isinstance(file, CatalogueFile) else choices.read(file)
        rows = CheckedRows(file, user)
        report = LoadReport(name, rows.refused, rows.duplicates, file.id_column, products=rows.total)
        replaced = 0 if force or versions.current is None else _count(client, name)
        _judge(report, file.path, replaced)
        index, kept_as = versions.next_names()
        _ask_unless_ours(versions, kept_as, user)
        manifest, definition = _design(versions, rows, file, choices, detect(client), user)
        enricher = Enricher.among(client, manifest, versions, replace(choices.access, files="anywhere"))
        report.pictures = enricher.gallery.report
        swap.create(client, versions, index, definition)
        swap.begin_filling(client, index)
        _fill(client, index, rows, enricher, report, user)
        swap.discard_unfinished(client, versions)
        _judge(report, file.path, replaced)
        user.begin("Profiling")
        profile = managed_profile(client, name, index, enricher.survey)
        of_writes = Enricher.among(client, manifest, versions, choices.access)

        def catch_up() -> None:
            if meanwhile:
                _judge_writes(meanwhile.carry_over(index, of_writes), force, user)
                report.carried = meanwhile.carried

        def finish() -> None:
            catch_up()
            swap.end_filling(client, index, definition["settings"])
            _note_origin(client, index, kept_as)

        if meanwhile:
            user.begin("Catching up")
            meanwhile.note_dropped(index)
            catch_up()
            catch_up()  # the first may take long, and what it misses is left for the time when writes are blocked
        swap.swap(client, lease, versions, index, kept_as, user, finish)
        save_profile(client, profile)
    return replace(report, index=index, previous=kept_as, encoder=manifest.encoder, roles=manifest.roles)


def _note_origin(client: OpenSearch, index: str, previous: str | None) -> None:
    """What a rollback needs to tell the file's rows from later writes."""
    [built] = read_versions(client, index)
    assert built.manifest
    write_manifest(client, built, replace(built.manifest, previous=previous, loaded_up_to=last_seq_nos(client, built)))


def _count(client: OpenSearch, index: str) -> int:
    return int(client.count(index=index)["count"])


def _judge(report: LoadReport, path: Path, replaced: int) -> None:
    refused = len(report.refused)
    if not report.products:
        raise BadLoad(f"{path}: no row could be loaded, so nothing was changed.", report)
    if report.products < replaced and refused > _MAX_REFUSED * (refused + report.products):
        cause = f"{refused:,} of its {refused + report.products:,} rows were refused"
    elif report.products < _MIN_KEPT * replaced:
        cause = f"it has {report.products:,} products where {report.name!r} has {replaced:,}"
    else:
        return
    raise BadLoad(
        f"{path}: {cause}, so the index was left as it is. Mend the file, merge it with --update, "
        "or replace the index anyway with --force.",
        report,
    )


def _judge_writes(refusals: list[str], force: bool, user: User) -> None:
    if refusals and not force:
        raise PurportError(
            f"{refusals[0]}. Nothing was swapped. Load again, or pass --force to leave such writes in the old version."
        )
    for refusal in refusals:
        user.notice(f"{refusal}. The write stays in the old version.")


def _ask_unless_ours(versions: Versions, kept_as: str | None, user: User) -> None:
    current = versions.current
    if current is None or current in versions.own:
        return
    if "filter" in current.aliases.get(versions.name, {}):
        raise PurportError(f"{versions.name!r} shows only a part of {current.index}. Load under another name.")
    swap.ask_to_replace(versions, kept_as, user)


def _design(
    versions: Versions, rows: CheckedRows, file: CatalogueFile, choices: Choices, dialect: Dialect, user: User
) -> tuple[Manifest, Json]:
    current = versions.current
    earlier = current.manifest if current else None
    overrides = (earlier.overrides if earlier else Overrides()).updated(choices.overrides or Overrides())
    roles = detect_roles(None, rows.sample, overrides, load_lexicon())
    roles = replace(roles, currency=overrides.currency or file.currency or roles.currency)
    for path in rows.types.paths("stored"):
        user.notice(f"{path!r} is an object in some rows and a value in others, so it is kept but cannot be searched.")
    encoder, dimension = choices.encoder(earlier, dialect, user)
    site_mapping = bool(earlier and earlier.site_mapping)
    manifest = versions.new_manifest(roles, encoder, overrides, site_mapping)
    manifest = replace(manifest, pictures=choices.pictures_for(roles, earlier, dialect, user, file.path.parent))
    properties = rows.types.properties(roles)
    if manifest.pictures and not roles.of(Role.TITLE):
        # Untitled photos are found by what they show, but only a request that searches a product's text is read.
        properties = {"title": shipped("mappings", "loaded.json")["types"]["text"]} | properties
        if properties["title"].get("type") == "text":
            manifest = replace(manifest, roles=replace(roles, fields=roles.fields | {Role.TITLE: ("title",)}))
    site = _site_definition(current, properties)
    return manifest, managed_definition(site, manifest, dialect, dimension)


def _site_definition(current: Version | None, properties: Json) -> Json:
    """A mapping that the site made outlives a load. Otherwise only the old index's sizing does."""
    if current and current.manifest and current.manifest.site_mapping:
        present = current.mappings["properties"]
        added = {name: each for name, each in missing_fields(properties, present).items() if name not in present}
        return {"settings": current.settings, "mappings": {**current.mappings, "properties": present | added}}
    definition = loaded_definition(properties)
    if current:
        sizing = (f"index.{key}" for key in _SIZING)
        definition["settings"] = {key: current.settings[key] for key in sizing if key in current.settings}
    return definition


def _fill(
    client: OpenSearch, index: str, rows: CheckedRows, enricher: Enricher, report: LoadReport, user: User
) -> None:
    def with_facts(batch: list[Row]) -> list[Row]:
        sights = enricher.gallery.look((row.id, row.source) for row in batch)
        facts = (enricher.facts(row.id, row.source, sights, count=True) for row in batch)
        return [replace(row, source={**row.source, FACTS: each}) for row, each in zip(batch, facts, strict=True)]

    def write(batch: list[Row]) -> tuple[int, int, list[Refused]]:
        embedded = enricher.add_vectors([row.source for row in batch])
        lines = {row.id: row.line for row in batch}
        failed = send(client, index, (({"index": {"_id": row.id}}, row.source) for row in batch))
        return len(batch), embedded, [Refused(lines[item["_id"]], reason(item)) for item in failed]

    done = 0
    user.progress("Loading", done, rows.total)
    for sent, embedded, refused in overlapped(write, map(with_facts, batched(rows))):
        done += sent
        report.embedded += embedded
        report.products -= len(refused)
        report.refused += refused
        user.progress("Loading", done, rows.total)
    report.refused.sort(key=lambda row: row.line)
