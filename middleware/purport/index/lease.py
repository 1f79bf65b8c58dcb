"""One command at a time changes an index, and a write block never outlives the command that set it."""

import re
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import msgspec
from opensearchpy import OpenSearch, TransportError

from purport.engine.client import connect
from purport.engine.state import StateChanged, StateStore
from purport.index.versions import WRITE_BLOCK
from purport.model.errors import PurportError

KIND = "claim"
LIFETIME = 20.0
_RENEWAL = 3.0
# It sleeps until its input closes, which the system does for a command that is killed. Only then does it import.
_WATCHDOG = "import sys; orders = sys.stdin.buffer.read(); from purport.index.lease import _mourn; _mourn(orders)"


@dataclass(frozen=True, slots=True)
class Claim:
    holder: str
    command: str
    expires: float
    blocked: str | None = None  # the index whose writes it has stopped


def claims(client: OpenSearch) -> dict[str, Claim]:
    store = StateStore(client)
    found = {name: store.get(KIND, name, Claim) for kind, name in store.revisions() if kind == KIND}
    return {name: claim for name, claim in found.items() if claim}


def _read(store: StateStore, name: str) -> tuple[str | None, Claim | None]:
    return store.revision(KIND, name), store.get(KIND, name, Claim)


def release(client: OpenSearch, name: str, holder: str) -> None:
    """End a claim and its block. The holder, if it lives after all, is stopped before it can swap anything."""
    store = StateStore(client)
    revision, claim = _read(store, name)
    if claim is None or claim.holder != holder:
        return
    if claim.blocked:
        store.put(KIND, name, replace(claim, holder="", expires=0), replacing=revision)
        if _still_serves(client, name, claim):
            client.indices.put_settings(index=claim.blocked, body={WRITE_BLOCK: None})
    store.delete(KIND, name)


def await_swap(client: OpenSearch, mentions: str, deadline: float) -> bool:
    """Wait while a command blocks an index that this text names. Returns whether any command has blocked one."""
    named = set(re.split(r"[\s\[\],]+", mentions))
    was_blocked = False
    while time.monotonic() < deadline:
        blocking = {
            name: claim for name, claim in claims(client).items() if claim.blocked and {name, claim.blocked} & named
        }
        was_blocked |= bool(blocking)
        unswapped = {name: claim for name, claim in blocking.items() if _still_serves(client, name, claim)}
        if not unswapped:
            break
        for name, claim in unswapped.items():
            if claim.expires < time.time():
                with suppress(StateChanged):
                    release(client, name, claim.holder)
        time.sleep(0.1)
    return was_blocked


def _still_serves(client: OpenSearch, name: str, claim: Claim) -> bool:
    return claim.blocked in client.indices.get_alias(index=name, ignore=404)


def _mourn(orders: bytes) -> None:
    urls, headers, name, holder = msgspec.json.decode(orders)
    client = connect(urls)
    for connection in client.transport.connection_pool.connections:
        connection.headers.update(headers)
    if (claim := StateStore(client).get(KIND, name, Claim)) and claim.blocked:
        time.sleep(0.5)  # for a block or a swap that the cluster has received but not yet applied
    release(client, name, holder)


class Lease:
    def __init__(self, client: OpenSearch, name: str, command: str) -> None:
        self._client = client
        self._store = StateStore(client)
        self._name = name
        self._claim = Claim(uuid.uuid4().hex, command, 0)
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._heartbeat = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._await_vacancy()
        self._watchdog = self._start_watchdog()
        self._store.put(KIND, self._name, replace(self._claim, expires=time.time() + LIFETIME))
        self._heartbeat.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._heartbeat.join()
        try:
            release(self._client, self._name, self._claim.holder)
            self._watchdog.kill()
        finally:
            self._watchdog.communicate()

    def _await_vacancy(self) -> None:
        """A claim that is renewed meanwhile has a live holder. One that is not is waited out."""
        _, first = _read(self._store, self._name)
        deadline = time.time() + LIFETIME
        while first and (claim := self._store.get(KIND, self._name, Claim)):
            if claim.expires > first.expires:
                raise PurportError(f"`purport index {claim.command}` is running on {self._name!r}. Wait for it to end.")
            if time.time() > min(claim.expires, deadline):
                with suppress(StateChanged):
                    release(self._client, self._name, claim.holder)
            time.sleep(0.2)

    def _start_watchdog(self) -> "subprocess.Popen[bytes]":
        connections = self._client.transport.connection_pool.connections
        urls = ",".join(connection.host + connection.url_prefix for connection in connections)
        watchdog = subprocess.Popen(
            [sys.executable, "-P", "-c", _WATCHDOG],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        assert watchdog.stdin
        watchdog.stdin.write(msgspec.json.encode([urls, dict(connections[0].headers), self._name, self._claim.holder]))
        return watchdog

    def _beat(self) -> None:
        while not self._ended.wait(_RENEWAL):
            with suppress(PurportError, TransportError):  # the next `renew` by the command itself reports it
                self.renew()

    def renew(self) -> None:
        with self._lock:
            revision, stored = _read(self._store, self._name)
            if stored is None or stored.holder != self._claim.holder:
                raise PurportError(f"This command lost its hold on {self._name!r}, and swapped nothing. Run it again.")
            self._store.put(KIND, self._name, replace(self._claim, expires=time.time() + LIFETIME), replacing=revision)

    def block(self, index: str) -> None:
        """Returns when no write is in flight. The block is lifted with the lease, unless the name has moved on."""
        self._claim = replace(self._claim, blocked=index)
        self.renew()
        reply = self._client.indices.add_block(index=index, block="write")
        if not reply.get("acknowledged") or not reply.get("shards_acknowledged", True):
            raise PurportError(f"Not every shard of {index} confirmed the write block. Check the cluster's health.")
