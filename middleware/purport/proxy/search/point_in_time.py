"""Which indexes a point in time covers.

Its search names no index, and another proxy may have opened it, so they are read from its id. Both engines write each
shard there as its index's name and UUID, each after its length.
"""

import base64
import re

# The UUIDs of the index, the node and the session, with the numbers of the shard and the search context between them.
SHARD = re.compile(rb"\x16[\w-]{22}.{1,3}?\x16[\w-]{22}(?:.{9,10}?\x16[\w-]{22})?", re.DOTALL)
INDEX_NAME = re.compile(rb'[^\x00-\x20A-Z\\/*?"<>|,#]+')
LONGEST_NAME = 127  # a longer one has a length of two bytes


def indexes_of(point_in_time: object) -> str:
    """An index expression, which is empty if the id cannot be read."""
    match point_in_time:
        case {"id": str(token)}:
            try:
                data = base64.urlsafe_b64decode(token + "==")
            except ValueError:
                return ""
            names = {_name_before(data, shard.start()) for shard in SHARD.finditer(data)}
            return ",".join(sorted(names - {""}))
    return ""


def _name_before(data: bytes, end: int) -> str:
    # A dash or a digit inside a long name can pass for a length too, so the longest reading wins.
    for length in range(min(LONGEST_NAME, end - 1), 0, -1):
        if data[end - length - 1] == length and INDEX_NAME.fullmatch(data, end - length, end):
            return data[end - length : end].decode(errors="replace")
    return ""
