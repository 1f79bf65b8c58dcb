"""The sights of products' pictures: found again in the index where a picture is unchanged, else made afresh."""

import math
import os
import re
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Semaphore
from typing import TYPE_CHECKING, Literal

import msgspec
from opensearchpy import OpenSearch

from purport import vision
from purport.catalogue.pictures import PictureFacts
from purport.catalogue.product import read_product, values_at
from purport.index.held import digest, held_facts
from purport.index.manifest import Manifest
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.picture import KEY_FIELD, PICTURE, Sight
from purport.model.profile import FACTS
from purport.model.roles import Role, Roles
from purport.model.vector import VECTOR, vector_field, vector_key
from purport.rewrite.depictions import load_depictions
from purport.vision.fetch import Fetcher, shown
from purport.vision.limits import BadPicture

if TYPE_CHECKING:
    from purport.vision.analyst import Analyst

MOST_PICTURES = 4  # of one product
_DOWNLOADS = 8
# Exports put several addresses in one cell. A comma may also stand inside one, as in `/w_300,h_300/a.jpg`.
_BETWEEN = re.compile(
    r"(?<=\.jpg|jpeg|\.png|webp|\.gif|avif|\.bmp|\.tif|tiff)\s?[,;|\s]\s*|[,;|\s](?=https?://)|[\r\n]", re.IGNORECASE
)
_QUOTED = re.compile(r"\"([^\"]*)\"|'([^']*)'")


@dataclass(frozen=True, slots=True)
class Access:
    """Where pictures may be fetched from, and how much of the machine they may take."""

    hosts: tuple[str, ...] = ()
    files: Literal["inside", "anywhere"] | None = "inside"  # the image root
    reread: bool = False  # even those that seem unchanged
    detects: bool = True  # objects, which takes 300 MB
    threads: int = os.cpu_count() or 1
    seconds: float = math.inf  # for one batch of products


@dataclass(frozen=True, slots=True)
class Problem:
    id: str
    picture: str
    cause: str


@dataclass(slots=True)
class PictureReport:
    analysed: int = 0
    without_objects: str | None = None  # why the detector could not be had
    problems: list[Problem] = field(default_factory=list)


def addresses(source: Json, roles: Roles) -> list[str]:
    """Those in the first image field that has any."""
    for path in roles.of(Role.IMAGE):
        cells = [value.strip() for value in values_at(source, path) if isinstance(value, str)]
        pieces = (piece.strip(" ,;|") for cell in cells for piece in _split(cell))
        if found := list(dict.fromkeys(filter(None, pieces))):
            return found[:MOST_PICTURES]
    return []


def _split(cell: str) -> list[str]:
    if cell.startswith("[") and cell.endswith("]"):  # a list, as JSON or pandas writes it
        return [(double or single).replace("\\/", "/") for double, single in _QUOTED.findall(cell)]
    return [cell] if cell.startswith("data:") else _BETWEEN.split(cell)


class Gallery:
    def __init__(self, client: OpenSearch, manifest: Manifest, holders: Sequence[str], access: Access) -> None:
        self._client = client
        self._manifest = manifest
        self._holders = holders
        self._access = access
        root = manifest.pictures.root if manifest.pictures else None
        self._fetcher = Fetcher(root, access.hosts, access.files, min(20, access.seconds))
        self._cores = Semaphore(access.threads)
        self._analyst: Analyst | None = None
        self.report = PictureReport()

    def key(self, source: Json) -> str | None:
        found = addresses(source, self._manifest.roles) if self._manifest.pictures else []
        return digest(found) if found else None

    def look(self, products: Iterable[tuple[str, Json]]) -> dict[str, Sight]:
        """By key. A product whose pictures cannot be had gets none, and a line in the report."""
        wanted = {key: (id, source) for id, source in products if (key := self.key(source))}
        if not wanted:
            return {}
        if self._analyst is None and self._manifest.pictures and vision.is_installed():
            from purport.vision.analyst import Analyst  # needs the extra

            self._analyst = Analyst(self._manifest.pictures.model, self._access.detects)
        held, deadline = self._held(list(wanted)), time.monotonic() + self._access.seconds
        with ThreadPoolExecutor(max(_DOWNLOADS, self._access.threads)) as pool:
            sights = list(pool.map(lambda key: self._sight(key, *wanted[key], held.get(key), deadline), wanted))
        self.report.analysed += sum(sight is not held.get(sight.key) for sight in sights if sight)
        self.report.without_objects = self._analyst.trouble if self._analyst else None
        return {sight.key: sight for sight in sights if sight}

    def _held(self, keys: list[str]) -> dict[str, Sight]:
        looks = self._manifest.looks
        fields = [f"{FACTS}.{PICTURE}", *([vector_field(looks)] if looks else [])]
        held = {}
        for facts in held_facts(self._client, self._holders, KEY_FIELD, keys, fields):
            look = (facts.get(VECTOR) or {}).get(vector_key(looks or ""))
            sight = msgspec.convert({**facts[PICTURE], "look": look or ()}, Sight)
            held[sight.key] = sight
        return held

    def _sight(self, key: str, id: str, source: Json, held: Sight | None, deadline: float) -> Sight | None:
        found = addresses(source, self._manifest.roles)
        stamps = [self._fetcher.stamp(address) for address in found]
        stamp = digest(stamps) if any(stamps) else ""
        # A catalogue file says where its pictures are. Any other command may run where they cannot be seen.
        is_out_of_sight = None in stamps and self._access.files != "anywhere"
        if self._analyst is None or (held and is_out_of_sight):
            return held
        unchanged = held if held and held.stamp == stamp else None
        if unchanged and not self._access.reread and self._is_complete(unchanged):
            return unchanged
        is_untitled = not PictureFacts(load_depictions()).title_words(read_product(id, source, self._manifest.roles))
        sight = Sight(key, stamp)
        for address in found:
            try:
                _check(deadline)
                data = self._fetcher.read(address)
                with self._cores:
                    _check(deadline)
                    sight = self._analyst.add(sight, data, is_untitled)
            except PurportError as error:
                self.report.problems.append(Problem(id, shown(address), str(error)))
        return sight if sight.look else unchanged

    def _is_complete(self, sight: Sight) -> bool:
        return not (sight.lacks_objects and self._access.detects) and bool(sight.look or not self._manifest.looks)


def _check(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise BadPicture("There was no time left for the picture. `purport index sync` will read it.")
