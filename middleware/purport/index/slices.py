"""A profile as it is stored: with its large tables in slices.

Decoding holds the interpreter's lock from start to end, so a worker that took a large profile in one call would answer
no request meanwhile.
"""

from dataclasses import dataclass, fields, replace
from itertools import islice
from typing import Any, NamedTuple, get_type_hints

import msgspec

from purport.model.profile import Profile

SLICE_ENTRIES = 1000
_SUMMARIES = ("vocabulary", "sizes", "denials")


class Slice(NamedTuple):
    summary: str
    table: str
    entries: bytes


@dataclass(frozen=True, slots=True)
class StoredProfile(Profile):
    slices: tuple[Slice, ...] = ()


def sliced(profile: Profile) -> StoredProfile:
    """Each large table keeps its first entries, and the rest follow in order."""
    whole, slices = _by_field(profile), []
    for name in _SUMMARIES:
        firsts = {}
        for key, table in _by_field(whole[name]).items():
            if isinstance(table, dict):
                entries = iter(table.items())
                firsts[key] = dict(islice(entries, SLICE_ENTRIES))
                while more := dict(islice(entries, SLICE_ENTRIES)):
                    slices.append(Slice(name, key, msgspec.msgpack.encode(more)))
        whole[name] = replace(whole[name], **firsts)
    return StoredProfile(**whole, slices=tuple(slices))


def joined(stored: StoredProfile) -> Profile:
    """Fills the tables of `stored`, which is of no further use."""
    whole = _by_field(stored)
    types = {name: get_type_hints(type(whole[name])) for name in _SUMMARIES}
    for name, key, entries in whole.pop("slices"):
        getattr(whole[name], key).update(msgspec.msgpack.decode(entries, type=types[name][key]))
    return Profile(**whole)


def _by_field(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
