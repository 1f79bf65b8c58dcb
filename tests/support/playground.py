"""A small shop for the playground's tests, one of whose products is hostile."""

from dataclasses import dataclass

MARKUP = "<img src=x onerror=\"document.title='broken into'\">"
SCRIPT_URL = "javascript:document.title='broken into'"
TEXT = "oak desk under $200"


def _product(title, price, category, sku, **rest):
    return {"title": title, "price": price, "category": category, "sku": sku, "shop": "north", **rest}


PRODUCTS = {
    "cheap": _product("Oak desk", 150.0, "Desks", "DK-1001", image="data:image/gif;base64,R0lGODlhAQABAAAAACw="),
    "dear": _product("Oak desk 200 under shelf", 480.0, "Desks", "DK-1002"),
    "south": _product("Small oak writing desk", 120.0, "Desks", "DK-1003", shop="south"),
    "leather": _product("Pine desk with leather top", 90.0, "Desks", "DK-1004"),
    "lamp": _product("Steel lamp", 30.0, "Lamps", "LP-2001", url="https://shop.invalid/lamp"),
    "a'\"<b>, #1": _product(
        f"Rogue stool {MARKUP.replace('<', '&lt;')}", 5.0, "Stools", "ST-3001", image=SCRIPT_URL, url=SCRIPT_URL
    ),
}
_TYPES = {"title": "text", "price": "float", **dict.fromkeys(("category", "sku", "shop", "image", "url"), "keyword")}
MAPPING = {"properties": {name: {"type": kind} for name, kind in _TYPES.items()}}


def in_the_north(text=TEXT):
    return {"query": {"bool": {"must": {"match": {"title": text}}, "filter": {"term": {"shop": "north"}}}}}


def ids(side):
    return [hit["id"] for hit in side["hits"]]


@dataclass
class Api:
    proxy: object
    index: str

    def __call__(self, method, path, body=None, **options):
        return self.proxy(method, f"/_purport/api/indexes/{self.index}/{path}", body, **options)

    def get(self, path):
        return self("GET", path).json

    def post(self, path, **body):
        return self("POST", path, body).json

    def save(self, text, set="playground"):
        return self("PUT", "rules", {"set": set, "text": text, "revision": self.get(f"rules?set={set}")["revision"]})
