"""Readings of a query against a small catalogue, with no cluster."""

from purport.catalogue.product import read_product
from purport.catalogue.survey import Survey
from purport.model.profile import Profile
from purport.model.roles import Role, Roles
from purport.resources import load_lexicon
from purport.understand.reader import Reader
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize

ROLES = Roles(
    {Role.TITLE: ("title",), Role.CODE: ("sku", "ean"), Role.BRAND: ("brand",), Role.DESCRIPTION: ("description",)}
)
READER = Reader(load_lexicon())


def surveyed(products):
    survey = Survey(load_lexicon())
    for number, source in enumerate(products):
        product = read_product(str(number), source, ROLES)
        survey.count(product, survey.read(product))
    return survey.complete(Profile(roles=ROLES))


def meanings(query, kind, profile=None):
    """The words and meaning of each reading of one kind."""
    text = tokenize(query)
    readings = READER.read(text, Context(profile or Profile()))
    return [(text.typed(one.first, one.last), one.meaning) for one in readings if one.meaning.kind == kind]
