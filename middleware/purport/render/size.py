"""Clauses for sizes."""

from purport.model.json import Json
from purport.model.size import Size
from purport.render.target import Target


def size_clause(size: Size, target: Target) -> Json | None:
    return None


def size_filter(size: Size, target: Target) -> Json | None:
    return None
