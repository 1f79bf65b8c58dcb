"""Keeps one index a copy of another that is being written to."""

from collections.abc import Container, Iterator, Sequence

from opensearchpy import OpenSearch

from purport.index.bulk import Action, addresses_in, batched, fetch, overlapped, reason, same_version, send
from purport.index.definition import missing_fields, with_own_subfields, without_own_subfields
from purport.index.enrich import WITHOUT_VECTORS, Enricher, is_current, site_fields
from purport.index.ledger import Ledger
from purport.index.swap import end_filling
from purport.index.user import User
from purport.index.versions import Version, read_versions
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.picture import Sight
from purport.model.profile import FACTS

_FEW_CHANGES = 100  # few enough to copy while writes are blocked
_MAX_ROUNDS = 10


class Mirror:
    """It trusts nothing that the target holds, and writes only what differs, so a new one resumes any earlier one.

    A target that is not managed has no enricher. With `since`, only the changes after those sequence numbers, one for
    each shard, are copied, and the ids in `spared` stay in the target although the source lacks them.
    """

    def __init__(
        self,
        client: OpenSearch,
        source: Version,
        target: str,
        enricher: Enricher | None,
        since: Sequence[int] | None = None,
        spared: Container[str] = (),
    ) -> None:
        self._client = client
        self._source = source.index
        self._target = target
        self._enricher = enricher
        self._spared = spared
        self._is_whole = since is None
        self._ledger = Ledger(client, source, since)
        self.products = 0
        self.written = 0
        self.embedded = 0

    def follow(self, user: User) -> None:
        """Copy everything that differs."""
        user.begin("Comparing")
        self._ledger.update()
        self._delete_strays()
        self._apply(user, "Copying")

    def catch_up(self, user: User) -> None:
        """Copy what changed meanwhile, until little is left."""
        for _ in range(_MAX_ROUNDS):
            user.begin("Catching up")
            self._client.indices.refresh(index=self._target)
            self._ledger.update()
            if self._apply(user, "Catching up") < _FEW_CHANGES:
                break

    def finish(self, settings: Json) -> None:
        """For when the source takes no more writes: the target is completed, given these settings and verified."""
        self._ledger.update()
        self._apply(User(), "")
        end_filling(self._client, self._target, settings)
        self.products, expected = (self._client.count(index=index)["count"] for index in (self._target, self._source))
        if len(self._ledger) != expected or (self._is_whole and self.products != expected):
            raise PurportError(
                f"{self._target} has {self.products:,} products where {self._source} has {expected:,}, "
                "so nothing was swapped. Run the command again."
            )

    def _apply(self, user: User, step: str) -> int:
        self._add_new_fields()
        deleted = 0
        for addresses in batched(self._ledger.take_deleted()):
            self._send([({"delete": each}, None) for each in addresses])
            deleted += len(addresses)
        total, done = self._ledger.count_changed(), 0
        for read, written, embedded in overlapped(
            self._write, map(self._compare, batched(self._ledger.take_changed()))
        ):
            done += read
            self.written += written
            self.embedded += embedded
            user.progress(step, done, total)
        return deleted + done

    def _add_new_fields(self) -> None:
        source, target = (read_versions(self._client, index)[0] for index in (self._source, self._target))
        convert = with_own_subfields if target.manifest else without_own_subfields
        wanted = convert(source.mappings.get("properties", {}))
        if missing := missing_fields(wanted, target.mappings.get("properties", {})):
            self._client.indices.put_mapping(index=self._target, body={"properties": missing})

    def _delete_strays(self) -> None:
        self._client.indices.refresh(index=self._target)
        strays = (
            each
            for each in addresses_in(self._client, self._target)
            if each not in self._ledger and each["_id"] not in self._spared
        )
        for addresses in batched(strays):
            self._send([({"delete": each}, None) for each in addresses])

    def _compare(self, changed: list[tuple[Json, bool]]) -> tuple[int, list[Action]]:
        addresses = [each for each, _ in changed]
        originals = fetch(self._client, self._source, addresses, _source_excludes=FACTS)
        copies = fetch(self._client, self._target, addresses, **WITHOUT_VECTORS)
        present = ((each["_id"], each["_source"]) for each in originals if each)
        sights = self._enricher.gallery.look(present) if self._enricher else {}
        actions = [
            action
            for (where, is_new), original, copy in zip(changed, originals, copies, strict=True)
            for action in self._actions(where, is_new, original, copy, sights)
        ]
        return len(changed), actions

    def _actions(
        self, where: Json, is_new: bool, original: Json | None, copy: Json | None, sights: dict[str, Sight]
    ) -> Iterator[Action]:
        # A version cannot go down, as it does when a product is deleted and made again.
        if copy and (original is None or copy["_version"] > original["_version"]):
            yield {"delete": where}, None
            copy = None
        if original is None:
            return
        document = site_fields(original["_source"])
        facts = self._enricher.facts(where["_id"], document, sights, count=is_new) if self._enricher else None
        stored = copy["_source"] if copy and copy["_version"] == original["_version"] else None
        if stored is not None and site_fields(stored) == document and (facts is None or is_current(stored, facts)):
            return
        yield same_version(original), document if facts is None else {**document, FACTS: facts}

    def _write(self, compared: tuple[int, list[Action]]) -> tuple[int, int, int]:
        read, actions = compared
        documents = [document for _, document in actions if document is not None]
        embedded = self._enricher.add_vectors(documents) if self._enricher else 0
        # Apart, since a 429 on a delete would otherwise put it after the write that it makes room for.
        self._send([action for action in actions if action[1] is None])
        self._send([action for action in actions if action[1] is not None])
        return read, len(documents), embedded

    def _send(self, actions: list[Action]) -> None:
        for refused in send(self._client, self._target, actions, pipeline="_none"):
            raise PurportError(
                f"{self._target} refused product {refused['_id']!r}: {reason(refused)}. Nothing was swapped. "
                "Correct the product or the mapping, and run the command again."
            )
