"""Readings of a sentence against a small index, with no cluster."""

from datetime import datetime
from zoneinfo import ZoneInfo

from purport.catalogue.roles import detect_roles
from purport.catalogue.schema import flatten
from purport.index.fields import FieldTypes
from purport.index.surveyor import survey_here
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.resources import load_lexicon

WEDNESDAY = datetime(2026, 3, 18, 10, tzinfo=ZoneInfo("Europe/Berlin"))


def profile_of(items):
    roles, types = detect_roles(None, items, Overrides(), load_lexicon()), FieldTypes()
    for item in items:
        types.add(item)
    outline = Profile(schema=flatten({"properties": types.properties(roles)}), roles=roles)
    return survey_here(outline, ((str(at), item, None, None) for at, item in enumerate(items)))
