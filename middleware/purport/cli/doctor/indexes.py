"""Checks of what purport has stored about an index."""

import shlex
from collections.abc import Iterator

from opensearchpy import OpenSearch

from purport.cli.doctor.finding import Finding
from purport.engine.state import DamagedState, StateStore
from purport.index.manifest import read_manifest
from purport.index.profiles import load_attachment, load_profile, read_fingerprint, read_mappings
from purport.library.names import read_names
from purport.model.learned import KIND as LEARNED
from purport.model.learned import Learned
from purport.model.profile import Profile
from purport.model.rules import Rules


def known(client: OpenSearch) -> list[str]:
    return sorted(name for kind, name in StateStore(client).revisions() if kind == "profile")


def examine(client: OpenSearch, asked: str, known: list[str], profiles: list[Profile]) -> Iterator[Finding]:
    """Adds the index's profile to `profiles`, if it can be read."""
    name = asked if asked in known else read_names(client, dict.fromkeys(known, ())).profile_for(asked) or asked
    check, quoted = f"index {asked}", shlex.quote(name)
    attachment = load_attachment(client, name)
    source = next((alias for alias in attachment.aliases if client.indices.exists(index=alias)), name)
    if name in known and not client.indices.exists(index=source, allow_no_indices=False):
        fix = f"Create it again, or run `purport detach {quoted}`."
        yield Finding(check, "warning", "It has a profile, but the cluster no longer has it.", fix)
        return
    is_managed = any(map(read_manifest, read_mappings(client, source).values()))
    renew = f"Run `purport {'index sync' if is_managed else 'attach'} {quoted}`."
    try:
        profile = load_profile(client, name)
    except DamagedState:
        yield Finding(check, "failed", "Its profile is damaged.", renew)
        return
    if profile is None:
        yield Finding(check, "failed", "It has no profile, so its searches pass through.", renew)
        return
    profiles.append(profile)
    now, then = read_fingerprint(client, source), attachment.fingerprint
    if now == then:
        kind = "Managed" if profile.managed else "Attached"
        yield Finding(check, "ok", f"{kind}, with a current profile of {now.products:,} products.")
    else:
        changed = "mapping has" if now.shape != then.shape else "products have"
        detail = f"Its {changed} changed since its profile was made."
        yield Finding(check, "warning", detail, f"{renew} A running proxy renews the profile by itself.")
    if not (profile.roles.prices or profile.vocabulary.is_an_office):
        fix = f"Run `purport {'index upgrade' if is_managed else 'attach'} {quoted} --price-field FIELD`."
        yield Finding(check, "note", "It has no price field, so typed prices do not filter.", fix)
    yield from _others(StateStore(client), check, name)


def _others(store: StateStore, check: str, name: str) -> Iterator[Finding]:
    for kind, type, what, command in (
        ("rules", Rules, "Its rules are", "rules import"),
        (LEARNED, Learned, "Its learned model is", "learn"),
    ):
        try:
            store.get(kind, name, type)
        except DamagedState:
            yield Finding(check, "failed", f"{what} damaged.", f"Run `purport {command} {shlex.quote(name)} FILE`.")
