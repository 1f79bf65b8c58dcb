import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from purport.model.example import Example
from purport.model.options import Options
from support.playground import TEXT, in_the_north

DOCS = Path(__file__).parents[2] / "docs"
INDEX = "/_purport/api/indexes/{index}"


@pytest.fixture(scope="module")
def spec(proxy):
    return yaml.safe_load(proxy("GET", "/_purport/openapi.yaml").body)


def test_it_is_valid_and_names_exactly_the_routes(spec, proxy):
    validate(spec)
    routes = {
        (re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), method.lower())
        for rule in proxy.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert {(path, key) for path, item in spec["paths"].items() for key in item if key != "parameters"} == routes


@pytest.mark.parametrize("struct", [Options, Example])
def test_every_option_is_described(spec, struct):
    assert spec["components"]["schemas"][struct.__name__]["properties"].keys() == set(struct.__struct_encode_fields__)
    assert [name for name in Options.__struct_fields__ if f"`{name}`" not in (DOCS / "api.md").read_text()] == []


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("get", "/_purport/api/indexes", None),
        *(("get", f"{INDEX}/{name}", None) for name in ("examples", "fields", "report", "rules")),
        ("post", f"{INDEX}/compare", {"text": "oak dsek under $200", "options": {"entities": True}}),
        ("post", f"{INDEX}/why", {"request": in_the_north(), "id": "cheap"}),
        ("post", f"{INDEX}/map", {"text": TEXT}),
        ("post", f"{INDEX}/parse", {"pasted": "GET /_search?q=desk"}),
        ("post", f"{INDEX}/rules/preview", {"text": "pin: desk => absent"}),
        ("post", "/_purport/similar/{index}", {"like": {"ids": ["cheap"]}}),
        ("post", "/_purport/map/{index}", {"text": TEXT}),
    ],
)
def test_requests_and_replies_are_as_described(spec, proxy, shop, method, path, body):
    reply, operation = proxy(method.upper(), path.format(index=shop), body), spec["paths"][path][method]
    assert reply.status == 200, reply.body
    for value, described in ((reply.json, operation["responses"]["200"]), (body, operation.get("requestBody"))):
        if described:
            schema = described["content"]["application/json"]["schema"]
            Draft202012Validator({**schema, "components": spec["components"]}).validate(value)


def test_the_manuals_example(proxy, shop):
    request, shown = re.findall(r"```json\n(.+?)```", (DOCS / "api.md").read_text(), re.DOTALL)
    assert proxy("POST", f"/{shop}/_search", request).json["ext"]["purport"] == json.loads(shown)
