"""Makes each variant in a shop's export a whole product.

A variant is tied to its parent in one of three ways: it follows it with the same handle and no title (Shopify), it
names it in a `parent` column (WooCommerce), or the parent lists it as `sku=…` (Magento).
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import msgspec

from purport.ingest.names import hints, squeezed
from purport.ingest.rows import Record, Refused
from purport.ingest.scratch import Piles, Shelf
from purport.ingest.spool import Spool
from purport.model.json import Json

GROUP = "variant_group"
_HANDLES = ("handle", "urlhandle", "itemgroupid")
_PARENTS = ("parent", "parentid", "parentsku")
_OPTION_NAME = re.compile(r"((?:option|attribute)\d+)name")
_OPTION_VALUE = re.compile(r"(?:option|attribute)\d+values?")
_PAIR = re.compile(r"(?:^|[,;])\s?([^\W\d][\w -]{0,60})=")
_LISTED_SKU = re.compile(r"(?:^|\|)sku=([^,|]+)")
_NO_OPTION = "Default Title"
_NEVER_INHERITED = frozenset({"code", "variant", "stock", "packed"})


def with_whole_variants(spool: Spool, notes: list[str]) -> Spool:
    layout = _Layout(spool.names)
    if layout.store_view and layout.sku:
        total, spool = spool.total, Spool(_without_overrides(spool, layout.store_view, layout.sku))
        if left_out := total - spool.total:
            notes.append(f"left out {left_out:,} rows that only override a product in one {layout.store_view}.")
    if layout.handle or layout.parent or layout.lists or layout.options or layout.packed:
        return Spool(_whole_products(spool, layout))
    return spool


def variant_name(source: Json) -> str | None:
    """A handle and its options, such as `leather-anchor/Gold`."""
    options = [source[name] for name in sorted(source) if _OPTION_VALUE.fullmatch(squeezed(name))]
    if GROUP not in source or not options:
        return None
    return "/".join(str(part) for part in (source[GROUP], *options) if part != _NO_OPTION)


class _Layout:
    """The columns that tie variants together and hold their options."""

    def __init__(self, names: Collection[str]) -> None:
        self._named = named = {squeezed(name): name for name in names}
        self.parent = next((named[name] for name in _PARENTS if name in named), None)
        self.sku, self.id = named.get("sku", ""), named.get("id", "")
        self.store_view = named.get("storeviewcode")
        self.titles = [named[name] for name in ("title", "name") if name in named]
        self.lists = [name for name in names if self.sku and squeezed(name).endswith("variations")]
        self.packed = [name for name in names if "packed" in hints(name)]
        self.options = [
            (name, named[value])
            for short, name in named.items()
            if (found := _OPTION_NAME.fullmatch(short))
            for value in (f"{found[1]}value", f"{found[1]}values")
            if value in named
        ]
        # In a list of pans, `Handle` is a part of the product.
        has_variants = self.options or any("variant" in hints(name) for name in names)
        handles = (name for name in _HANDLES if name in named and (has_variants or name != "handle"))
        self.handle = named.get(next(handles, ""))

    def unpacked(self, fields: Json) -> Json:
        """With a field for each option and each packed attribute that is not a column already."""
        pairs = [
            (str(fields[name]), fields[value]) for name, value in self.options if name in fields and value in fields
        ]
        for column in self.packed:
            before, *parts = _PAIR.split(str(fields.get(column, "")))
            if not before:
                values = (value.strip('" ') for value in parts[1::2])
                pairs += zip(parts[::2], (value.split("|") if "|" in value else value for value in values), strict=True)
        added = {name.replace(".", " ").strip(" _"): value for name, value in pairs if value != ""}
        return fields | {name: value for name, value in added.items() if name and squeezed(name) not in self._named}

    def children(self, fields: Json) -> list[str]:
        return [sku for column in self.lists for sku in _LISTED_SKU.findall(str(fields.get(column, "")))]


def _without_overrides(spool: Spool, store_view: str, sku: str) -> Iterator[Record | Refused]:
    """A store view's row holds only what differs there, so as a duplicate it would blank the product."""
    skus = Shelf()
    for record in spool:
        if isinstance(record, Refused) or skus.put(str(record.fields.get(sku))) or store_view not in record.fields:
            yield record


def _whole_products(spool: Spool, layout: _Layout) -> Iterator[Record | Refused]:
    records: Iterable[Record | Refused] = _follow_handles(spool, layout) if layout.handle and layout.titles else spool
    parents = _shelve_parents(spool, layout) if layout.parent or layout.lists else None
    for record in records:
        if isinstance(record, Record):
            fields = layout.unpacked(record.fields)
            record = Record(record.line, _join_family(fields, parents, layout) if parents else fields)
        yield record


def _follow_handles(records: Spool, layout: _Layout) -> Iterator[Record | Refused]:
    """A row of pictures alone is folded into the row that opened its handle, and any other row inherits from that one.

    A sorted sheet has a handle's rows apart, so the records are read twice.
    """
    handle = layout.handle or ""
    firsts, pictures = Shelf(), Piles()
    for record in records:
        if isinstance(record, Record) and (key := str(record.fields.get(handle, ""))):
            if any(title in record.fields for title in layout.titles):
                firsts.put(key, msgspec.json.encode(record))
            elif _is_picture(record.fields, handle):
                pictures.add(key, msgspec.json.encode(record.fields))
    for record in records:
        if isinstance(record, Refused) or not (key := str(record.fields.get(handle, ""))):
            yield record
        elif any(title in record.fields for title in layout.titles) or not (first := firsts[key]):
            yield Record(record.line, _with_pictures(record.fields, pictures.take(key), handle) | {GROUP: key})
        elif not _is_picture(record.fields, handle):
            parent = msgspec.json.decode(first, type=Record).fields
            yield Record(record.line, _inherit(record.fields, parent) | {GROUP: key})


def _is_picture(fields: Json, handle: str) -> bool:
    return all(name == handle or "image" in hints(name) for name in fields)


def _with_pictures(fields: Json, pictures: Iterable[bytes], handle: str) -> Json:
    more: dict[str, list[object]] = {}
    for picture in pictures:
        for name, value in msgspec.json.decode(picture).items():
            if name != handle:
                more.setdefault(name, [fields[name]] if name in fields else []).append(value)
    return fields | {name: values if values[1:] else values[0] for name, values in more.items()}


def _shelve_parents(spool: Spool, layout: _Layout) -> Shelf:
    """Each parent's fields, under its own SKU and id, and its SKU under each child that it lists."""
    wanted, parents = Shelf(), Shelf()
    for _, fields in spool.records() if layout.parent else ():
        wanted.put(_parent_named(fields, layout))
    for _, fields in spool.records():
        children = layout.children(fields)
        for name in _own_names(fields, layout):
            if children or wanted[name] is not None:
                parents.put(f"parent {name}", msgspec.json.encode(layout.unpacked(fields)))
        for child in children:
            parents.put(f"child {child}", str(fields.get(layout.sku, "")))
    return parents


def _own_names(fields: Json, layout: _Layout) -> list[str]:
    return [str(fields[column]) for column in (layout.sku, layout.id) if column in fields]


def _parent_named(fields: Json, layout: _Layout) -> str:
    return str(fields.get(layout.parent or "", "")).removeprefix("id:")


def _join_family(fields: Json, parents: Shelf, layout: _Layout) -> Json:
    names = _own_names(fields, layout)
    above = _parent_named(fields, layout) or parents[f"child {fields.get(layout.sku)}"]
    for name in [above, *names] if above else names:
        if stored := parents[f"parent {name!s}"]:
            parent = msgspec.json.decode(stored)
            return {GROUP: _own_names(parent, layout)[0]} | _inherit(fields, parent)
    return fields


def _inherit(fields: Json, parent: Json) -> Json:
    """A variant with a price of its own takes no other: its parent's sale is not its own."""
    has_price = any("price" in hints(name) for name in fields)
    inherited = {name: value for name, value in parent.items() if name not in fields and _is_shared(name, has_price)}
    return fields | inherited


@lru_cache(maxsize=10_000)
def _is_shared(name: str, has_price: bool) -> bool:
    if "price" in hints(name):
        return not has_price
    return not hints(name) & _NEVER_INHERITED and not _OPTION_VALUE.fullmatch(squeezed(name))
