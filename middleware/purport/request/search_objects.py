"""A `Search` of opensearch-py or elasticsearch-dsl, to a plain body and back. Neither library is imported."""

from typing import Any, TypeVar, cast

from purport.model.json import Json

Request = TypeVar("Request")


def to_body(request: Any) -> Json:
    return request if isinstance(request, dict) else cast(Json, request.to_dict())


def like(request: Request, body: Json) -> Request:
    if isinstance(request, dict):
        return cast(Request, body)
    search: Any = request
    return cast(Request, search.extra(**body))
