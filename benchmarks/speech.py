"""How much of each score survives dictated queries and scanned titles.

    python benchmarks/speech.py dictated   price, size and sku, typed and then read aloud by rule
    python benchmarks/speech.py scanned    judged, before and after a tenth of the titles' characters are damaged

It needs the scoreboard's catalogues attached as plain-NAME and loaded as managed-NAME; `docs/benchmarks.md` says how.
"""

import argparse
import json
import random
import re
import statistics
import string
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import UPSTREAM, catalogue, scoreboard, scratch_name, suite
from num2words import num2words

from purport.engine.client import connect

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.proxy import running_proxy

DAMAGE = 0.1
# Each is mistaken for the others in its group.
LOOK_ALIKES = "rn m,l 1 I i,O 0 o,cl d,e c,a o,S 5 s,B 8,h b,n u,t f,g q 9,v y,w vv,Z 2,G 6 C,E F,D O,P F,r n"
DENOMINATORS = {2: "half", 4: "quarter"}
SAID = {'"': "inches", "'": "feet", "x": "by", "in": "inches", "ft": "feet", "usd": "bucks", "rs": "rupees"}
SIGNS = {"$": "dollars", "₹": "rupees", "rs ": "rupees"}
MARKS = {"-": "dash", "/": "slash", ".": "dot", "w": "double u", "0": "oh"}


def number(digits: str) -> str:
    return str(num2words(digits)).replace(",", "").replace("-", " ")


def fraction(match: re.Match[str]) -> str:
    above, below = int(match[2]), int(match[3])
    name = DENOMINATORS.get(below) or num2words(below, to="ordinal").replace("-", " ")
    return f" {number(match[1]) + ' and' if match[1] else ''} {number(match[2])} {name}{'s' * (above > 1)} "


def say_amounts(query: str) -> str:
    query = re.sub(r"([$₹]|rs )(\d+)", lambda match: f"{match[2]} {SIGNS[match[1]]}", query).replace("$", " dollars")
    query = re.sub(r"(?:(\d+)[ -])?(\d+)/(\d+)", fraction, query.replace("inx", " in x "))
    query = re.sub(r"\d+(?:\.\d+)?", lambda match: f" {number(match[0])} ", query)
    return " ".join(SAID.get(word, word) for word in re.findall(r"[\w-]+|\S", query))


def say_code(query: str) -> str:
    """A brand is said as a word, and the rest one character at a time."""
    brand, _, code = query.partition(" ") if re.fullmatch(r"[A-Za-z-]+ [a-z\d]+", query) else ("", "", query)
    said = (MARKS.get(one) or (number(one) if one.isdigit() else one) for one in code.lower())
    return " ".join(f"{brand} {' '.join(said)}".split())


def scanned(title: str, chance: random.Random, alike: dict[str, list[str]]) -> str:
    """A damaged space is lost. Another character is lost, followed by a space, or read as something like it."""
    pieces, at = [], 0
    while at < len(title):
        piece, kind = title[at], chance.random() if chance.random() < DAMAGE else None
        if kind is None:
            pieces.append(piece)
        elif piece != " " and kind > 0.3:
            piece = title[at : at + 2] if title[at : at + 2] in alike else piece
            pieces.append(chance.choice(alike.get(piece) or string.ascii_lowercase))
        elif piece != " " and kind > 0.15:
            pieces.append(piece + " ")
        at += len(piece)
    return "".join(pieces)


def score(url: str, prefix: str, cases: list[dict[str, Any]], say: Callable[[str], str] = str) -> float:
    board, server = scoreboard(), scoreboard().Server(url)
    hits = (board.search(server, prefix + one["catalog"], one | {"query": say(one["query"])})[0] for one in cases)
    return float(statistics.mean(board.ndcg(some, one["gains"]) for some, one in zip(hits, cases, strict=True)))


def dictation() -> None:
    print("| Suite | Site | Attached | Managed |\n| --- | --- | --- | --- |")
    with running_proxy(UPSTREAM, "--log-days", "0") as proxy:
        for name, say in (("price", say_amounts), ("size", say_amounts), ("sku", say_code)):
            ways = ((UPSTREAM, "plain-"), (proxy.url, "plain-"), (proxy.url, "managed-"))
            cells = [f"{score(*way, suite(name)):.3f} typed, {score(*way, suite(name), say):.3f} said" for way in ways]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def scans(uniform: bool, vectors: bool) -> None:
    groups = [] if uniform else [group.split() for group in LOOK_ALIKES.split(",")]
    alike = {one: [b for group in groups if one in group for b in group if b != one] for a in groups for one in a}
    chance, cases = random.Random(1), suite("judged")
    products = [one | {"title": scanned(one["title"], chance, alike)} for one in catalogue("homedepot")]
    with running_proxy(UPSTREAM, "--log-days", "0") as proxy:
        clean = [score(*way, cases) for way in ((UPSTREAM, "plain-"), (proxy.url, "plain-"), (proxy.url, "managed-"))]
    with scratch_name(connect(UPSTREAM)) as name, tempfile.TemporaryDirectory() as folder:
        plain, managed, file = f"{name}-plain-", f"{name}-managed-", Path(folder, "scanned.jsonl")
        file.write_text("".join(json.dumps(one) + "\n" for one in products))
        scoreboard().load(scoreboard().Server(UPSTREAM), plain + "homedepot", products)
        load = ["index", "load", managed + "homedepot", str(file), *([] if vectors else ["--no-vectors"])]
        for command in (["attach", plain + "homedepot"], load):
            subprocess.run([sys.executable, "-m", "purport", *command], check=True, capture_output=True)
        with running_proxy(UPSTREAM, "--log-days", "0") as proxy:
            damaged = [score(*way, cases) for way in ((UPSTREAM, plain), (proxy.url, plain), (proxy.url, managed))]
    print("| | Clean | Scanned | Kept |\n| --- | --- | --- | --- |")
    for title, before, after in zip(("Site", "Attached", "Managed"), clean, damaged, strict=True):
        print(f"| {title} | {before:.3f} | {after:.3f} | {after / before:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=["dictated", "scanned"])
    parser.add_argument("--uniform", action="store_true", help="any letter may be read as any other")
    parser.add_argument("--no-vectors", action="store_true", help="load the scanned catalogue without vectors")
    arguments = parser.parse_args()
    if arguments.table == "dictated":
        dictation()
    else:
        scans(arguments.uniform, not arguments.no_vectors)
