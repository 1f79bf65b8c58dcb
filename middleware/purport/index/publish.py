"""The profile that proxies read for a version of an index."""

import time
from dataclasses import replace

from opensearchpy import OpenSearch

from purport.catalogue.survey import Survey
from purport.index.attach import build, detect_in, outline_of
from purport.index.profiles import load_attachment, load_profile, read_fingerprint, save_profile
from purport.index.surveyor import survey_here
from purport.model.profile import Profile
from purport.model.roles import Doubt, Overrides, Roles
from purport.model.schema import Schema

PROXY_LAG = 1.0  # twice the time between two looks by a proxy


def managed_profile(client: OpenSearch, name: str, index: str, survey: Survey) -> Profile:
    return survey.complete(replace(outline_of(client, index, lambda schema: Roles()), name=name))


def publish_ahead(client: OpenSearch, name: str, index: str, overrides: Overrides) -> None:
    """Before a rollback, so that no proxy asks the earlier version for fields that it lacks."""
    earlier = load_attachment(client, name)
    attachment = replace(earlier, overrides=earlier.overrides.updated(overrides))

    def roles_for(schema: Schema) -> Roles:
        try:
            return detect_in(client, index, schema, attachment.overrides)
        except Doubt:  # nobody can be asked in the middle of a rollback
            return (load_profile(client, name) or Profile()).roles

    outline = replace(outline_of(client, index, roles_for), name=name)
    profile, attachment = build(client, index, outline, attachment, survey_here)
    # As if it were of the index that serves now, or a proxy would refresh it back before the swap.
    save_profile(client, profile, replace(attachment, fingerprint=read_fingerprint(client, name)))
    if not profile.managed:
        time.sleep(PROXY_LAG)
