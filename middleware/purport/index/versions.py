"""The indexes that stand, stood or will stand behind one name."""

import re
from dataclasses import dataclass

from opensearchpy import NotFoundError, OpenSearch

from purport.index.manifest import Manifest, read_manifest, with_manifest
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.roles import Overrides, Roles

HIDDEN = "index.hidden"
WRITE_BLOCK = "index.blocks.write"
_FORBIDDEN = re.compile(r'^[-_+.]|[A-Z\\/*?"<>|,#:\s]')


@dataclass(frozen=True, slots=True)
class Version:
    index: str
    settings: Json  # flat
    mappings: Json
    aliases: Json
    manifest: Manifest | None

    @property
    def definition(self) -> Json:
        return {"settings": self.settings, "mappings": self.mappings}

    @property
    def shards(self) -> range:
        return range(int(self.settings["index.number_of_shards"]))

    @property
    def is_hidden(self) -> bool:
        return self.settings.get(HIDDEN) == "true"

    @property
    def is_blocked(self) -> bool:
        return self.settings.get(WRITE_BLOCK) == "true"


def read_versions(client: OpenSearch, expression: str) -> list[Version]:
    try:
        found = client.indices.get(index=expression, flat_settings=True, expand_wildcards="open,hidden")
    except NotFoundError:
        return []
    return [
        Version(index, body["settings"], body["mappings"], body["aliases"], read_manifest(body["mappings"]))
        for index, body in found.items()
    ]


def write_manifest(client: OpenSearch, version: Version, manifest: Manifest) -> None:
    client.indices.put_mapping(index=version.index, body={"_meta": with_manifest(version.mappings, manifest)["_meta"]})


class Versions:
    """A snapshot. purport numbers the indexes that it makes: `NAME-purport-1`, and so on."""

    def __init__(self, client: OpenSearch, name: str) -> None:
        if not name or _FORBIDDEN.search(name):
            raise PurportError(f"{name!r} cannot name an index. Use lower-case letters, digits, '-' and '_'.")
        self.name = name
        self._prefix = f"{name}-purport-"
        serving = read_versions(client, name)
        if len(serving) > 1:
            indexes = ", ".join(sorted(version.index for version in serving))
            raise PurportError(f"{name!r} stands for several indexes ({indexes}). Name one of them.")
        self.current = serving[0] if serving else None
        owner = self.current and self.current.manifest and self.current.manifest.name
        if self.current and owner and owner != name and self.current.index.startswith(f"{owner}-purport-"):
            raise PurportError(f"{name!r} belongs to the managed index {owner!r}. Use that name.")
        numbered = [version for version in read_versions(client, f"{self._prefix}*") if self._number(version.index)]
        self.own = sorted(numbered, key=lambda version: self._number(version.index))

    def _number(self, index: str) -> int:
        number = index.removeprefix(self._prefix)
        return int(number) if number != index and number.isdecimal() else 0

    def serving(self) -> Version:
        if self.current is None:
            raise PurportError(f"There is no index {self.name!r}. Make one with: purport index load {self.name} FILE")
        return self.current

    def managed(self) -> tuple[Version, Manifest]:
        current = self.serving()
        if current.manifest is None:
            raise PurportError(f"{self.name!r} is not managed. Make it so with: purport index upgrade {self.name}")
        if not self._number(current.index):
            raise PurportError(
                f"The proxy knows a managed index by its name. Make {self.name!r} an alias of {self._prefix}1, "
                f"or run: purport index upgrade {self.name}"
            )
        return current, current.manifest

    @property
    def is_concrete(self) -> bool:
        return self.current is not None and self.current.index == self.name

    @property
    def is_sites_alias(self) -> bool:
        """Whether the site knows its name to be an alias. Otherwise it takes the name for an index."""
        if self.current is None or self.is_concrete:
            return False
        return self.current not in self.own or bool(self.current.manifest and self.current.manifest.site_alias)

    @property
    def previous(self) -> str | None:
        return self.current.manifest.previous if self.current and self.current.manifest else None

    @property
    def unfinished(self) -> Version | None:
        """A build that never served. One that did is shown while it serves, and write-blocked afterwards."""
        last = self.own[-1] if self.own else None
        never_served = last and last.manifest and last.is_hidden and not last.aliases and not last.is_blocked
        return last if last and never_served and last.index != self.previous else None

    @property
    def obsolete(self) -> list[Version]:
        """Those that neither serve anything nor would after a rollback."""
        return [version for version in self.own if not version.aliases and version.index != self.previous]

    def holders(self, encoder: str | None) -> list[str]:
        everyone = [*self.own, *filter(None, [self.current])]
        return sorted({each.index for each in everyone if each.manifest and each.manifest.encoder == encoder})

    def new_manifest(self, roles: Roles, encoder: str | None, overrides: Overrides, site_mapping: bool) -> Manifest:
        site_alias = self.is_sites_alias
        return Manifest(
            self.name, roles, encoder, overrides=overrides, site_mapping=site_mapping, site_alias=site_alias
        )

    def next_names(self) -> tuple[str, str | None]:
        """The name of a new version, and the name under which the current one will be kept."""
        last = max((self._number(version.index) for version in self.own), default=0)
        index = f"{self._prefix}{last + 1 + self.is_concrete}"
        return index, self.kept_as(index)

    def kept_as(self, successor: str) -> str | None:
        """An alias cannot share a name with an index, so a concrete one is kept as a clone, one number lower."""
        if self.is_concrete:
            return f"{self._prefix}{self._number(successor) - 1}"
        return self.current.index if self.current else None
