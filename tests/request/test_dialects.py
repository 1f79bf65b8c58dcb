"""What is rendered for Elasticsearch, against the classes that Elastic generates from its request specification."""

import inspect
import json
import re
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from purport.catalogue.product import read_product
from purport.catalogue.schema import flatten
from purport.catalogue.survey import Survey
from purport.model.profile import Dialect
from purport.model.roles import PriceField, Role
from purport.request.dsl import listed
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from support.site_requests import MAPPING, PROFILE, ROLES, group, lucene, multi, nested, term

PRODUCTS = [
    {"title": "Navy oak desk 24 x 8 in", "sku": "FX-3003", "description": "No drawers. 1/2 in. top.", "brand": "Acme"},
    {"title": "Dark chocolate 100 g", "sku": "CH-77", "description": "Nut free.", "brand": "Birch"},
    {"title": "Red sofa", "sku": "SO-1200", "description": "With almonds.", "brand": "Acme"},
]
TEXTS = [
    "acme navy oak desk 24 x 8 under $200",
    "cheapest chocolate without nuts",
    "couch at least 8 ft wide 4 stars and up",
    "newest fx 3003",
    "chocolte released in 2023",
    "credenza",
]
SITES = [
    lambda text: {"query": multi(text), "highlight": {"fields": {"title": {}}}},
    lambda text: {"query": group(must=multi(text, operator="and"), filter=nested(term("variants.size", "M")))},
    lambda text: {"query": lucene(f"shop:north AND ({text})"), "min_score": 0.1},
]
NOT_IN_7_10 = ("knn", "combined_fields", "sparse_vector", "semantic", "pinned", "rule")


class Specification:
    def __init__(self, package):
        self.client = import_module(package).Elasticsearch
        self.query, self.types = import_module(f"{package}.dsl.query"), import_module(f"{package}.dsl.types")
        self.kinds = set()

    def check_request(self, body):
        assert set(body) <= set(inspect.signature(self.client.search).parameters)
        self.check_query(body["query"])
        self._check(body.get("highlight", {}).get("highlight_query", []), "Query")
        for key in body.get("sort", []):
            for name, options in key.items() if isinstance(key, dict) else ():
                self._check(options, "types.ScriptSort" if name == "_script" else "types.FieldSort")

    def check_query(self, query):
        ((kind, body),) = query.items()
        self.kinds.add(kind)
        parameters = inspect.signature(self.query.Query.get_dsl_class(kind).__init__).parameters
        if "_value" not in parameters:
            return self._check_options(body, parameters)
        (value,) = (value for name, value in body.items() if kind != "terms" or name not in ("boost", "_name"))
        return self._check(value, "types.NumberRangeQuery" if kind == "range" else parameters["_value"].annotation)

    def _check_options(self, options, parameters):
        for name, value in options.items():
            assert name in parameters or (name == "format" and "gte" in parameters), name
            if name in parameters:
                self._check(value, parameters[name].annotation)

    def _check(self, values, annotation):
        written = str(annotation)
        names = set(re.findall(r"\b[A-Z]\w+", written)) - {"Query", "InstrumentedField", "DefaultType"}
        classes = (getattr(self.types, name, None) for name in sorted(names))
        named = next((each for each in classes if getattr(each, "__module__", "") == self.types.__name__), None)
        literals = re.findall(r"Literal\[(.*?)\]", written)
        for value in listed(values):
            if isinstance(value, dict) and named:
                self._check_options(value, inspect.signature(named.__init__).parameters)
            elif isinstance(value, dict) and re.search(r"\bQuery\b", written):
                self.check_query(value)
            elif isinstance(value, str) and literals and not re.search(r"\bstr\b", written):
                assert repr(value) in "".join(literals), value


def profile_for(version, managed):
    numbers = {"rating": {"type": "float"}, "added": {"type": "date"}, "stock": {"type": "boolean"}}
    schema = flatten({"properties": MAPPING["properties"] | numbers | {"brand": {"type": "text"}}})
    fields = {Role.BRAND: ("brand",), Role.RATING: ("rating",), Role.DATE: ("added",), Role.STOCK: ("stock",)}
    price = PriceField("variants.price", nested_path="variants", otherwise="price")
    roles = replace(ROLES, fields=ROLES.fields | fields, prices=(price,) if managed else ROLES.prices)
    survey = Survey(load_lexicon())
    for number, source in enumerate(PRODUCTS * 3):
        product = read_product(str(number), source, roles)
        survey.count(product, survey.read(product))
    dialect = Dialect("elasticsearch", version, has_knn=version >= (8, 12))
    profile = replace(PROFILE, schema=schema, roles=roles, dialect=dialect, managed=managed)
    return survey.complete(replace(profile, encoder="model" if managed else None))


@pytest.mark.parametrize("managed", [False, True])
@pytest.mark.parametrize("version", [(7, 10), (8, 12), (8, 19), (9, 0)])
def test_every_clause_and_option_is_in_elastics_specification(version, managed):
    specification = Specification("elasticsearch" if version >= (9, 0) else "elasticsearch8")
    rewriter = Rewriter(profile_for(version, managed), encode=lambda text: np.array([0.6, 0.8]))
    bodies = []
    for text in TEXTS:
        for site in SITES:
            for probe in (None, lambda body: {"hits": {"hits": [], "total": {"value": 0}}}):
                outcome = rewriter.decide(site(text), probe)
                assert outcome.cause is None
                bodies += filter(None, (outcome.body, outcome.fallback))
    for body in bodies:
        specification.check_request(body)
    assert {"range", "nested", "match", "dis_max"} <= specification.kinds
    assert ("knn" in specification.kinds) == (managed and version >= (8, 12))
    assert version >= (8, 0) or specification.kinds.isdisjoint(NOT_IN_7_10)
    assert version >= (8, 15) or '"k":' not in json.dumps(bodies)


@pytest.mark.parametrize(
    "query",
    [
        {"knn": {"vector_field": {"vector": [1.0], "k": 5}}},
        group(must={"match": {"title": {"query": "desk", "fuzzyness": 1}}}),
        nested(multi(), score_mode="best"),
        {"intervals": {"title": {"match": {"query": "desk", "filter": {"not_near": {}}}}}},
    ],
)
def test_the_check_refuses_what_elasticsearch_would(query):
    with pytest.raises(AssertionError):
        Specification("elasticsearch").check_query(query)
