"""A compact table of a catalogue's codes: for each, a hash of its key, and how it is punctuated.

An entry is a big-endian 64-bit number, and entries are in order:

    hash of the key (38 bits) | place (2) | layout (16) | products (8)

A layout is a spelling with `\\0` for each character of the key, so a few thousand describe millions of codes.
"""

import re
import struct
from bisect import bisect_left
from enum import IntEnum
from hashlib import blake2b
from typing import NamedTuple

from purport.model.code import CodeSpellings

SLOT = "\0"
MOST_LAYOUTS = 1 << 16
MOST_PRODUCTS = 255
SHORTEST_BARCODE = 8
_ENTRY = struct.Struct(">Q")
_MARKS = re.compile(r"[\W_]+")


class Place(IntEnum):
    FIELD = 0  # the whole of a code field
    TEXT = 1  # a word of a title
    DIGITS = 2  # the key is only the digits of the code


class Entry(NamedTuple):
    place: Place
    spelling: str
    products: int


def squeezed(spelling: str) -> str:
    return _MARKS.sub("", spelling)


def code_key(spelling: str) -> str:
    """A UPC is an EAN without its first zero, and spreadsheets drop the others."""
    key = squeezed(spelling)
    return key.lstrip("0") or key if len(key) >= SHORTEST_BARCODE and key.isdecimal() else key


def _hashed(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=5).digest()) >> 2


def pack(key: str, place: Place, layout: int) -> int:
    """An entry for no products yet."""
    return _hashed(key) << 26 | place << 24 | layout << 8


def look_up(table: CodeSpellings, key: str) -> list[Entry]:
    entries, hashed = table.entries, _hashed(key)
    count = len(entries) // _ENTRY.size
    wanted = _ENTRY.pack(hashed << 26)
    at = bisect_left(range(count), wanted, key=lambda place: entries[place * 8 : place * 8 + 8])
    found: list[Entry] = []
    while at < count and (entry := _ENTRY.unpack_from(entries, at * 8)[0]) >> 26 == hashed:
        layout, characters = table.layouts[entry >> 8 & 0xFFFF], iter(key)
        if layout.count(SLOT) == len(key):
            spelling = "".join(next(characters) if mark == SLOT else mark for mark in layout)
            found.append(Entry(Place(entry >> 24 & 3), spelling, entry & MOST_PRODUCTS))
        at += 1
    return found
