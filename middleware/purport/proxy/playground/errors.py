"""What went wrong behind the playground, as a refusal that says what to do."""

from contextlib import suppress

from opensearchpy import ConnectionError as Unreachable
from opensearchpy import TransportError

from purport.engine.state import StateChanged
from purport.model.errors import PurportError
from purport.proxy.wire.messages import MISTAKE, Refusal

NEEDS_LOGIN = "purport_login_needed"


def refusal_for(error: PurportError | TransportError) -> Refusal:
    if isinstance(error, StateChanged):
        return Refusal(409, "purport_changed_meanwhile", str(error))
    if isinstance(error, PurportError):
        return Refusal.of(error)
    if isinstance(error, Unreachable):
        return Refusal(502, "purport_upstream_unavailable", "purport cannot reach the cluster. Check that it is up.")
    if error.status_code in (401, 403):
        reason = "The cluster wants a login that may read this index and purport's own, and write that to save rules."
        return Refusal(int(error.status_code), NEEDS_LOGIN, reason)
    if error.status_code == 400:
        return Refusal(400, MISTAKE, f"The cluster refused the request: {cause_of(error)}")
    return Refusal(502, "purport_upstream_refused", f"The cluster answered {error.status_code}: {cause_of(error)}")


def cause_of(error: TransportError) -> str:
    with suppress(LookupError, TypeError):
        return str(error.info["error"]["root_cause"][0]["reason"])  # type: ignore[index]
    return str(error.error)[:200]
