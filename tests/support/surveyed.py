"""Readings of a query against a small catalogue, with no cluster."""

from purport.index.surveyor import survey_here
from purport.model.profile import Profile
from purport.model.roles import Role, Roles
from purport.resources import load_lexicon
from purport.understand.reader import Reader
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize

ROLES = Roles(
    {
        Role.TITLE: ("title",),
        Role.CODE: ("sku", "ean"),
        Role.BRAND: ("brand",),
        Role.AUTHOR: ("author",),
        Role.CATEGORY: ("category",),
        Role.COLOUR: ("color",),
        Role.DESCRIPTION: ("description",),
    }
)
READER = Reader(load_lexicon())


def surveyed(products):
    """The profile of some products, each a source or just a title."""
    sources = [{"title": product} if isinstance(product, str) else product for product in products]
    return survey_here(Profile(roles=ROLES), ((str(at), source, None, None) for at, source in enumerate(sources)))


def meanings(query, kind, profile=None):
    """The words and meaning of each reading of one kind."""
    text = tokenize(query)
    readings = READER.read(text, Context(profile or Profile()))
    return [(text.typed(one.first, one.last), one.meaning) for one in readings if one.meaning.kind == kind]
