"""The rewriters of all attached and managed indexes, kept current in the background."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from opensearchpy import OpenSearch, OpenSearchException

from purport.embed.encoder import load_encoder
from purport.embed.model import ModelError
from purport.engine.state import DamagedState, StateStore
from purport.index.profiles import load_attachment, load_profile
from purport.index.refresh import CHECK_SECONDS, Refresher
from purport.library.names import IndexNames, is_managed, read_names
from purport.library.pictures import look_at
from purport.model.errors import PurportError
from purport.model.learned import KIND as LEARNED
from purport.model.learned import Learned
from purport.model.profile import FACTS, Profile
from purport.model.rules import Rules
from purport.model.settings import Settings
from purport.render.target import OWN_SUBFIELD
from purport.rewrite import Rewriter

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
MODEL_RETRY_SECONDS = 30
_CACHED_EXPRESSIONS = 4096


class _Entry(NamedTuple):
    version: tuple[object, ...]
    rewriter: Rewriter | None
    rules: Rules | None
    is_damaged: bool = False  # the stored profile is, so it has to be built again
    learned: Learned | None = None
    missing_model: str | None = None


class _Snapshot:
    """What a search sees. It is replaced whole, never changed."""

    def __init__(self, names: IndexNames, entries: dict[str, _Entry]) -> None:
        self.names = names
        self.entries = entries
        # A cached method would be a cycle, which would keep a replaced profile in memory.
        self.rewriter = lru_cache(_CACHED_EXPRESSIONS)(partial(_rewriter_for, names, entries))
        self.touches_managed = lru_cache(_CACHED_EXPRESSIONS)(names.touches_managed)


def _rewriter_for(names: IndexNames, entries: dict[str, _Entry], expression: str) -> Rewriter | None:
    name = names.profile_for(expression)
    return entries[name].rewriter if name else None


class Catalogues:
    def __init__(self, client: OpenSearch, settings: Settings | None = None) -> None:
        self.paused = False
        self.ready = False
        self._client = client
        self._settings = settings or Settings()
        self._store = StateStore(client)
        self._snapshot = _Snapshot(IndexNames(), {})
        self._revisions: dict[tuple[str, str], str] = {}
        self._found_models: set[str] = set()  # that were missing at first
        self._refreshing = threading.Lock()
        self._stopped = threading.Event()
        self._started_in = 0

    def rewriter(self, expression: str) -> Rewriter | None:
        return self._snapshot.rewriter(expression)

    def profile(self, expression: str) -> Profile | None:
        rewriter = self.rewriter(expression)
        return rewriter.profile if rewriter else None

    def touches_managed(self, expression: str) -> bool:
        return self._snapshot.touches_managed(expression)

    def start(self) -> None:
        """Threads do not survive a fork, so each worker calls it."""
        if self._started_in != os.getpid():
            self._started_in, self._refreshing = os.getpid(), threading.Lock()
            refresher = Refresher(self._client)
            # A worker that replaces a dead one begins with what was loaded when the proxy started.
            self._repeat(self.refresh, POLL_SECONDS, at_once=True)
            self._repeat(self._look_for_models, MODEL_RETRY_SECONDS)
            self._repeat(lambda: self._check(refresher), CHECK_SECONDS)

    def stop(self) -> None:
        self._stopped.set()

    def refresh(self, only: str | None = None) -> None:
        """Raises when the cluster cannot be read, and then leaves all as it was. `only` names the one index wanted."""
        with self._refreshing:
            revisions, old = self._store.revisions(), self._snapshot
            attached = {
                name: old.names.attached[name]
                if name in old.entries
                and revisions.get(("attachment", name)) == self._revisions.get(("attachment", name))
                else self._aliases(name)
                for kind, name in revisions
                if kind == "profile"
            }
            names = read_names(self._client, attached)
            wanted = attached if only is None else filter(None, [names.profile_for(only)])
            entries = {name: self._entry(name, revisions, names) for name in wanted}
            if names != old.names or entries != old.entries:
                self._snapshot = _Snapshot(names, entries)
            self._revisions, self.paused, self.ready = revisions, ("switch", "paused") in revisions, True

    def _check(self, refresher: Refresher) -> None:
        entries = self._snapshot.entries
        refresher.check(entries, {name for name, entry in entries.items() if entry.is_damaged})

    def _look_for_models(self) -> None:
        for model in {entry.missing_model for entry in self._snapshot.entries.values() if entry.missing_model}:
            with suppress(ModelError):
                load_encoder(model)
                self._found_models.add(model)

    def _aliases(self, name: str) -> tuple[str, ...]:
        with suppress(PurportError):
            return load_attachment(self._client, name).aliases
        return ()

    def _entry(self, name: str, revisions: dict[tuple[str, str], str], names: IndexNames) -> _Entry:
        """A stored value that cannot be read leaves the one before it in force."""
        serving = names.concrete(name)
        has_facts = not serving or any(map(is_managed, serving))
        version = revisions["profile", name], has_facts, revisions.get(("rules", name)), revisions.get((LEARNED, name))
        old = self._snapshot.entries.get(name, _Entry((), None, None))
        if version == old.version and old.missing_model not in self._found_models:
            return old
        profile, rules = old.rewriter.profile if old.rewriter else None, old.rules
        is_damaged = old.is_damaged
        if version[:2] != old.version[:2]:
            try:
                profile, is_damaged = load_profile(self._client, name), False
            except PurportError as error:
                log.error("%s", error)
                is_damaged = isinstance(error, DamagedState)
        try:
            rules = self._store.get("rules", name, Rules)
        except PurportError as error:
            log.error("%s", error)
        learned = old.learned if version[3:] == old.version[3:] else self._learned(name, old.learned)
        entry = old._replace(version=version, rules=rules, is_damaged=is_damaged, learned=learned, missing_model=None)
        if profile is None:
            return entry._replace(rewriter=None)
        profile = _without_facts(profile) if profile.managed and not has_facts else profile
        for attempt in (entry, entry._replace(learned=None)) if learned else (entry,):
            try:
                return self._with_rewriter(attempt, profile)
            except Exception:  # the other indexes must still be followed
                log.exception("Some of what is stored for %r cannot be used", name)
        return entry

    def _with_rewriter(self, entry: _Entry, profile: Profile) -> _Entry:
        encode = None
        if profile.encoder and "vectors" not in self._settings.off:
            try:
                encode = load_encoder(profile.encoder).meaning
            except ModelError as error:
                log.warning("%r is searched without vectors until its model loads. %s", profile.name, error)
                entry = entry._replace(missing_model=profile.encoder)
        look = partial(look_at, profile.looks) if profile.looks else None
        rewriter = Rewriter(profile, self._settings, encode, entry.rules, learned=entry.learned, look=look)
        return entry._replace(rewriter=rewriter)

    def _learned(self, name: str, before: Learned | None) -> Learned | None:
        try:
            return self._store.get(LEARNED, name, Learned)
        except PurportError as error:
            log.error("%s", error)
            return before

    def _repeat(self, work: Callable[[], None], seconds: float, at_once: bool = False) -> None:
        def run() -> None:
            warned_at, wait = 0.0, 0 if at_once else seconds
            while not self._stopped.wait(wait):
                wait = seconds
                try:
                    work()
                except Exception as error:
                    if time.time() > warned_at + 60:
                        warned_at = time.time()
                        is_expected = isinstance(error, OpenSearchException)
                        log.warning("Cannot read purport's state: %s", type(error).__name__, exc_info=not is_expected)

        threading.Thread(target=run, daemon=True, name="purport-catalogues").start()


def _without_facts(profile: Profile) -> Profile:
    """For an index that the site has rebuilt for itself, until the next refresh profiles it as it is."""
    schema = {
        name: field
        for name, field in profile.schema.items()
        if not name.startswith(f"{FACTS}.") and name != f"{field.source}.{OWN_SUBFIELD}"
    }
    return replace(profile, schema=schema, managed=False, encoder=None, looks=None)
