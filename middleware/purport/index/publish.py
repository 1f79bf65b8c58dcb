"""The profile that proxies read for a version of an index."""

import time
from dataclasses import replace

from opensearchpy import OpenSearch

from purport.catalogue.roles import detect_roles
from purport.catalogue.survey import Survey
from purport.engine.capabilities import detect
from purport.index.definition import DEFAULT_FIELD
from purport.index.profiles import load_profile, read_schema, save_profile
from purport.index.versions import Version
from purport.model.profile import FACTS, Dialect, Profile
from purport.model.roles import Overrides, Roles
from purport.resources import load_lexicon

_PROXY_LAG = 2.0
_SAMPLE = 1000


def managed_profile(client: OpenSearch, name: str, version: Version, dialect: Dialect, survey: Survey) -> Profile:
    assert version.manifest
    profile = Profile(name, read_schema(client, version.index), version.manifest.roles, dialect, managed=True)
    return survey.complete(replace(profile, encoder=version.manifest.encoder, default_fields=_default_fields(version)))


def publish_ahead(client: OpenSearch, name: str, version: Version, roles: Roles) -> None:
    """Before a rollback, tell the proxies to ask only for fields that the earlier version has."""
    profile = replace(
        load_profile(client, name) or Profile(name, dialect=detect(client)),
        schema=read_schema(client, version.index),
        roles=roles,
        managed=version.manifest is not None,
        encoder=version.manifest.encoder if version.manifest else None,
        default_fields=_default_fields(version),
    )
    save_profile(client, profile)
    if not profile.managed:
        time.sleep(_PROXY_LAG)


def detected_roles(client: OpenSearch, index: str, overrides: Overrides) -> Roles:
    shuffled = {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}}
    hits = client.search(index=index, body={"query": shuffled, "size": _SAMPLE}, _source_excludes=FACTS)["hits"]["hits"]
    schema = {name: field for name, field in read_schema(client, index).items() if FACTS not in name.split(".")}
    return detect_roles(schema, [hit["_source"] for hit in hits], overrides, load_lexicon())


def _default_fields(version: Version) -> tuple[str, ...]:
    fields = version.settings.get(DEFAULT_FIELD, "*")
    return tuple(fields.split(",") if isinstance(fields, str) else fields)
