"""Keeps a large body in a temporary file, where it costs no memory while it is looked through or waits."""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO

from purport.proxy.wire.messages import CHUNK, Inflater, too_large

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


def set_aside(body: Iterable[bytes], limit: int) -> Iterator[bytes]:
    """The body again, once all of it has come."""
    with ExitStack() as closing:
        file = closing.enter_context(tempfile.TemporaryFile())
        for data in body:
            if file.tell() + len(data) > limit:
                raise too_large(limit)
            file.write(data)
        closing.pop_all()
    return _again(file)


def _again(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, CHUNK), b"")
