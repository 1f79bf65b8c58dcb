"""Gives each product its id."""

from collections import Counter
from difflib import get_close_matches
from hashlib import blake2b

import msgspec

from purport.ingest.columns import ROUNDED_CODE, BadValue
from purport.ingest.names import hints, listed, squeezed
from purport.ingest.rows import FileFault
from purport.ingest.scratch import Shelf, Tally
from purport.ingest.spool import Spool
from purport.ingest.variants import variant_name
from purport.model.json import Json

MAX_ID_BYTES = 512  # the cluster's limit
_NEARLY_ALL = 0.9
_NAMING = frozenset({"title", "option", "code"})


def key_column(spool: Spool, chosen: str | None) -> str | None:
    """`id`, or else the best-known kind of key that tells about as many products apart as any other."""
    names = spool.names
    if chosen is not None and chosen not in names:
        near = get_close_matches(chosen, names, n=1, cutoff=0)
        raise FileFault(f"--id-column names {chosen!r}, which the file lacks. Did you mean {''.join(near)!r}?")
    order = listed("keys")
    keys = sorted((name for name in names if squeezed(name) in order), key=lambda name: order.index(squeezed(name)))
    if chosen or len(keys) < 2 or squeezed(keys[0]) == "id":
        return chosen or next(iter(keys), None)
    seen = Shelf()
    distinct = Counter(
        name for _, fields in spool.records() for name in keys if name in fields and seen.put(f"{name}={fields[name]}")
    )
    return next(name for name in keys if distinct[name] >= _NEARLY_ALL * max(distinct.values(), default=0))


class Ids:
    """Used for one pass over the products, in the file's order."""

    def __init__(self, column: str | None, is_required: bool) -> None:
        self._column, self._is_required = column, is_required
        self._made = Tally()

    def of(self, source: Json) -> str:
        value = source.get(self._column) if self._column else None
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        id = "" if value is None else str(value).strip()
        if not id and self._is_required:
            raise BadValue(f"the row has no {self._column}")
        if isinstance(value, dict | list | bool) or len(id.encode()) > MAX_ID_BYTES:
            raise BadValue(f"{self._column} must be a number or a text of at most {MAX_ID_BYTES} bytes")
        if ROUNDED_CODE.fullmatch(id):
            raise BadValue(f"{self._column} is {id!r}, which a spreadsheet has rounded. Export the column as text")
        return id or self._make(source)

    def _make(self, source: Json) -> str:
        """From what names the product, so that it outlasts a change of price, stock or order."""
        name = variant_name(source)
        if not name or len(name.encode()) > MAX_ID_BYTES // 2:
            naming = {column: value for column, value in source.items() if hints(column) & _NAMING}
            name = blake2b(msgspec.json.encode(naming or source, order="sorted"), digest_size=8).hexdigest()
        count = self._made.count(name)
        return name if count == 1 else f"{name}~{count}"
