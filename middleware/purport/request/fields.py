"""Which fields a clause searches, and whether they hold a product's own words or a site's labels."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from purport.model.json import Json
from purport.model.profile import FACTS, Profile
from purport.model.roles import Role
from purport.model.schema import KEYWORD_TYPES, TEXT_TYPES, Field
from purport.request.dsl import boost_of, without

_LABEL_ROLES = (Role.CATEGORY, Role.BRAND, Role.COLOUR, Role.STOCK, Role.VARIANT_GROUP)
# A site that fills its catch-all itself leaves no `copy_to` to show it, only a name such as `search_text`.
_CATCH_ALL = re.compile(r"(?:_?(?:all|body|catch|content|full|keywords|search|searchable(?=.)|terms|text))+", re.I)
_MOST_AIMS = 1024
_MOST_PROFILES = 64


@dataclass(frozen=True, slots=True, eq=False)
class Aim:
    """The fields of one clause."""

    boosts: dict[str, float]  # the text and keyword fields among them
    sources: frozenset[str]  # the values whose words it can match, also through a catch-all; empty for keywords
    is_prose: bool  # it searches a title, a description, a catch-all, or several fields at once
    is_label: bool  # it searches only what sites filter by, such as a category
    is_code: bool
    matches_parts: bool
    own_fields: list[str] | None  # what to name instead, where a wildcard would reach purport's facts

    def clear_of_facts(self, kind: str, options: Json) -> Json:
        if not self.own_fields:
            return options
        # A search of all fields skips those that cannot take the query, as a keyword cannot take a phrase prefix.
        lenient = {} if kind == "combined_fields" else {"lenient": True}
        return {**lenient, **without(options, "default_field"), "fields": self.own_fields}


class Fields:
    def __init__(self, profile: Profile) -> None:
        self.schema, self.roles, self._managed = profile.schema, profile.roles, profile.managed
        self._labels = {source for role in _LABEL_ROLES for source in self.roles.of(role)}
        self._copied: dict[str, set[str]] = {}
        for field in self.schema.values():
            for target in field.copy_to:
                self._copied.setdefault(target, set()).add(field.source)
        self._prose = {*self.roles.of(Role.TITLE), *self.roles.of(Role.DESCRIPTION), *self._copied}
        self._aims: dict[tuple[tuple[str, ...], str | None], Aim] = {}

    def aim(self, names: tuple[str, ...], nested_path: str | None) -> Aim:
        aim = self._aims.get((names, nested_path))
        if aim is None:
            if len(self._aims) >= _MOST_AIMS:
                self._aims.clear()
            aim = self._aims[names, nested_path] = self._resolve(names, nested_path)
        return aim

    def _resolve(self, names: tuple[str, ...], nested_path: str | None) -> Aim:
        boosts: dict[str, float] = {}
        own: list[str] = []
        reaches_facts = False
        for written in names:
            pattern, caret, boost = written.partition("^")
            matched = self._matching(pattern, nested_path)
            theirs = [field for field in matched if not self._is_purports(field)]
            reaches_facts |= self._managed and "*" in pattern and len(theirs) < len(matched)
            own += (
                [field.name + caret + boost for field in theirs if _holds_text(field)] if "*" in pattern else [written]
            )
            for field in filter(_holds_text, theirs):
                boosts[field.name] = boosts.get(field.name, 1.0) * boost_of(boost)
        worded = [self.schema[name] for name in boosts if self.schema[name].splits_words]
        sources = {field.source for field in worded}
        free = sources - self._labels
        return Aim(
            boosts,
            frozenset(sources.union(*(self._copied.get(source, ()) for source in sources))),
            is_prose=bool(free) and (len(sources) > 1 or any(map(self._is_prose, free))),
            is_label=not free,
            is_code=not sources.isdisjoint(self.roles.of(Role.CODE)),
            matches_parts=bool(worded) and all(field.matches_parts for field in worded),
            own_fields=(own or ["_id"]) if reaches_facts else None,
        )

    def _matching(self, pattern: str, nested_path: str | None) -> list[Field]:
        if "*" not in pattern:
            return [self.schema[pattern]] if pattern in self.schema else []
        return [
            field
            for field in self.schema.values()
            if field.nested_path == nested_path and fnmatchcase(field.name, pattern)
        ]

    def _is_purports(self, field: Field) -> bool:
        return self._managed and (field.name.startswith(FACTS + ".") or field.name == f"{field.source}.{FACTS}")

    def _is_prose(self, source: str) -> bool:
        return source in self._prose or _CATCH_ALL.fullmatch(source.rpartition(".")[2]) is not None


def _holds_text(field: Field) -> bool:
    return field.searchable and (field.type in TEXT_TYPES or field.type in KEYWORD_TYPES)


_by_schema: dict[tuple[int, int, bool], Fields] = {}


def fields_of(profile: Profile) -> Fields:
    """Kept between requests. An entry holds its schema and roles, so no other object can take their ids."""
    key = (id(profile.schema), id(profile.roles), profile.managed)
    fields = _by_schema.get(key)
    if fields is None:
        if len(_by_schema) >= _MOST_PROFILES:
            _by_schema.clear()
        fields = _by_schema[key] = Fields(profile)
    return fields
