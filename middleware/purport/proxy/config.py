"""What an operator chooses about a proxy."""

from dataclasses import dataclass, field

from purport.model.settings import Settings
from purport.model.stopwatch import BUDGET
from purport.proxy.wire.messages import MAX_BODY


@dataclass(frozen=True, slots=True)
class Config:
    upstream: str = field(default="http://127.0.0.1:9200", repr=False)
    settings: Settings = field(default_factory=Settings)
    shadow: bool = False
    rollout: float = 100.0  # the percentage of traffic that is rewritten
    rollout_header: str | None = None  # names the shopper; without it, traffic is split by the typed text
    log_days: int = 14  # 0: keep no query log
    ubi_days: int = 90  # 0: keep no UBI queries and events
    timeout: float = 60.0  # seconds that the cluster has for a search
    budget: float = BUDGET  # seconds for rewriting a request, probes included
    max_body: int = MAX_BODY
    publish_address: str | None = None  # what sniffing clients are told; by default, the address that they used
    image_hosts: tuple[str, ...] = ()  # from which the pictures of written products may be fetched
    caller_token: str | None = field(default=None, repr=False)  # admits callers while requests are signed
    admin_token: str | None = field(default=None, repr=False)  # admits those who change rules and other stored state
