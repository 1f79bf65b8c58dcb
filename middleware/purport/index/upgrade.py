"""An index that is taking writes becomes a managed one, or moves to a new mapping or model."""

from dataclasses import dataclass, replace

from opensearchpy import OpenSearch

from purport.engine.capabilities import detect
from purport.index import swap
from purport.index.attach import roles_of
from purport.index.choices import Choices
from purport.index.definition import managed_definition, overlaid
from purport.index.diff import Change, changes
from purport.index.enrich import Enricher
from purport.index.gallery import Access, PictureReport
from purport.index.lease import Lease
from purport.index.manifest import Manifest, read_manifest, with_manifest
from purport.index.mirror import Mirror
from purport.index.profiles import save_profile
from purport.index.publish import managed_profile
from purport.index.sync import resync
from purport.index.user import User
from purport.index.versions import Version, Versions, write_manifest
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import FACTS


@dataclass(frozen=True, slots=True)
class Plan:
    manifest: Manifest
    definition: Json
    changes: list[Change]

    @property
    def needs_reindex(self) -> bool:
        return any(change.needs_reindex for change in self.changes)


@dataclass(frozen=True, slots=True)
class UpgradeReport:
    name: str
    index: str
    previous: str | None
    reindexed: bool
    products: int
    written: int
    embedded: int
    encoder: str | None
    pictures: PictureReport


def plan_upgrade(client: OpenSearch, versions: Versions, choices: Choices, user: User) -> Plan:
    current = versions.serving()
    _check_copyable(current)
    earlier, dialect = current.manifest, detect(client)
    roles, overrides = roles_of(client, versions.name, earlier, choices)
    encoder, dimension = choices.encoder(earlier, dialect, user)
    site_mapping = earlier is None or earlier.site_mapping or bool(choices.mapping)
    wanted = versions.new_manifest(roles, encoder, overrides, site_mapping)
    wanted = replace(wanted, pictures=choices.pictures_for(roles, earlier, dialect, user))
    definition = managed_definition(overlaid(current.definition, choices.mapping), wanted, dialect, dimension)
    manifest = read_manifest(definition["mappings"])
    assert manifest
    is_misnamed = earlier and current not in versions.own
    renaming = [Change("index", "", current.index, versions.next_names()[0])] if is_misnamed else []
    return Plan(manifest, definition, renaming + changes(current, definition))


def _check_copyable(version: Version) -> None:
    source = version.mappings.get("_source", {})
    if not source.get("enabled", True) or source.get("includes") or source.get("excludes"):
        raise PurportError(
            f"{version.index} leaves fields out of _source, so a copy would lose them. "
            "Use `purport attach`, or load the catalogue from a file."
        )
    if version.manifest is None and FACTS in version.mappings.get("properties", {}):
        raise PurportError(f"{version.index} has a field named {FACTS!r}, where purport keeps its facts. Rename it.")
    if "_data_stream_timestamp" in version.mappings:
        raise PurportError(f"{version.index} is part of a data stream, which cannot be managed. Use `purport attach`.")


def upgrade_index(
    client: OpenSearch, name: str, choices: Choices | None = None, user: User | None = None
) -> UpgradeReport:
    user, choices = user or User(), choices or Choices()
    Versions(client, name).serving()
    with Lease(client, name, "upgrade") as lease:
        user.begin("Planning")
        versions = Versions(client, name)
        plan = plan_upgrade(client, versions, choices, user)
        if plan.needs_reindex:
            return _rebuild(client, lease, versions, plan, choices.access, user)
        current, earlier = versions.managed()
        wanted = plan.manifest
        write_manifest(
            client, current, replace(earlier, roles=wanted.roles, overrides=wanted.overrides, pictures=wanted.pictures)
        )
        swap.show_only_serving(client, name)
        synced = resync(client, Versions(client, name), user, choices.access)
    counts = (synced.products, synced.corrected, synced.embedded)
    return UpgradeReport(name, current.index, earlier.previous, False, *counts, earlier.encoder, synced.pictures)


def _rebuild(
    client: OpenSearch, lease: Lease, versions: Versions, plan: Plan, access: Access, user: User
) -> UpgradeReport:
    current = versions.serving()
    resumed = _resumable(versions, plan)
    index, kept_as = resumed or versions.next_names()
    if versions.is_concrete:
        swap.ask_to_replace(versions, kept_as, user)
    if not resumed:
        mappings = with_manifest(plan.definition["mappings"], replace(plan.manifest, previous=kept_as))
        swap.create(client, versions, index, {**plan.definition, "mappings": mappings})
    swap.begin_filling(client, index)
    enricher = Enricher.among(client, plan.manifest, versions, access)
    mirror = Mirror(client, current, index, enricher)
    mirror.follow(user)
    user.begin("Profiling")
    profile = managed_profile(client, versions.name, index, enricher.survey)
    if not resumed:
        swap.discard_unfinished(client, versions)
    mirror.catch_up(user)
    swap.swap(client, lease, versions, index, kept_as, user, lambda: mirror.finish(plan.definition["settings"]))
    save_profile(client, profile)
    counts = (mirror.products, mirror.written, mirror.embedded)
    return UpgradeReport(versions.name, index, kept_as, True, *counts, plan.manifest.encoder, enricher.gallery.report)


def _resumable(versions: Versions, plan: Plan) -> tuple[str, str] | None:
    """An unfinished build of this same plan, and the name under which it was to keep the current index."""
    build = versions.unfinished
    if not build or not build.manifest or not (kept_as := build.manifest.previous):
        return None
    if replace(build.manifest, previous=None) != plan.manifest or kept_as != versions.kept_as(build.index):
        return None
    # A field that the site has added since is added by the copy.
    conflicts = [each for each in changes(build, plan.definition) if each.part != "field" or each.before]
    return None if any(each.name not in swap.WHILE_FILLING for each in conflicts) else (build.index, kept_as)
