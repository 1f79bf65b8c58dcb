"""Looks through a large body by way of a temporary file, so that one which is none of purport's costs no memory."""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from purport.proxy.wire.messages import CHUNK, Inflater

_LONGEST_MATCH = 512
_MOST_MATCHES = 1000


def look_through(
    body: Iterable[bytes], compressed: bool, sign: re.Pattern[bytes]
) -> tuple[set[bytes], Iterator[bytes]]:
    """The different matches of `sign`, and the body again as it came."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed once it has been read again)
    inflater, found, tail = Inflater(sys.maxsize), set[bytes](), b""
    try:
        for data in body:
            file.write(data)
            for piece in inflater.feed(data) if compressed else [data]:
                if len(found) < _MOST_MATCHES:
                    found.update(sign.findall(text := tail + piece))
                    tail = text[-_LONGEST_MATCH:]
    except BaseException:
        file.close()
        raise
    return found, _again(file)


def _again(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, CHUNK), b"")
