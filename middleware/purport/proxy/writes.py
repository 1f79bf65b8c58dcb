"""Writes on their way to the cluster: enriched for a managed index, and held while an index is swapped."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from urllib.parse import quote

from opensearchpy import NotFoundError, OpenSearch, OpenSearchException

from purport.index.lease import LIFETIME, await_swap, claims
from purport.index.manifest import Manifest, read_manifest
from purport.index.versions import Versions
from purport.library.names import is_managed
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.proxy.wire.messages import Refusal, Reply, Request, Send, decode_exactly
from purport.proxy.wire.route import Route
from purport.proxy.wire.spool import look_through
from purport.proxy.writes_facts import WriteEnricher, with_facts
from purport.proxy.writes_filter import filtered
from purport.proxy.writes_items import Write, amended, carrying, failures, read_writes

log = logging.getLogger(__name__)

MAX_HOLD = LIFETIME + 10  # long enough to outlast the lease of a command whose machine has died
_ALWAYS_BUFFERED = 2**20
_NAMED_INDEX = re.compile(rb'"_index"\s{0,9}:\s{0,9}"([^"]{1,255})"')
_LOOKUP_TIMEOUT = 5
_MAX_INDEXES = 64  # in one request; writes to further ones go on as they are
# Both are given before anything is written. The second meets a write while an alias takes a concrete index's name.
_SWAP_ERRORS = {("cluster_block_exception", 403), ("index_not_found_exception", 404)}


class Writes:
    def __init__(
        self, client: OpenSearch, send: Send, touches_managed: Callable[[str], bool], image_hosts: tuple[str, ...] = ()
    ) -> None:
        self._image_hosts = image_hosts
        self._client = client
        self._send = send
        self._touches_managed = touches_managed
        self._recent_manifest = lru_cache(1024)(lambda name, second: self._manifest(name))
        self._enrichers: dict[str, WriteEnricher] = {}

    def __call__(self, request: Request) -> Reply:
        route = Route.of(request)
        if route.deletes_index:
            return self._send(self._past_own_aliases(request, route))
        if route.endpoint.endswith("_by_query"):
            # It may fail half done, so it is never sent twice: it waits beforehand.
            self._hold(route.target, time.monotonic() + MAX_HOLD)
            return self._send(request)
        writes = self._read(request, route)
        if not writes:
            return self._send(request)
        filter_path = request.params.get("filter_path") if route.endpoint == "_bulk" else None
        names = {write.index for write in writes}
        if not filter_path or not (any(map(self._touches_managed, names)) or self._any_claims()):
            return self._write(request, writes)
        # The filter could hide which items met a swap, so it is applied here instead.
        reply = self._write(request.with_params(filter_path=None), writes)
        if reply.status >= 400 or not reply.is_json:
            return reply
        return reply.with_json(filtered(decode_exactly(reply.content()), filter_path))

    def _past_own_aliases(self, request: Request, route: Route) -> Request:
        """A site that rebuilds by deleting its index cannot know that purport has made an alias of the name."""
        names = route.target.split(",")
        indexes = [self._index_taken_for(name) for name in names]
        return request if indexes == names else replace(request, path="/" + quote(",".join(indexes), safe="*,"))

    def _index_taken_for(self, name: str) -> str:
        with suppress(PurportError, OpenSearchException):  # a pattern, or a cluster that will speak for itself
            versions = Versions(self._client, name)
            if versions.current and not versions.is_sites_alias:
                return versions.current.index
        return name

    def _write(self, request: Request, writes: list[Write]) -> Reply:
        enriched = self._enriched(writes)
        reply = self._send(request if enriched == writes else carrying(request, enriched))
        if reply.status == 413 and enriched != writes:
            enriched = [
                write if write == sent else with_facts(write) for write, sent in zip(writes, enriched, strict=True)
            ]
            reply = self._send(carrying(request, enriched))
        reply = self._past_swap(request, writes, enriched, reply)
        return self._without_refused_facts(request, writes, enriched, reply)

    def _read(self, request: Request, route: Route) -> list[Write]:
        try:
            request.raw(_ALWAYS_BUFFERED)
        except Refusal:
            if not self._may_be_ours(request, route):
                return []
        try:
            return read_writes(request, route)
        except Refusal:
            return []

    def _may_be_ours(self, request: Request, route: Route) -> bool:
        """Whether a large write names an index that is managed, or is being made so."""
        claimed = self._any_claims()
        # An index that is being upgraded may be written to under any of its aliases.
        if claimed or not self._touches_managed("*"):
            return claimed
        names = {route.target}
        if route.endpoint == "_bulk" and not isinstance(request.body, bytes):
            found, request.body = look_through(request.body, request.compressed, _NAMED_INDEX)
            names |= {name.decode(errors="replace") for name in found}
        return any(map(self._touches_managed, filter(None, names)))

    def _any_claims(self) -> bool:
        try:
            return bool(claims(self._client))
        except Exception:
            return False

    def _manifest(self, name: str) -> Manifest | None:
        if not name or any(mark in name for mark in "*,<:") or name.startswith("_"):
            return None
        try:
            only = f"*.mappings._meta.{FACTS},*.settings.index.uuid"  # the second shows an index that has no first
            found = self._client.indices.get(index=name, filter_path=only, request_timeout=_LOOKUP_TIMEOUT)
            [(index, about), *others] = found.items()
            return read_manifest(about.get("mappings", {})) if is_managed(index) and not others else None
        except NotFoundError:
            return None
        except Exception as error:
            log.warning("Writes to %s go on without facts: %s", name, type(error).__name__)
            return None

    def _enriched(self, writes: Sequence[Write]) -> list[Write]:
        positions = defaultdict(list)
        for position, write in enumerate(writes):
            positions[write.index].append(position)
        enriched = list(writes)
        for name, some in list(positions.items())[:_MAX_INDEXES]:
            for position, write in zip(some, self._enriched_for(name, [writes[each] for each in some]), strict=True):
                enriched[position] = write
        return enriched

    def _enriched_for(self, name: str, writes: list[Write]) -> list[Write]:
        """Enriching takes time, so the index is looked at again afterwards, in case it was swapped meanwhile."""
        if all(write.operation == "delete" for write in writes):
            return writes
        manifest = self._recent_manifest(name, int(time.monotonic()))
        while manifest:
            if name not in self._enrichers or self._enrichers[name].manifest != manifest:
                self._enrichers[name] = WriteEnricher(self._client, name, manifest, self._image_hosts)
            enricher = self._enrichers[name]
            enriched = enricher(writes)
            if (manifest := self._manifest(name)) == enricher.manifest:
                return enriched
        return writes

    def _past_swap(self, request: Request, writes: list[Write], sent: list[Write], reply: Reply) -> Reply:
        """Hold the writes that met a swap, and send them again, enriched for the index that is there by then."""
        deadline = time.monotonic() + MAX_HOLD
        may_have_just_ended = True
        while blocked := {at: failed for at, failed in failures(reply, sent).items() if _is_swap_error(failed)}:
            mentions = {f"{writes[at].index} {failed['error'].get('reason')}" for at, failed in blocked.items()}
            if time.monotonic() > deadline or not (self._hold(" ".join(mentions), deadline) or may_have_just_ended):
                break
            may_have_just_ended = False
            time.sleep(0.05)  # for the swap to reach every node
            self._recent_manifest.cache_clear()
            again = self._enriched([writes[at] for at in blocked])
            reply = self._resent(request, reply, sent, dict(zip(blocked, again, strict=True)))
        return reply

    def _without_refused_facts(self, request: Request, writes: list[Write], sent: list[Write], reply: Reply) -> Reply:
        """Send an enriched write that was refused again as the caller made it, unless that would change the order."""
        failed = failures(reply, sent)
        last_written = {write.document: at for at, write in enumerate(sent) if write.id and at not in failed}
        bare = {
            at: write
            for at in failed
            if failed[at].get("status") == 400 and last_written.get(sent[at].document, -1) < at
            if sent[at] != writes[at] and (write := with_facts(writes[at])) != sent[at]
        }
        return self._resent(request, reply, sent, bare) if bare else reply

    def _resent(self, request: Request, reply: Reply, sent: list[Write], again: dict[int, Write]) -> Reply:
        for position, write in again.items():
            sent[position] = write
        try:
            second = self._send(carrying(request, list(again.values())))
        except Refusal as refusal:  # the other items were written, and the caller must still hear of it
            second = refusal.reply()
        return second if len(again) == len(sent) else amended(reply, list(again), second)

    def _hold(self, mentions: str, deadline: float) -> bool:
        try:
            return await_swap(self._client, mentions, deadline)
        except Exception as error:
            log.warning("Could not tell whether an index is being swapped: %s", type(error).__name__)
            return False


def _is_swap_error(failed: Json) -> bool:
    return isinstance(failed["error"], dict) and (failed["error"].get("type"), failed.get("status")) in _SWAP_ERRORS
