"""All the checks in order. Once connected, one that cannot be made is a finding too, and the rest go on."""

from collections.abc import Iterator, Sequence

from opensearchpy import OpenSearch, OpenSearchException

from purport.cli.doctor import cluster, indexes, software
from purport.cli.doctor.finding import Finding
from purport.cli.failures import describe
from purport.engine.client import connect, redacted
from purport.engine.state import state_index
from purport.model.errors import PurportError
from purport.model.profile import Profile

TIMEOUT = 20  # seconds


def examine(upstream: str, names: Sequence[str]) -> Iterator[Finding]:
    try:
        client = connect(upstream, TIMEOUT)
        yield from cluster.connection(client, redacted(upstream))
    except (PurportError, OpenSearchException) as error:
        yield _failed("connection", error)
        return
    yield from _attempted("health", cluster.health(client))
    profiles: list[Profile] = []
    yield from _in_the_cluster(client, names, profiles)
    yield from software.recognisers()
    yield from software.text_models(profiles)
    yield from software.pictures(profiles)
    yield software.parser(profiles)


def _in_the_cluster(client: OpenSearch, names: Sequence[str], profiles: list[Profile]) -> Iterator[Finding]:
    rights = f"Let purport's user create, read, write and delete the indexes {state_index()}*."
    yield from _attempted("rights", cluster.rights(client), rights)
    try:
        known = indexes.known(client)
    except OpenSearchException as error:
        yield _failed("profiles", error, rights)
        return
    yield from _attempted("pause", cluster.pause(client))
    if not (names or known):
        yield Finding("profiles", "warning", "No index is attached.", "Run `purport attach INDEX`.")
    for name in names or known:
        yield from _attempted(f"index {name}", indexes.examine(client, name, known, profiles))


def _attempted(check: str, findings: Iterator[Finding], fix: str | None = None) -> Iterator[Finding]:
    try:
        yield from findings
    except (PurportError, OpenSearchException) as error:
        yield _failed(check, error, fix)


def _failed(check: str, error: Exception, fix: str | None = None) -> Finding:
    """An error's message gives the cause in its first sentence, and the fix after it."""
    failure = describe(error)
    cause, _, advice = (failure.message if failure else type(error).__name__).partition(". ")
    return Finding(
        check,
        "failed",
        cause.rstrip(".") + ".",
        advice or fix or "Give purport's user that right, or see the cluster's log.",
    )
