"""A small index and the pieces from which sites build their requests."""

from purport.catalogue.schema import flatten
from purport.model.profile import Profile
from purport.model.roles import PriceField, Role, Roles
from purport.model.scope import Edit
from purport.request.find import find_text
from purport.request.splice import splice

TEXT = "oak desk under $200"
WORDED = {"type": "text", "fields": {"raw": {"type": "keyword"}}}
MAPPING = {
    "properties": {
        "id": {"type": "keyword"},
        "title": {**WORDED, "copy_to": "everything"},
        "description": {"type": "text", "copy_to": "everything"},
        "everything": {"type": "text"},
        "category": WORDED,
        "status": WORDED,
        "sku": {"type": "keyword"},
        "shop": {"type": "keyword"},
        "public": {"type": "boolean"},
        "price": {"type": "float"},
        "variants": {
            "type": "nested",
            "properties": {"name": {"type": "text"}, "size": {"type": "keyword"}, "price": {"type": "float"}},
        },
    }
}
ROLES = Roles(
    {Role.TITLE: ("title",), Role.DESCRIPTION: ("description",), Role.CATEGORY: ("category",), Role.CODE: ("sku",)},
    (PriceField("price"),),
)
PROFILE = Profile("shop", flatten(MAPPING), ROLES)
LIMIT = {"range": {"price": {"lt": 200}}}


def match(field, text=TEXT, kind="match", **options):
    return {kind: {field: {"query": text, **options}}}


def multi(text=TEXT, fields=("title^3", "description"), **options):
    return {"multi_match": {"query": text, "fields": list(fields), **options}}


def lucene(text=TEXT, kind="query_string", **options):
    return {kind: {"query": text, **options}}


def group(**slots):
    return {"bool": slots}


def term(field, value):
    return {"term": {field: value}}


def nested(query, **options):
    return {"nested": {"path": "variants", "query": query, **options}}


def found_in(query, profile=PROFILE, text=None, **rest):
    return find_text({"query": query, **rest}, profile, text)


def marking(words, **rest):
    """An edit whose clauses show where they were put, and with what wording."""
    return Edit(
        scoring=lambda reword: {"SCORING": reword(words)},
        matching=lambda reword: {"MATCHING": reword(words)},
        words=words,
        **rest,
    )


def spliced(body, edit, profile=PROFILE):
    return splice(body, find_text(body, profile), edit)
