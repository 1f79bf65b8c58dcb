"""Which profile serves the index expression that a request names."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from opensearchpy import OpenSearch

_MANAGED = re.compile(r".+-purport-\d+")
_MANAGED_PATTERN = "*-purport-*"
_NAMES_PER_REQUEST = 20  # a request line holds 4 kB


@dataclass(frozen=True, slots=True)
class IndexNames:
    attached: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each profile's name, then its other names
    aliases: dict[str, frozenset[str]] = field(default_factory=dict)  # of each concrete index that purport knows

    def concrete(self, name: str) -> set[str]:
        patterns = name.split(",")
        return {
            index
            for index, aliases in self.aliases.items()
            if any(fnmatchcase(one, pattern) for one in (index, *aliases) for pattern in patterns)
        }

    def profile_for(self, expression: str) -> str | None:
        """A list of names needs one profile to cover them all, since a request has one set of fields."""
        if expression in self.attached:
            return expression
        parts = expression.split(",")
        covering = [name for name in self.attached if all(self._covers(name, part) for part in parts)]
        return min(covering, key=lambda name: (len(self.concrete(name)), name), default=None)

    def _covers(self, name: str, part: str) -> bool:
        patterns = [pattern for one in (name, *self.attached[name]) for pattern in one.split(",")]
        if any(pattern.startswith("-") for pattern in patterns):
            return False
        if any(fnmatchcase(part, pattern) for pattern in patterns):
            return True
        # A wildcard may also match indexes that purport knows nothing about.
        indexes = set() if "*" in part else self.concrete(part)
        return bool(indexes) and indexes <= self.concrete(",".join(patterns))

    def touches_managed(self, expression: str) -> bool:
        """Errs on the side of yes: the answer decides whether replies are checked for purport's facts."""
        is_opaque = expression == "_all" or "<" in expression or ":" in expression
        patterns = ["*"] if is_opaque else expression.split(",")
        # A managed index is built before its name moves to it, so the name counts from then on.
        coming = (index.rpartition("-purport-")[0] for index in self.aliases if is_managed(index))
        return any(map(is_managed, self.concrete(",".join(patterns)))) or any(
            fnmatchcase(name, pattern) for name in coming for pattern in patterns
        )


def is_managed(index: str) -> bool:
    return bool(_MANAGED.fullmatch(index))


def read_names(client: OpenSearch, attached: dict[str, tuple[str, ...]]) -> IndexNames:
    names = [_MANAGED_PATTERN, *(one for name, others in attached.items() for one in (name, *others))]
    aliases: dict[str, frozenset[str]] = {}
    for start in range(0, len(names), _NAMES_PER_REQUEST):
        some = ",".join(names[start : start + _NAMES_PER_REQUEST])
        reply = client.indices.get_alias(index=some, ignore_unavailable=True, expand_wildcards="open,hidden")
        aliases |= {index: frozenset(entry["aliases"]) for index, entry in reply.items()}
    return IndexNames(attached, aliases)
