"""Measures search by the colours of things in pictures, and how many pictures are read a second.

fashion  `<colour> <type>` against the catalogue's labels, with each title reduced to its type. The constants of
         `vision/` and `understand/hues.py` were chosen on half of the types; the other half is held out.
photos   Colour-object phrases from COCO captions. A photo is relevant if one of its captions has the phrase. The bag of
         tags holds the same objects and colours that purport saw, unpaired, and is searched with BM25.
speed    A second of CPU time, beside transformers with the same models. Give the path of a Python that has it.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import msgspec
from common import DATA, UPSTREAM, scoreboard, scratch_name
from opensearchpy import helpers

from purport import Rewriter
from purport.embed.encoder import load_encoder
from purport.engine.client import connect
from purport.evaluate.metrics import ndcg
from purport.index.load import load_index
from purport.index.profiles import load_profile
from purport.rewrite.depictions import load_depictions
from purport.vision.decode import open_picture
from purport.vision.look import load_looker
from purport.vision.objects import load_detector
from purport.vision.parts import find_parts, is_studio_shot
from purport.vision.printed import printed_text

PHOTOS = DATA / "photos"
BASIC = "black white grey red pink orange yellow green blue purple brown beige".split()  # noqa: SIM905
TIMED = 30


def searcher(client, name, folder, rows):
    """Loads the rows, and returns a function from a query to the ids of its first ten hits."""
    path = folder / "products.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
    load_index(client, name, path)
    profile = load_profile(client, name)
    rewriter = Rewriter(profile, encode=load_encoder(profile.encoder).meaning)

    def search(query):
        outcome = rewriter.decide(request(query), lambda probe: client.search(index=name, body=probe))
        return first_ten(client, name, outcome.body or request(query))

    return search


def request(query):
    return {"query": {"multi_match": {"query": query, "fields": ["title"]}}, "_source": False}


def first_ten(client, name, body):
    return [hit["_id"] for hit in client.search(index=name, body=body)["hits"]["hits"]]


def report(label, search, relevant):
    scores = [ndcg(search(query), dict.fromkeys(ids, 1)) for query, ids in relevant.items()]
    print(f"{label}: nDCG@10 {statistics.mean(scores):.3f} over {len(scores)} queries")


def fashion(client, name, folder):
    products = scoreboard().read_jsonl(DATA / "fashion" / "products.jsonl.gz")
    rows = [{"id": one["id"], "title": one["articleType"], "image": f"{one['id']}.jpg"} for one in products]
    search = searcher(client, name, folder, rows)
    types = [kind for kind, _ in Counter(one["articleType"] for one in products).most_common()]
    tuned = {kind for rank, kind in enumerate(types) if rank % 4 in (0, 3)}
    for label, kinds in {"all types": set(types), "tuned on": tuned, "held out": set(types) - tuned}.items():
        groups = defaultdict(list)
        for one in products:
            if one["articleType"] in kinds:
                groups[f"{one['baseColour']} {one['articleType']}".lower()].append(one["id"])
        relevant = {query: ids for query, ids in groups.items() if len(ids) >= 3}
        report(f"fashion, {label}", search, relevant)
        report("  ignoring colour", lambda query: first_ten(client, name, request(query)), relevant)


def caption_phrases(listed):
    """Those whose object is a word that purport knows of pictures, since no title names any other."""
    depictions, relevant = load_depictions(), defaultdict(set)
    for photo in listed:
        for caption in photo["captions"]:
            words = re.findall(r"[a-z]+", caption.lower().replace("gray", "grey"))
            for first, last, _ in depictions.named(words):
                if first and words[first - 1] in BASIC:
                    relevant[" ".join(words[first - 1 : last])].add(str(photo["id"]))
    return relevant


def bag_of_tags(picture):
    depictions = load_depictions()
    things = {part["name"] for part in picture["parts"]} - {"subject"}
    pairs = (term.split("|") for term in picture["pairs"] if "|" in term)
    colours = {colour for _, colour, level in pairs if colour in BASIC and int(level) >= 5}
    return " ".join([*colours, *things, *(name for thing in things for name in depictions.english.get(thing, ()))])


def photos(client, name, folder):
    listed = [msgspec.json.decode(line) for line in (PHOTOS / "photos.jsonl").read_bytes().splitlines()]
    relevant = caption_phrases(listed)
    for label, tagged in {"untitled": False, "tagged with their captions' words": True}.items():
        words = {one["id"]: sorted(set(re.findall(r"[a-z]+", " ".join(one["captions"]).lower()))) for one in listed}
        rows = [
            {
                "id": str(one["id"]),
                "title": " ".join(words[one["id"]]) if tagged else one["file"],
                "image": str(PHOTOS / one["file"]),
            }
            for one in listed
        ]
        report(f"photos, {label}: pairs", searcher(client, name, folder, rows), relevant)
        bag = f"{name}-bag-{tagged}".lower()
        mapping = {"properties": {"title": {"type": "text", "analyzer": "english"}}}
        client.indices.create(index=bag, body={"mappings": mapping})
        stored = {hit["_id"]: hit["_source"] for hit in helpers.scan(client, index=name)}
        tags = (
            {"_id": id, "title": f"{one['title']} {bag_of_tags(one['purport']['picture'])}"}
            for id, one in stored.items()
        )
        helpers.bulk(client, tags, index=bag, refresh=True)
        report("  a bag of tags", lambda query, bag=bag: first_ten(client, bag, request(query)), relevant)


def analyse(path):
    picture = open_picture(path.read_bytes())
    found = [] if is_studio_shot(picture) else load_detector().find(picture)
    return find_parts(picture, load_looker().see(picture)[1], found)


def cpu_seconds():
    """With those of finished programs, such as Tesseract."""
    return sum(os.times()[:4])


def rate(work, paths):
    work(paths[0])
    began = cpu_seconds()
    for path in paths:
        work(path)
    return len(paths) / (cpu_seconds() - began)


def speed(folder, python):
    for label, source in {"studio shots": folder, "scenes": PHOTOS}.items():
        paths = sorted(source.glob("*.jpg"))[:TIMED]
        print(f"{label}: {rate(analyse, paths):.1f} a second")
        if python:
            baseline = [python, Path(__file__).with_name("pictures_baseline.py"), *paths]
            print(subprocess.run(baseline, stdout=subprocess.PIPE, text=True, check=True).stdout, end="")
    reading = rate(lambda path: printed_text(open_picture(path.read_bytes())), paths)
    print(f"Tesseract alone, on the scenes: {reading:.1f} a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["fashion", "photos", "speed"])
    parser.add_argument("--baseline", metavar="PYTHON", help="one with torch, transformers and pillow")
    arguments, client = parser.parse_args(), connect(UPSTREAM)
    with scratch_name(client) as name, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        zipfile.ZipFile(DATA / "fashion" / "images.zip").extractall(folder)
        if "fashion" in arguments.parts:
            fashion(client, f"{name}-fashion", folder)
        if "photos" in arguments.parts:
            photos(client, f"{name}-photos", folder)
        if "speed" in arguments.parts:
            speed(folder, arguments.baseline)


if __name__ == "__main__":
    main()
