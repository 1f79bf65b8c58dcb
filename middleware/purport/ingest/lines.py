"""A text file's lines, with a limit on each one's length."""

from collections.abc import Iterator
from itertools import count
from typing import TextIO

from purport.ingest.rows import MAX_ROW_CHARS


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str | None]]:
    """None stands for a line that is too long."""
    for number in count(1):
        if not (text := file.readline(MAX_ROW_CHARS + 1)):
            return
        yield number, text if len(text) <= MAX_ROW_CHARS else None
        while len(text) > MAX_ROW_CHARS and not text.endswith("\n"):
            text = file.readline(MAX_ROW_CHARS + 1)
