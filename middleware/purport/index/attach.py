"""Profiling an index that is already there. Nothing in it is changed."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from opensearchpy import OpenSearch

from purport.catalogue.product import LABEL_ROLES, TEXT_ROLES
from purport.catalogue.roles import detect_roles
from purport.engine.capabilities import detect
from purport.index.choices import Choices
from purport.index.documents import Document, sample, scan
from purport.index.manifest import Manifest, read_manifest
from purport.index.profiles import (
    Attachment,
    load_attachment,
    read_default_fields,
    read_fingerprint,
    read_mappings,
    read_schema,
    save_profile,
)
from purport.index.surveyor import survey_here
from purport.model.errors import PurportError
from purport.model.profile import Profile
from purport.model.roles import Overrides, Roles
from purport.model.schema import Schema
from purport.resources import load_lexicon

Progress = Callable[[int, int], None]  # documents read, and in all
Surveyor = Callable[[Profile, Iterable[Document]], Profile]


def attach(
    client: OpenSearch, name: str, overrides: Overrides | None = None, progress: Progress | None = None
) -> Profile:
    """What was said at an earlier attach still holds. Raises `Doubt` where only the user can settle a price."""
    earlier = load_attachment(client, name)
    attachment = Attachment(earlier.overrides.updated(overrides or Overrides()), _own_aliases(client, name))
    outline = outline_of(client, name, lambda schema: detect_in(client, name, schema, attachment.overrides))
    if outline.managed and overrides and overrides != Overrides():
        raise PurportError(f"{name!r} is managed. Give those options to `purport index upgrade {name}`.")
    profile, attachment = build(client, name, outline, attachment, survey_here, progress)
    save_profile(client, profile, attachment)
    return profile


def outline_of(client: OpenSearch, source: str, roles_for: Callable[[Schema], Roles]) -> Profile:
    """A profile that lacks only what the documents say. An index is managed while all behind its name are."""
    manifests = [read_manifest(mapping) for mapping in read_mappings(client, source).values()]
    schema = read_schema(client, source)
    manifest = manifests[-1] if all(manifests) else None
    return Profile(
        name=source,
        schema=schema,
        roles=manifest.roles if manifest else roles_for(schema),
        dialect=detect(client),
        managed=manifest is not None,
        default_fields=read_default_fields(client, source),
        encoder=manifest.encoder if manifest else None,
        looks=manifest.looks if manifest else None,
    )


def build(
    client: OpenSearch,
    source: str,
    outline: Profile,
    attachment: Attachment,
    surveyor: Surveyor,
    progress: Progress | None = None,
) -> tuple[Profile, Attachment]:
    # Taken first, so that a write made during the scan sets off another refresh.
    started, fingerprint = time.time(), read_fingerprint(client, source)

    def documents() -> Iterator[Document]:
        texts = {path for role in (*TEXT_ROLES, *LABEL_ROLES) for path in outline.roles.of(role)}
        for done, document in enumerate(scan(client, source, outline.schema, texts), 1):
            if progress and done % 100 == 0:
                progress(done, fingerprint.products)
            yield document

    profile = surveyor(outline, documents())
    return profile, replace(attachment, fingerprint=fingerprint, built_at=started, build_seconds=time.time() - started)


def roles_of(client: OpenSearch, name: str, earlier: Manifest | None, choices: Choices) -> tuple[Roles, Overrides]:
    """The roles for an upgrade, with all that the user has said of the index so far."""
    said = earlier.overrides if earlier else load_attachment(client, name).overrides
    overrides = said.updated(choices.overrides or Overrides())
    if earlier and overrides == said:
        return earlier.roles, overrides
    roles = detect_in(client, name, read_schema(client, name), overrides)
    return replace(roles, currency=roles.currency or (earlier.roles.currency if earlier else None)), overrides


def detect_in(client: OpenSearch, name: str, schema: Schema, overrides: Overrides) -> Roles:
    return detect_roles(schema, sample(client, name, schema), overrides, load_lexicon())


def _own_aliases(client: OpenSearch, name: str) -> tuple[str, ...]:
    """The unfiltered aliases that lead to this concrete index and to no other."""
    own = client.indices.get_alias(index=name, ignore=(403, 404)).get(name, {}).get("aliases", {})
    return tuple(
        alias for alias, spec in own.items() if "filter" not in spec and len(read_mappings(client, alias)) == 1
    )
