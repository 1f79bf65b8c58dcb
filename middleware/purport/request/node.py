"""A query as a tree, in which each clause knows what its parent asks of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from purport.model.json import Json
from purport.request.leaf import Leaf

GROUP_SLOTS = ("must", "filter", "should", "queries")
GROUPS = ("bool", "dis_max")
MINIMUM = "minimum_should_match"


class Need(Enum):
    REQUIRED = 1
    ALTERNATIVE = 2  # it or one of its siblings must match
    OPTIONAL = 3  # it only adds to the score


class Context(NamedTuple):
    """What holds for a clause because of everything around it."""

    scores: bool = True
    is_optional: bool = False
    has_alternatives: bool = False
    nested_path: str | None = None
    boost: float = 1.0


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    raw: Any  # the clause as the site wrote it
    context: Context
    body: Json = field(default_factory=dict)  # the options of a compound clause
    children: "list[Node]" = field(default_factory=list)
    leaf: Leaf | None = None
    slot: str = "must"  # the key under which its parent holds it
    need: Need = Need.REQUIRED
    ruled_out: tuple[str, ...] = ()  # the words of each `must_not`, where they stood among the typed ones
    # Set once the text is known:
    has_copy: bool = False
    only_copies: bool = False
    piece: tuple[str, ...] | None = None  # where all its copies carry the same part of the text, that part
    is_region: bool = False
    is_open: bool = False  # a region that purport's own clause may replace

    def walk(self) -> "Iterator[Node]":
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def holding(self, clauses: "Iterable[tuple[Node, Json]]") -> Json:
        """This compound clause, with these clauses in the places of its children."""
        if self.kind not in GROUPS:
            return {self.kind: {**self.body, **{child.slot: clause for child, clause in clauses}}}
        body = {key: value for key, value in self.body.items() if key not in GROUP_SLOTS}
        for child, clause in clauses:
            body.setdefault(child.slot, []).append(clause)
        return {self.kind: body}

    @property
    def counts_matches(self) -> bool:
        """Its minimum_should_match can ask for more than one clause."""
        return self.kind == "bool" and self.body.get(MINIMUM) not in (None, 0, 1, "0", "1")
