"""Keeping profiles current as their catalogues change, in one process of all the proxies at a time."""

import logging
import time
import uuid
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import replace

from opensearchpy import OpenSearch, OpenSearchException

from purport.engine.state import DamagedState, StateChanged, StateStore
from purport.index.attach import build, detect_in, outline_of
from purport.index.profiles import (
    Attachment,
    Fingerprint,
    load_attachment,
    load_profile,
    read_fingerprint,
    save_profile,
)
from purport.index.surveyor import survey_in_child
from purport.model.errors import PurportError
from purport.model.profile import Profile
from purport.model.roles import Doubt, Overrides, Roles
from purport.model.schema import Schema

log = logging.getLogger(__name__)

CHECK_SECONDS = 5
LEASE_SECONDS = 20
# A catalogue that never stops changing is read again after this long, or so many times what the last reading took.
LEAST_REST_SECONDS = 30
REST_FACTOR = 20
LONGEST_RETRY_SECONDS = 60
SETTLE_SECONDS = 60


class Refresher:
    def __init__(self, client: OpenSearch) -> None:
        self._client = client
        self._store = StateStore(client)
        self._holder = uuid.uuid4().hex
        self._still_since: dict[str, tuple[Fingerprint, float]] = {}
        self._retries: dict[str, tuple[float, float]] = {}  # when to try again, and the wait until then
        self._leased_at = 0.0

    def check(self, names: Iterable[str], damaged: Container[str] = ()) -> None:
        for name in names:
            retry_at, waited = self._retries.get(name, (0, 0))
            if time.time() < retry_at or not self._holds_lease():
                continue
            try:
                self._refresh_if_due(name, name in damaged)
                self._retries.pop(name, None)
            except StateChanged:
                log.info("The profile of %r was replaced while it was being refreshed", name)
            except (PurportError, OpenSearchException, OSError, ValueError) as error:
                # A first failure is most often a rebuild that deleted the index under the scan.
                wait = min(2 * waited or 1, LONGEST_RETRY_SECONDS)
                self._retries[name] = time.time() + wait, wait
                log.warning("The profile of %r stays as it is: %s", name, error)

    def _holds_lease(self) -> bool:
        if time.time() > self._leased_at + LEASE_SECONDS / 4:
            if not self._store.lease("refresh", self._holder, LEASE_SECONDS):
                return False
            self._leased_at = time.time()
        return True

    def _refresh_if_due(self, name: str, is_damaged: bool) -> None:
        revision, attachment = self._store.revision("profile", name), load_attachment(self._client, name)
        if is_damaged:
            attachment = replace(attachment, fingerprint=Fingerprint())
        source = next((one for one in (*attachment.aliases, name) if self._client.indices.exists(index=one)), None)
        if (
            revision is None
            or source is None
            or not self._is_due(name, attachment, read_fingerprint(self._client, source))
        ):
            return
        earlier = None
        with suppress(DamagedState):
            earlier = load_profile(self._client, name)
        outline = outline_of(self._client, source, lambda schema: self._roles(source, schema, attachment, earlier))
        profile, attachment = build(
            self._client, source, replace(outline, name=name), attachment, survey_in_child, self._keep_lease
        )
        save_profile(self._client, profile, attachment, replacing=revision)
        log.info("Refreshed the profile of %r: %d products", name, profile.vocabulary.products)

    def _keep_lease(self, done: int, total: int) -> None:
        self._holds_lease()

    def _is_due(self, name: str, attachment: Attachment, now: Fingerprint) -> bool:
        if name not in self._still_since or self._still_since[name][0] != now:
            self._still_since[name] = now, time.time()
        is_settled = time.time() >= self._still_since[name][1] + SETTLE_SECONDS
        built = attachment.fingerprint
        # An index that has lost half its products may be in the middle of a rebuild.
        if now == built or not now.products or (2 * now.products < built.products and not is_settled):
            return False
        rest = max(LEAST_REST_SECONDS, REST_FACTOR * attachment.build_seconds)
        return now.shape != built.shape or time.time() > attachment.built_at + rest

    def _roles(self, source: str, schema: Schema, attachment: Attachment, earlier: Profile | None) -> Roles:
        """Roles follow the mapping. A different sample never changes them, nor the unit of a price."""
        if earlier and earlier.schema == schema and earlier.vocabulary.products:
            return earlier.roles
        price = next(iter(earlier.roles.prices), None) if earlier else None
        if price is None or price.name not in schema:
            return detect_in(self._client, source, schema, attachment.overrides)
        settled = Overrides(price_scale=price.scale).updated(attachment.overrides)
        try:
            return detect_in(self._client, source, schema, settled)
        except Doubt:
            return detect_in(self._client, source, schema, replace(settled, price_field=price.otherwise or price.name))
