"""Where a managed document keeps its vector."""

import re

from purport.model.profile import FACTS

VECTOR = "vector"


def vector_key(model: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", model.lower()).strip("_")


def vector_field(model: str) -> str:
    """Each model has its own field, so a worker with a stale profile can neither search nor write another's vectors."""
    return f"{FACTS}.{VECTOR}.{vector_key(model)}"
