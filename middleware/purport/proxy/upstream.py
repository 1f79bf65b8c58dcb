"""Sends callers' requests to the cluster's nodes. Reads fail over; a write is sent at most once."""

import itertools
import logging
import time
from dataclasses import dataclass, field

from purport.engine.client import Cluster, Node
from purport.proxy.connection import Connection
from purport.proxy.messages import Refusal, Reply, Request
from purport.proxy.signing import sign

REST = 5.0  # seconds for which a node that failed is tried last
LONGEST_IDLE = 50.0  # load balancers drop an idle connection after a minute or more, some without a word

log = logging.getLogger("purport")


@dataclass(slots=True)
class Pool:
    node: Node
    idle: list[Connection] = field(default_factory=list)
    rests_until: float = 0.0


class Upstream:
    """Holds none of purport's own credentials, but for a SigV4 key that the operator chose to share."""

    def __init__(self, cluster: Cluster) -> None:
        self.pools = [Pool(node) for node in cluster.nodes]
        self.tls = cluster.tls_context()
        self.signer = cluster.signer()
        self.turns = itertools.cycle(range(len(self.pools)))

    def send(self, request: Request) -> Reply:
        failure: OSError | None = None
        for pool in self._in_turn():
            signed = sign(request, pool.node, self.signer) if self.signer else request
            try:
                return self._send_to(pool, signed)
            except OSError as error:
                failure = error
                _rest(pool, error)
            except Refusal as refusal:
                if refusal.status >= 500:
                    _rest(pool, refusal)
                raise
        raise Refusal(502, "purport_upstream_unavailable", f"purport cannot reach the cluster: {failure}")

    def _in_turn(self) -> list[Pool]:
        if len(self.pools) == 1:
            return self.pools
        turn, now = next(self.turns), time.monotonic()
        return sorted(self.pools[turn:] + self.pools[:turn], key=lambda pool: pool.rests_until > now)

    def _send_to(self, pool: Pool, request: Request) -> Reply:
        """Raises OSError only where another node may be asked."""
        repeatable = request.repeatable and isinstance(request.body, bytes)
        # Asking again is cheaper than checking every idle connection first, where it is allowed.
        if connection := _take(pool, check=not repeatable):
            try:
                return _exchange(connection, request, repeatable)
            except OSError:
                _drop_idle(pool)
        return _exchange(Connection(pool.node, self.tls, pool.idle), request, repeatable)


def _rest(pool: Pool, error: Exception) -> None:
    if (now := time.monotonic()) > pool.rests_until:
        pool.rests_until = now + REST
        log.warning("node failed", extra={"node": pool.node.url, "cause": str(error)})


def _exchange(connection: Connection, request: Request, repeatable: bool) -> Reply:
    try:
        return connection.exchange(request)
    except TimeoutError:
        reason = f"The cluster did not answer within {request.timeout:g} s. The request was not sent again."
        raise Refusal(504, "purport_upstream_timeout", reason) from None
    except OSError as error:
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
