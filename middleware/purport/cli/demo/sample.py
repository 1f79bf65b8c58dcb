"""The sample shop: the same few hundred products on every run."""

import random
import string
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from purport.cli.demo.drawing import picture_of
from purport.model.json import Json

SHOP = tomllib.loads(files(__package__).joinpath("sample.toml").read_text(encoding="utf-8"))
PRODUCTS_PER_KIND = 24
FIRST_MODEL = 4100
TEMPLATES = ("title", "description", "ingredients")


def sample_searches(has_vectors: bool) -> dict[str, str]:
    return dict(SHOP["searches"] + SHOP["searches_by_meaning"] * has_vectors)


def sample_products() -> Iterator[Json]:
    for kind in SHOP["kinds"]:
        chance = random.Random(kind["code"])
        drafts = (_draft(SHOP["common"] | kind, chance) for _ in range(kind.get("count", PRODUCTS_PER_KIND)))
        distinct = {draft["title"]: draft for draft in drafts}
        for number, draft in enumerate(distinct.values(), FIRST_MODEL):
            code = f"{kind['code']}-{number}"
            yield {"id": code.lower(), "sku": code, **draft, "image": picture_of(draft["title"])}


def _draft(kind: Json, chance: random.Random) -> Json:
    templates = {field: kind[field] for field in TEMPLATES if field in kind}
    slots = [slot for text in templates.values() for _, slot, _, _ in string.Formatter().parse(text) if slot]
    choices = {slot: str(chance.choice(kind[slot])) for slot in slots}
    in_prose = {slot: choice.lower() for slot, choice in choices.items()}
    texts = {field: text.format_map(choices if field == "title" else in_prose) for field, text in templates.items()}
    return {
        **{field: text[0].upper() + text[1:] for field, text in texts.items()},
        **({"color": choices["color"]} if "color" in choices else {}),
        "brand": chance.choice(kind["brand"]),
        "category": kind["category"],
        "price": chance.randint(*kind["price"]) + chance.choice((0.0, 0.5, 0.99)),
        "currency": "USD",
        "rating": chance.randint(30, 50) / 10,
        "in_stock": chance.random() > 0.1,
    }
