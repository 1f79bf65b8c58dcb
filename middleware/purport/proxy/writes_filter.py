"""The cluster's `filter_path`, for a reply that purport has to read whole before the caller gets a part of it."""

from fnmatch import fnmatchcase
from typing import Any

from purport.model.json import Json

Paths = set[tuple[str, ...]]


def filtered(answer: Json, filter_path: str) -> Json:
    given = [path.strip() for path in filter_path.split(",")]
    excludes = {tuple(path[1:].split(".")) for path in given if path.startswith("-")}
    includes = {tuple(path.split(".")) for path in given if path and not path.startswith("-")}
    for paths, including in ((excludes, False), (includes, True)):
        if paths:
            answer = next(iter(_kept(answer, paths, including)), {})
    return answer


def _kept(node: Any, paths: Paths, including: bool) -> list[Any]:
    """What is left of a value, as a list of one or none. `paths` are what remains to be matched."""
    if () in paths:
        return [node] * including
    if not paths or not isinstance(node, dict | list):
        return [node] * (not including)
    left: Json | list[Any]
    if isinstance(node, list):
        left = [each for item in node for each in _kept(item, paths, including)]
    else:
        left = {key: each for key, value in node.items() for each in _kept(value, _past(key, paths), including)}
    return [left] if left else []


def _past(key: str, paths: Paths) -> Paths:
    rests: Paths = set()
    for path in paths:
        if path[0] == "**" and path[1:]:
            rests.add(path)
            path = path[1:]
        if fnmatchcase(key, path[0]):
            rests.add(path[1:])
    return rests
