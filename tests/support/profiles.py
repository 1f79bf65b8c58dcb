"""Profiles of a few titles, built with no cluster."""

from purport.index.surveyor import survey_here
from purport.model.profile import Profile
from purport.model.roles import Role, Roles

ROLES = {
    "title": Role.TITLE,
    "brand": Role.BRAND,
    "author": Role.AUTHOR,
    "category": Role.CATEGORY,
    "color": Role.COLOUR,
}


def profile_of(products):
    sources = [{"title": product} if isinstance(product, str) else product for product in products]
    roles = Roles({role: (name,) for name, role in ROLES.items()})
    return survey_here(Profile(roles=roles), ((str(at), source, None, None) for at, source in enumerate(sources)))
