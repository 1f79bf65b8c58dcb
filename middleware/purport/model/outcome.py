"""What the rewriter decided about one request."""

from collections.abc import Callable
from dataclasses import dataclass, field

from purport.model.json import Json

# Runs a small `_search` body on the request's index, with the caller's credentials, and returns the reply.
Probe = Callable[[Json], Json]
# In the `stats` of a probe that reads its hits' text, and so must be shown no field that the caller is not.
READS_HITS = "purport-reads-hits"


@dataclass(frozen=True, slots=True)
class Outcome:
    body: Json | None = None  # None: send the request as it came
    cause: str | None = None  # why it was passed through, or why `body` is only the original plus its limits
    fallback: Json | None = None  # the original plus the limits and exclusions, for a cluster that refuses `body`
    text: str | None = None
    interpretation: Json = field(default_factory=dict)  # text, readings, corrections and relaxed
    stages: dict[str, float] = field(default_factory=dict, compare=False)  # seconds: find, read, plan, probe, render
