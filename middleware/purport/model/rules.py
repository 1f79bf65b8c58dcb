"""A merchandiser's rules. The `str` of each value is its spelling in a rules file."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import msgspec

from purport.model.json import Json

CAPTURE = "$1"  # stands for what a trigger's `*` matched
MAX_PINS = 100  # for one query
_SPECIAL = re.compile(r'[\\,^"“*#\[\]]|=(?=>)')


class Kind(StrEnum):
    SYNONYM = "synonym"
    REPLACE = "replace"
    BOOST = "boost"
    BURY = "bury"
    PIN = "pin"
    FILTER = "filter"
    REDIRECT = "redirect"
    LITERAL = "literal"
    EXPAND = "expand"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _quoted(text: str) -> str:
    if re.fullmatch(r"\w[\w.-]*", text) and text not in ("AND", "OR", "NOT"):
        return text
    return '"' + re.sub(r'["“\\]', r"\\\g<0>", text) + '"'


def _weighted(text: str, weight: float) -> str:
    return text if weight == 1 else f"{text}^{str(weight).removesuffix('.0')}"


@dataclass(frozen=True, slots=True)
class Trigger:
    """Words in a query that set a rule off."""

    phrase: str
    at_start: bool = False
    at_end: bool = False
    exact: bool = False  # other forms of the words, such as plurals, do not count
    is_prefix: bool = False  # the last word goes on for one character or more

    def __str__(self) -> str:
        quote = '"' * self.exact
        return f"{'[' * self.at_start}{quote}{_escaped(self.phrase)}{'*' * self.is_prefix}{quote}{']' * self.at_end}"


class Alternative(NamedTuple):
    phrase: str
    weight: float = 1.0

    def __str__(self) -> str:
        return _weighted(_escaped(self.phrase), self.weight)


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of a product: it has one of `values`, or lies within `bounds`, or matches `query`."""

    field: str | None = None  # None: the fields that the site searches
    values: tuple[str, ...] = ()
    bounds: tuple[tuple[str, str], ...] = ()  # such as ("gte", "100"); with no values either, the field is present
    query: Json | None = None  # in the cluster's own DSL
    negated: bool = False

    def __str__(self) -> str:
        if self.query is not None:
            return msgspec.json.encode(self.query).decode()
        return "-" * self.negated + (f"{_quoted(self.field)}:" if self.field else "") + self._test()

    def _test(self) -> str:
        if self.values:
            either = " OR ".join(map(_quoted, self.values))
            return f"({either})" if len(self.values) > 1 else either
        bounds = dict(self.bounds)
        low = "{" + bounds["gt"] if "gt" in bounds else "[" + bounds.get("gte", "*")
        high = bounds["lt"] + "}" if "lt" in bounds else bounds.get("lte", "*") + "]"
        return f"{low} TO {high}"


@dataclass(frozen=True, slots=True)
class Rule:
    kind: Kind
    triggers: tuple[Trigger, ...]
    alternatives: tuple[Alternative, ...] = ()  # synonym, expand, replace; a replacement with none deletes
    conditions: tuple[Condition, ...] = ()  # boost, bury, filter: the products that pass all of them
    weight: float = 1.0  # boost, bury
    ids: tuple[str, ...] = ()  # pin
    url: str = ""  # redirect
    origin: str = field(default="", compare=False)  # file and line

    def __str__(self) -> str:
        head = f"{_weighted(self.kind, self.weight)}: "
        is_group = self.kind in (Kind.SYNONYM, Kind.EXPAND) and self.alternatives[1:]
        if is_group and self == synonym_group(self.alternatives, kind=self.kind):
            return head + ", ".join(map(str, self.alternatives))
        head += ", ".join(map(str, self.triggers))
        if self.kind is Kind.LITERAL:
            return head
        listed = ", ".join([*map(str, self.alternatives), *map(_escaped, self.ids)])
        return f"{head} => {listed or self.url or ' '.join(map(str, self.conditions))}".rstrip()


@dataclass(frozen=True, slots=True)
class Rules:
    """An index's rules in named sets. An import replaces only the sets that its file holds."""

    sets: dict[str, tuple[Rule, ...]] = field(default_factory=dict)

    def all(self) -> list[Rule]:
        return [rule for rules in self.sets.values() for rule in rules]


def synonym_group(members: tuple[Alternative, ...], origin: str = "", kind: Kind = Kind.SYNONYM) -> Rule:
    """Each member finds the others."""
    return Rule(kind, tuple(Trigger(member.phrase) for member in members), members, origin=origin)
