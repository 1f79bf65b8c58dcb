"""What one check found."""

from typing import Literal

import msgspec


class Finding(msgspec.Struct, frozen=True):
    check: str
    status: Literal["ok", "note", "warning", "failed"]  # a note tells of something optional
    detail: str
    fix: str | None = None
