"""Measures search by example and the map on the fashion pictures, and times each call.

python benchmarks/examples.py [--copies 300] [--index NAME]

Each title is cut down to its article type, so that colour and cut are only in the pixels. `--index` names an index that
is loaded so already, and is only read.
"""

import argparse
import gzip
import io
import json
import random
import statistics
import tempfile
import time
import zipfile
from collections import defaultdict
from contextlib import closing, nullcontext
from pathlib import Path

import numpy as np
from common import SCOREBOARD, UPSTREAM, percentile, scratch_name
from PIL import Image
from sklearn.manifold import TSNE, trustworthiness

from purport.engine.client import connect
from purport.examples.layout import distances_between, groups_of, places_of
from purport.examples.likeness import measure
from purport.index.choices import Choices
from purport.index.load import load_index
from purport.library import Catalogues
from purport.library.live import LiveRewriter
from purport.model.profile import FACTS

FASHION = SCOREBOARD.parent / "data" / "fashion"
LEAST_RELEVANT = 8


def load(client, name, products, pictures):
    with tempfile.TemporaryDirectory() as folder:
        pictures.extractall(folder)
        rows = ({"id": id, "title": one["articleType"], "image": f"{id}.jpg"} for id, one in products.items())
        path = Path(folder, "products.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        load_index(client, name, path, Choices())


def damaged(data, chance, least_side):
    """Each side is cut to between `least_side` and 95% at a random place, and saved as a JPEG of quality 30 to 70."""
    picture = Image.open(io.BytesIO(data))
    width, height = (round(side * chance.uniform(least_side, 0.95)) for side in picture.size)
    left, top = chance.randint(0, picture.width - width), chance.randint(0, picture.height - height)
    copy = io.BytesIO()
    picture.crop((left, top, left + width, top + height)).save(copy, "JPEG", quality=chance.randint(30, 70))
    return copy.getvalue()


def copies(find, products, pictures, count):
    for least_side in (0.8, 0.6):
        chance = random.Random(1)
        ids = chance.sample(sorted(products), count)
        firsts = [find({"picture": damaged(pictures.read(f"{id}.jpg"), chance, least_side)})[0] for id in ids]
        share = statistics.mean(first == id for first, id in zip(firsts, ids, strict=True))
        print(f"Copies with {least_side:.0%} to 95% of each side: {share:.1%} of {count} find their product first")


def feedback(find, products, label):
    """The shopper types an article type, wants one value of `label`, and marks all ten hits in each round.

    Liked products come back on the first page, so precision is also given for the first ten that are not yet marked.
    """
    wishes = defaultdict(set)
    for id, product in products.items():
        wishes[product["articleType"], product[label]].add(id)
    rounds = defaultdict(list)
    for (kind, _), wanted in wishes.items():
        shown = plain = find(None, kind, len(products))
        if len(wanted) < LEAST_RELEVANT or len(plain) < max(30, 1.5 * len(wanted)):
            continue
        marked = []
        for round_ in (1, 2):
            marked += [id for id in shown[:10] if id not in marked]
            like = {"ids": [id for id in marked if id in wanted], "unlike": [id for id in marked if id not in wanted]}
            shown = find(like | {"by": "look"}, kind, 30)
            lists = [plain, shown, *([id for id in hits if id not in marked] for hits in (plain, shown))]
            rounds[round_].append([len(wanted.intersection(hits[:10])) / 10 for hits in lists])
    for round_, rows in rounds.items():
        before, after, new_before, new_after = np.mean(rows, axis=0)
        print(
            f"Feedback on {label}, {len(rows)} wishes, round {round_}: precision at 10 goes from {before:.3f} to "
            f"{after:.3f}; among unmarked products, from {new_before:.3f} to {new_after:.3f}"
        )


def layout(client, name):
    catalogues = Catalogues(client)
    catalogues.refresh()
    looks = measure(catalogues.profile(name), "look")
    hits = client.search(index=name, body={"size": 300, "_source": [FACTS]})["hits"]["hits"]
    rows = np.array([looks.of(hit) for hit in hits], np.float32)

    def ours(rows):
        distances = distances_between(rows)
        return places_of(distances, groups_of(distances))

    for rival, lay_out in {"purport": ours, "scikit-learn's t-SNE": TSNE(random_state=0).fit_transform}.items():
        lay_out(rows[:40])
        began = time.perf_counter()
        places = lay_out(rows)
        took = (time.perf_counter() - began) * 1000
        print(f"Layout of 300, {rival}: {took:.0f} ms, trustworthiness {trustworthiness(rows, places):.3f}")


def timings(find, live, products, pictures):
    chance, ids = random.Random(2), sorted(products)
    kinds = sorted({product["articleType"] for product in products.values()})
    calls = {
        "plain search": lambda: find(None, chance.choice(kinds)),
        "similar by text": lambda: find({"ids": chance.sample(ids, 1)}),
        "similar by look": lambda: find({"ids": chance.sample(ids, 1), "by": "look"}),
        "substitutes": lambda: find({"ids": chance.sample(ids, 1), "substitutes": True}),
        "analogy": lambda: find({"analogy": chance.sample(ids, 3), "by": "look"}),
        "picture": lambda: find({"picture": pictures.read(f"{chance.choice(ids)}.jpg")}),
        "picture and words": lambda: find({"picture": pictures.read(f"{chance.choice(ids)}.jpg")}, "like this, red"),
        "feedback on 10": lambda: find({"ids": (ten := chance.sample(ids, 10))[:3], "unlike": ten[3:]}, "shirts"),
        "re-ordered by look": lambda: find({"top": 3}, chance.choice(kinds)),
        "map of 300": lambda: live.map({}, "look"),
    }
    for name, call in calls.items():
        times = []
        for _ in range(31):
            began = time.perf_counter()
            call()
            times.append((time.perf_counter() - began) * 1000)
        print(f"{name:20} median {statistics.median(times[1:]):6.1f} ms, p90 {percentile(times[1:], 90):6.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=300)
    parser.add_argument("--index")
    arguments = parser.parse_args()
    client, pictures = connect(UPSTREAM), zipfile.ZipFile(FASHION / "images.zip")
    with gzip.open(FASHION / "products.jsonl.gz") as lines:
        products = {product["id"]: product for product in map(json.loads, lines)}
    with nullcontext(arguments.index) if arguments.index else scratch_name(client) as name:
        if not arguments.index:
            load(client, name, products, pictures)
        with closing(LiveRewriter(client, name)) as live:

            def find(like, text=None, size=10):
                query = {"query": {"match": {"title": text}}} if text else {}
                body = live.rewrite({**query, "size": size, "_source": False, "ext": {"purport": {"like": like}}})
                return [hit["_id"] for hit in client.search(index=name, body=body)["hits"]["hits"]]

            copies(find, products, pictures, arguments.copies)
            for label in ("baseColour", "gender"):
                feedback(find, products, label)
            layout(client, name)
            timings(find, live, products, pictures)


if __name__ == "__main__":
    main()
