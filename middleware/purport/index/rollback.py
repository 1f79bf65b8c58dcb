"""Back to the version before, with every write made since."""

from dataclasses import dataclass, replace

from opensearchpy import OpenSearch

from purport.index import swap
from purport.index.enrich import Enricher
from purport.index.gallery import Access
from purport.index.lease import Lease
from purport.index.manifest import Manifest
from purport.index.meanwhile import dropped_by
from purport.index.mirror import Mirror
from purport.index.publish import publish_ahead
from purport.index.user import User
from purport.index.versions import Version, Versions, read_versions, write_manifest
from purport.model.errors import PurportError
from purport.model.roles import Overrides


@dataclass(frozen=True, slots=True)
class RollbackReport:
    name: str
    index: str
    left: str  # the index that served until now
    products: int
    written: int


def roll_back(client: OpenSearch, name: str, user: User | None = None) -> RollbackReport:
    user = user or User()
    _previous(client, Versions(client, name))
    with Lease(client, name, "rollback") as lease:
        versions = Versions(client, name)
        previous = _previous(client, versions)
        current, manifest = versions.managed()
        earlier = previous.manifest
        enricher = Enricher.among(client, earlier, versions, Access()) if earlier else None
        spared = _spared(client, current.index, manifest)
        swap.begin_filling(client, previous.index)
        mirror = Mirror(client, current, previous.index, enricher, manifest.loaded_up_to, spared)
        mirror.follow(user)
        if earlier:
            # One step only, so that running an interrupted rollback again cannot go further back.
            write_manifest(client, previous, replace(earlier, previous=None))
        user.begin("Profiling")
        publish_ahead(client, name, previous.index, manifest.overrides if manifest.site_mapping else Overrides())
        mirror.catch_up(user)
        swap.swap(client, lease, versions, previous.index, current.index, user, lambda: mirror.finish(current.settings))
    return RollbackReport(name, previous.index, current.index, mirror.products, mirror.written)


def _previous(client: OpenSearch, versions: Versions) -> Version:
    versions.serving()
    found = read_versions(client, versions.previous) if versions.previous else []
    if not found:
        raise PurportError(f"{versions.name!r} has no earlier version to return to.")
    return found[0]


def _spared(client: OpenSearch, index: str, manifest: Manifest) -> frozenset[str]:
    dropped = frozenset[str]() if manifest.loaded_up_to is None else dropped_by(client, index)
    if dropped is None:
        raise PurportError(f"The record of what the load of {index} left out is gone. Load the earlier file instead.")
    return dropped
