"""Pictures that a catalogue names by a path, which a browser cannot fetch by itself."""

import io
from base64 import b64encode
from functools import partial
from typing import Annotated

import msgspec

from purport import vision
from purport.examples.turns import in_turn
from purport.index.gallery import addresses
from purport.index.versions import read_versions
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.proxy.playground.shop import Shop
from purport.vision.fetch import Fetcher, is_url

SIZE = (320, 320)


class Wanted(msgspec.Struct, forbid_unknown_fields=True):
    ids: Annotated[list[str], msgspec.Meta(max_length=24)]


def thumbnails(shop: Shop, wanted: Wanted) -> Json:
    """By id, an address to show. Only files inside the index's image root are read, and no host is asked."""
    manifests = [version.manifest for version in read_versions(shop.client, shop.index) if shop.profile.managed]
    root = next((each.pictures.root for each in manifests if each and each.pictures), None)
    if root is None:
        return {"pictures": {}}
    hits = shop.products(wanted.ids)
    paths = {hit["_id"]: path for hit in hits for path in addresses(hit["_source"], shop.profile.roles)[:1]}
    return {"pictures": {id: url for id, path in paths.items() if (url := in_turn(partial(_shown, root, path)))}}


def _shown(root: str, path: str) -> str | None:
    if is_url(root):
        return f"{root.rstrip('/')}/{path.lstrip('/')}"
    if not vision.is_installed():
        return None
    from purport.vision.decode import open_picture  # needs the extra

    try:
        picture = open_picture(Fetcher(root, hosts=(), files="inside").read(path))
    except PurportError:
        return None
    picture.thumbnail(SIZE)
    picture.save(file := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"
