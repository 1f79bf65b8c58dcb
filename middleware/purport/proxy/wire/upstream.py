"""Sends callers' requests to the cluster's nodes. Reads fail over; a write is sent at most once."""

import itertools
import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from purport.engine.client import Cluster, Node
from purport.proxy.wire.connection import CONNECT_TIMEOUT, Connection, is_overdue
from purport.proxy.wire.messages import Refusal, Reply, Request
from purport.proxy.wire.signing import sign

RECHECK = 1.0  # seconds between two checks on a node that failed
LONGEST_IDLE = 50.0  # load balancers drop an idle connection after a minute or more, some without a word

log = logging.getLogger("purport")


@dataclass(slots=True)
class Pool:
    node: Node
    idle: list[Connection] = field(default_factory=list)
    has_failed: bool = False  # it is tried last until it passes a check, so that no caller has to find out
    check_at: float = 0.0


class Upstream:
    """Holds none of purport's own credentials, but for a SigV4 key that the operator chose to share."""

    def __init__(self, cluster: Cluster) -> None:
        self.pools = [Pool(node) for node in cluster.nodes]
        self.tls = cluster.tls_context()
        self.signer = cluster.signer()
        self.turns = itertools.cycle(range(len(self.pools)))

    def send(self, request: Request) -> Reply:
        failure: OSError | None = None
        reply = None
        for pool in self._in_turn():
            signed = sign(request, pool.node, self.signer) if self.signer else request
            try:
                reply = self._send_to(pool, signed)
            except OSError as error:
                failure = error
                self._set_aside(pool, error)
            except Refusal as refusal:
                if refusal.status >= 500:
                    self._set_aside(pool, refusal)
                raise
            else:
                if reply.status < 502 or not (_may_repeat(request) and _is_not_serving(reply)):
                    return reply
                self._set_aside(pool, reply.status)
        if reply is None:
            raise Refusal(502, "purport_upstream_unavailable", f"purport cannot reach the cluster: {failure}")
        return reply

    def _in_turn(self) -> list[Pool]:
        if len(self.pools) == 1:
            return self.pools
        for pool in self.pools:
            if pool.has_failed and pool.check_at < (now := time.monotonic()):
                pool.check_at = now + RECHECK
                threading.Thread(target=self._check, args=(pool,), daemon=True).start()
        turn = next(self.turns)
        return sorted(self.pools[turn:] + self.pools[:turn], key=lambda pool: pool.has_failed)

    def _set_aside(self, pool: Pool, cause: object) -> None:
        if len(self.pools) > 1 and not pool.has_failed:
            pool.has_failed, pool.check_at = True, time.monotonic() + RECHECK
            log.warning("node failed", extra={"node": pool.node.url, "cause": str(cause)})

    def _check(self, pool: Pool) -> None:
        """It goes without credentials, since a 401 too shows that the node answers."""
        with suppress(OSError, Refusal):
            reply = self._send_to(pool, Request("HEAD", "/", "", {}, timeout=CONNECT_TIMEOUT, repeatable=True))
            if reply.status < 500 and pool.has_failed:
                pool.has_failed = False
                log.warning("node is back", extra={"node": pool.node.url})

    def _send_to(self, pool: Pool, request: Request) -> Reply:
        """Raises OSError only where another node may be asked."""
        repeatable = _may_repeat(request)
        # Asking again is cheaper than checking every idle connection first, where it is allowed.
        if connection := _take(pool, check=not repeatable):
            try:
                return _exchange(connection, request, repeatable)
            except OSError:
                _drop_idle(pool)
        return _exchange(Connection(pool.node, self.tls, pool.idle, request.timeout), request, repeatable)


def _may_repeat(request: Request) -> bool:
    return request.repeatable and isinstance(request.body, bytes)


def _is_not_serving(reply: Reply) -> bool:
    """Whether a node that is starting or stopping answered, or a gateway in its place. Lost shards are lost to all."""
    return reply.status in (502, 503) and b"search_phase_execution" not in reply.content()


def _exchange(connection: Connection, request: Request, repeatable: bool) -> Reply:
    try:
        return connection.exchange(request)
    except OSError as error:
        if is_overdue(error):
            reason = f"The cluster did not answer within {request.timeout:g} s. The request was not sent again."
            raise Refusal(504, "purport_upstream_timeout", reason) from None
        if repeatable:
            raise
        reason = f"The connection to the cluster failed: {error}. The request may have run, and was not sent again."
        raise Refusal(502, "purport_upstream_lost", reason) from None


def _take(pool: Pool, check: bool) -> Connection | None:
    while True:
        try:
            connection = pool.idle.pop()
        except IndexError:
            return None
        if time.monotonic() - connection.idle_since < LONGEST_IDLE and not (check and connection.is_stale()):
            return connection
        connection.socket.close()


def _drop_idle(pool: Pool) -> None:
    while connection := _take(pool, check=False):
        connection.socket.close()
