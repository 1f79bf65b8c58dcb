"""Measures purport's speed targets, each beside its baseline in the same run, and says which are met.

    python benchmarks/targets.py --baseline-python PATH [ROW ...]

It needs a cluster at PURPORT_UPSTREAM, builds its own indexes there, and deletes them afterwards. Every query is timed
once, in a process that has not seen it. Rows share indexes, so several together take less than their sum.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from commands import commands
from common import UPSTREAM, Figure, scratch_name
from growth import growth
from passing import pass_through
from reading import reading
from searching import attached, managed, sizing
from shops import Shops
from soak import soak

from purport.engine.client import connect

ROWS: dict[str, tuple[Callable[..., Iterator[Figure]], str]] = {
    "reading": (reading, "Read a real query, beside quantulum3"),
    "pass": (pass_through, "Pass a request through, beside a bare Flask + urllib3 proxy"),
    "attached": (attached, "Attached search, beside tuned BM25 straight to the cluster"),
    "managed": (managed, "Managed search with vectors, beside sentence-transformers, tuned BM25 and knn"),
    "sizing": (sizing, "CPU for each search, beside the site's own request"),
    "growth": (growth, "The large catalogue, beside 55,000 products"),
    "soak": (soak, "One worker with the encoder and the large profile"),
    "commands": (commands, "Each command on 55,000 products, beside 500"),
}
ONLY_ON_REQUEST = ("soak", "commands")


def line(figure: Figure) -> str:
    def amount(value: float | None) -> str:
        return "" if value is None else f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {figure.unit}"

    ratio = f"{figure.times_better:.2f}x" if figure.times_better else ""
    target = f"under {figure.under:g} {figure.unit}" if figure.under else f"{figure.ratio:g}x" if figure.ratio else ""
    verdict = {True: "met", False: "MISSED", None: ""}[figure.is_met]
    return columns(figure.work, amount(figure.ours), amount(figure.baseline), ratio, target, verdict)


def columns(*cells: str) -> str:
    return "  {:<62}{:>16}{:>16}{:>9}{:>15}  {}".format(*cells).rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    usual = [row for row in ROWS if row not in ONLY_ON_REQUEST]
    listed = "\n".join(f"{row:10}{title}" for row, (_, title) in ROWS.items())
    parser.add_argument("rows", nargs="*", metavar="ROW", default=usual, help=f"{listed}\nDefault: {' '.join(usual)}")
    parser.add_argument("--baseline-python", metavar="PATH", help="a Python that has sentence-transformers")
    parser.add_argument("--large", type=int, default=Shops.large, metavar="N", help="products (default: %(default)s)")
    parser.add_argument("--large-vectors", action="store_true", help="embed the large catalogue too, which is slow")
    parser.add_argument("--minutes", type=float, default=20, help="of the soak (default: %(default)s)")
    args = parser.parse_args()
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"{unknown[0]!r} is not a row. Choose from: {', '.join(ROWS)}.")
    if "managed" in args.rows and not args.baseline_python:
        parser.error("the row `managed` needs --baseline-python")
    options = {"managed": {"baseline_python": args.baseline_python}, "soak": {"minutes": args.minutes}}
    client, missed = connect(UPSTREAM), 0
    print(columns("", "purport", "Baseline", "Better", "Target", ""))
    with scratch_name(client) as prefix, tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, wherever the environment forbids writing any.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=str(Path(folder, "bytecode")))
        shops = Shops(client, prefix, Path(folder), args.large, args.large_vectors)
        for row in filter(args.rows.__contains__, ROWS):  # in this order, since the last changes its indexes
            (measure, title), began = ROWS[row], time.monotonic()
            print(title, flush=True)
            for figure in measure(shops, **options.get(row, {})):
                print(line(figure), flush=True)
                missed += figure.is_met is False
            print(f"  ({time.monotonic() - began:.0f} s)", flush=True)
    raise SystemExit(f"Targets missed: {missed}" if missed else None)


if __name__ == "__main__":
    main()
