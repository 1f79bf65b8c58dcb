"""The catalogue and the files that the manual's examples name."""

import base64
import csv
import gzip
import json
from itertools import cycle, islice, product
from pathlib import Path

from purport.cli.demo.drawing import picture_of

TITLES = [
    *map(" ".join, product(["Oak", "Walnut", "Pine"], ["Writing Desk", "Standing Desk", "Laptop Desk", "Shelf"])),
    *map(" ".join, product(["Red", "Navy", "Green"], ["Wrap Dress", "Maxi Dress", "Sofa", "Jacket"])),
]
PRODUCTS = [
    {
        "id": str(1001 + number),
        "title": title,
        "description": f"A well made {title.lower()}.",
        "sku": f"PR-{4100 + number}",
        "supplier_ref": f"S{70_000 + number}",
        "brand": ["Larkmoor", "Acme", "Oakhollow"][number % 3],
        "category": title.split()[-1],
        "price": 19.5 + number * 37 % 230,
        "rating": 3.0 + number % 5 / 2,
        "ship_days": 1 + number % 7,
        "shop": "south" if number % 4 == 3 else "north",
        "visible": True,
    }
    for number, title in enumerate(islice(cycle(TITLES), 60))
]
# Shoppers have words of their own, so that there is something to learn.
CHOICES = {"oak desk": "1001", "walnut shelf": "1008", "navy sofa": "1019", "sunday best": "1013"}
CLICKS = [(f"u{number}", *choice) for number, choice in enumerate(islice(cycle(CHOICES.items()), 200))]
UBI_RECORDS = [
    record
    for user, query, id in CLICKS
    for record in (
        {"query_id": user, "client_id": user, "user_query": query},
        {
            "action_name": "click",
            "query_id": user,
            "client_id": user,
            "event_attributes": {"object": {"object_id": id}},
        },
    )
]


def write_files(with_pictures):
    """Into the working folder."""
    rows = [
        row | {"image": picture_of(row["title"]) if with_pictures and row["id"] < "1005" else ""} for row in PRODUCTS
    ]
    _write_table("catalogue.csv", [rows[0].keys(), *(row.values() for row in rows)])
    _write_table("judgments.csv", [("query", "docid", "rating"), *((*choice, 3) for choice in CHOICES.items())])
    _write_table("clicks.csv", [("user", "query", "id"), *CLICKS])
    Path("clicks.csv.gz").write_bytes(gzip.compress(Path("clicks.csv").read_bytes()))
    Path("qrels.txt").write_text("301 0 1001 2\n")
    Path("topics.tsv").write_text("301\toak desk\n")
    Path("changes.json").write_text(json.dumps({"settings": {"index": {"refresh_interval": "5s"}}}))
    Path("shoe.jpg").write_bytes(base64.b64decode(picture_of("Red Running Shoes").partition(",")[2]))


def _write_table(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
