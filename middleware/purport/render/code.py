"""Clauses for codes."""

from purport.model.code import Code
from purport.model.json import Json
from purport.render.target import Target


def code_clause(code: Code, target: Target) -> Json | None:
    return None
