"""The type of every request, reply and document."""

from typing import Any

Json = dict[str, Any]
