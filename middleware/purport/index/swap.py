"""Building a version out of sight, and giving it the name."""

from collections.abc import Callable

from opensearchpy import OpenSearch

from purport.index.lease import Lease
from purport.index.meanwhile import forget_dropped
from purport.index.user import User
from purport.index.versions import HIDDEN, WRITE_BLOCK, Version, Versions, read_versions
from purport.model.errors import PurportError
from purport.model.json import Json

# While an index is filled it is not refreshed, runs no pipeline a second time, and forgets a deleted version at once.
WHILE_FILLING = {"index.refresh_interval": "-1", "index.final_pipeline": "_none", "index.gc_deletes": "-1"}
_REPLICAS = ("index.number_of_replicas", "index.auto_expand_replicas")


def create(client: OpenSearch, versions: Versions, index: str, definition: Json) -> None:
    """Hidden, so that a search over a pattern does not find each product twice."""
    client.indices.create(index=index, body={**definition, "settings": definition["settings"] | {HIDDEN: True}})
    client.indices.delete_alias(index=index, name="_all", ignore=404)  # those that an index template gave it
    if versions.unfinished:
        client.indices.refresh(index=versions.unfinished.index)  # so that its vectors can be reused


def begin_filling(client: OpenSearch, index: str) -> None:
    client.indices.put_settings(index=index, body=WHILE_FILLING | {WRITE_BLOCK: None})


def end_filling(client: OpenSearch, index: str, settings: Json) -> None:
    client.indices.put_settings(index=index, body={key: settings.get(key) for key in WHILE_FILLING})
    client.indices.refresh(index=index)


def discard_unfinished(client: OpenSearch, versions: Versions) -> None:
    """Delete a half-built index that an earlier run left. It never served, and holds nothing of its own."""
    if versions.unfinished:
        client.indices.delete(index=versions.unfinished.index)


def ask_to_replace(versions: Versions, kept_as: str | None, user: User) -> None:
    name = versions.name
    fate = f"will be replaced by an alias, and a copy of it kept as {kept_as}"
    if not versions.is_concrete:
        fate = f"will be moved away from {kept_as}, which purport did not make and keeps read-only"
    if not user.confirm(f"{name!r} {fate}. Go on?"):
        raise PurportError(f"Nothing was changed. With --yes, {name!r} {fate}.")


def swap(
    client: OpenSearch,
    lease: Lease,
    versions: Versions,
    target: str,
    kept_as: str | None,
    user: User,
    finish: Callable[[], None],
) -> None:
    """Move the name, and every other alias of its index, in one step. The old index stays write-blocked.

    `finish` completes the target, once the old index takes no more writes.
    """
    name = versions.name
    if versions.current is None:
        finish()
        lease.renew()
        client.indices.update_aliases(body={"actions": [{"add": {"index": target, "alias": name}}]})
        show_only_serving(client, name)
        return
    old = versions.current.index
    user.begin("Blocking writes")
    lease.block(old)
    user.begin("Last catch-up")
    finish()
    now = read_versions(client, name)
    if [version.index for version in now] != [old]:
        raise PurportError(f"Something else moved {name!r} away from {old} meanwhile. Nothing was swapped.")
    aliases = now[0].aliases
    actions: list[Json] = [{"add": {"index": target, "alias": alias, **rules}} for alias, rules in aliases.items()]
    if versions.is_concrete and kept_as:
        user.begin("Cloning")
        _clone(client, now[0], kept_as)
        actions += [{"add": {"index": target, "alias": name}}, {"remove_index": {"index": old}}]
    else:
        actions += [{"remove": {"index": old, "alias": alias, "must_exist": True}} for alias in aliases]
    user.begin("Swapping")
    lease.renew()
    client.indices.update_aliases(body={"actions": actions})
    user.begin("Tidying")
    show_only_serving(client, name)
    forget_dropped(client, old)


def _clone(client: OpenSearch, original: Version, copy: str) -> None:
    # A copy by this name was left by a run that died before its swap, and lacks the writes made since.
    client.indices.delete(index=copy, ignore=404)
    settings = {key: original.settings[key] for key in _REPLICAS if key in original.settings} | {HIDDEN: True}
    client.indices.clone(index=original.index, target=copy, body={"settings": settings})
    health = client.cluster.health(index=copy, wait_for_status="yellow", wait_for_active_shards=len(original.shards))
    if health["active_primary_shards"] < len(original.shards):
        raise PurportError(f"The copy {copy} did not start, so {original.index} was left as it is. Run this again.")


def show_only_serving(client: OpenSearch, name: str) -> None:
    for version in Versions(client, name).own:
        if version.is_hidden == bool(version.aliases):
            client.indices.put_settings(index=version.index, body={HIDDEN: not version.aliases})
