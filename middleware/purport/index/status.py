"""The versions behind a name, and how many of its products have current facts."""

from dataclasses import dataclass, field

from opensearchpy import OpenSearch, helpers

from purport.index.enrich import fact_sources, source_hash
from purport.index.lease import claims
from purport.index.manifest import Manifest
from purport.index.user import User
from purport.index.versions import Version, Versions, read_versions
from purport.model.profile import FACTS
from purport.model.vector import vector_field


@dataclass(frozen=True, slots=True)
class VersionStatus:
    index: str
    state: str  # serving, previous, unfinished or old
    products: int
    managed: bool
    encoder: str | None
    write_blocked: bool


@dataclass(slots=True)
class Coverage:
    current: int = 0
    stale: int = 0  # changed round the proxy since their facts were read
    missing: int = 0
    vectors: int = 0


@dataclass(frozen=True, slots=True)
class Status:
    name: str
    running: str | None  # the command that holds the index now
    coverage: Coverage | None
    versions: list[VersionStatus] = field(default_factory=list)


def index_status(client: OpenSearch, name: str, user: User | None = None) -> Status:
    versions = Versions(client, name)
    current = versions.serving()
    states = {each.index: (each, "unfinished" if each == versions.unfinished else "old") for each in versions.own}
    states |= (
        {each.index: (each, "previous") for each in read_versions(client, versions.previous)}
        if versions.previous
        else {}
    )
    states[current.index] = (current, "serving")
    rows = [_version_status(client, *each) for each in states.values()]
    claim = claims(client).get(name)
    coverage = _coverage(client, current.index, current.manifest, user or User()) if current.manifest else None
    return Status(name, claim.command if claim else None, coverage, rows)


def _version_status(client: OpenSearch, version: Version, state: str) -> VersionStatus:
    products, manifest = client.count(index=version.index)["count"], version.manifest
    return VersionStatus(
        version.index, state, products, bool(manifest), manifest.encoder if manifest else None, version.is_blocked
    )


def _coverage(client: OpenSearch, index: str, manifest: Manifest, user: User) -> Coverage:
    coverage = Coverage()
    total = client.count(index=index)["count"]
    body = {"_source": [f"{FACTS}.hash", *fact_sources(manifest.roles)]}
    for done, hit in enumerate(helpers.scan(client, body, index=index)):
        match hit["_source"].get(FACTS):
            case {"hash": stored} if stored == source_hash(hit["_source"], manifest.roles):
                coverage.current += 1
            case {"hash": _}:
                coverage.stale += 1
            case _:
                coverage.missing += 1
        user.progress("Checking", done, total)
    if manifest.encoder:
        has_vector = {"query": {"exists": {"field": vector_field(manifest.encoder)}}}
        coverage.vectors = client.count(index=index, body=has_vector)["count"]
    return coverage
