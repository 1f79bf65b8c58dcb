"""The type of each field of a file, from all of its rows."""

import re
from datetime import datetime
from typing import Any

from purport.index.definition import shipped
from purport.ingest.rows import MAX_COLUMNS
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.roles import Role, Roles

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?", re.ASCII)
_CONTAINERS = {"object", "nested"}
# Sites search these with words, and a number field would refuse such a query.
_WORDY_ROLES = (Role.TITLE, Role.DESCRIPTION, Role.CODE, Role.BRAND, Role.AUTHOR)


def _is_date(text: str) -> bool:
    try:
        return bool(_ISO_DATE.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _scalar_kind(value: object) -> str:
    if isinstance(value, str):
        return "date" if _is_date(value) else "text"
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int):
        return "long" if -(2**63) <= value < 2**63 else "text"
    return "double"


class FieldTypes:
    def __init__(self) -> None:
        self._kinds: dict[str, set[str]] = {}

    def add(self, source: Json, prefix: str = "") -> None:
        for key, value in source.items():
            # The cluster reads a dot in a name as an object around the field.
            for dot in re.finditer(r"\.", key) if "." in key else ():
                self._note(prefix + key[: dot.start()], "object")
            self._add_value(prefix + key, value, "object")

    def _add_value(self, path: str, value: Any, container: str) -> None:
        if isinstance(value, list):
            for item in value:
                self._add_value(path, item, "nested")
        elif isinstance(value, dict):
            self._note(path, container)
            self.add(value, f"{path}.")
        elif value == "":
            self._note(path, "blank")
        elif value is not None:
            self._note(path, _scalar_kind(value))

    def _note(self, path: str, kind: str) -> None:
        self._kinds.setdefault(path, set()).add(kind)
        if len(self._kinds) > MAX_COLUMNS:
            raise PurportError(
                f"The file has over {MAX_COLUMNS:,} different fields, the last being {path!r}. "
                "Turn objects whose keys vary into lists of names and values."
            )

    def kind(self, path: str) -> str:
        """The narrowest type that holds every value. `stored` is for a field that is now an object, now a value."""
        kinds = self._kinds[path]
        if kinds & _CONTAINERS:
            return "stored" if kinds - _CONTAINERS else "nested" if "nested" in kinds else "object"
        if path == "id":
            return "id"
        # A number or boolean field reads "" as no value; a date field refuses it.
        filled = kinds - {"blank"}
        if filled in ({"long"}, {"boolean"}) or kinds == {"date"}:
            return next(iter(filled))
        return "double" if filled and filled <= {"long", "double"} else "text"

    def paths(self, kind: str) -> list[str]:
        return [path for path in self._kinds if self.kind(path) == kind]

    def properties(self, roles: Roles) -> Json:
        types = shipped("mappings", "loaded.json")["types"]
        wordy = {path for role in _WORDY_ROLES for path in roles.of(role)}
        # Whole numbers today, but a later write of 19.99 must not be indexed as 19.
        fractional = {path for price in roles.prices for path in (price.name, price.otherwise)} | {
            *roles.of(Role.RATING)
        }
        fields: dict[str, Json] = {"": {}}
        for path in self._kinds:
            parent, _, name = path.rpartition(".")
            if not name.strip() or parent not in fields or "enabled" in fields[parent]:
                continue
            kind = self.kind(path)
            if path in wordy and kind in ("long", "double", "date"):
                kind = "text"
            elif path in fractional and kind == "long":
                kind = "double"
            fields[path] = fields[parent].setdefault("properties", {})[name] = dict(types[kind])
            if kind in _CONTAINERS:
                fields[path]["properties"] = {}
        properties: Json = fields[""].get("properties", {})
        return properties
