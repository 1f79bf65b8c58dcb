"""Reads the same products in each file format, at two sizes, to show that memory does not grow with the file.

Usage: files.py [PRODUCTS]. Each row runs in a fresh process.
"""

import csv
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from openpyxl import Workbook

from purport.ingest.read import Row, read_catalogue

NAMES = ("id", "sku", "title", "description", "price", "date")


def products(count: int) -> Iterator[tuple[str, ...]]:
    for n in range(count):
        description = f"Solid oak top number {n * 7919 % 100_003}, with two drawers and a cable tray. " * 3
        yield str(n), f"{n:09}", f"Oak desk {n}", description, f"${n % 3000:,}.99", f"2024-01-{n % 28 + 1:02}"


def write(path: Path, count: int) -> None:
    objects = (dict(zip(NAMES, product, strict=True)) for product in products(count))
    if path.suffix == ".xlsx":
        sheet = (book := Workbook(write_only=True)).create_sheet()
        for row in (NAMES, *products(count)):
            sheet.append(row)
        book.save(path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([NAMES, *products(count)])
        elif path.suffix == ".json":
            json.dump(list(objects), file)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps(one) + "\n" for one in objects)
        else:
            items = ("".join(f"<g:{name}>{value}</g:{name}>" for name, value in one.items()) for one in objects)
            file.writelines(["<rss><channel>", *(f"<item>{item}</item>\n" for item in items), "</channel></rss>"])


def read(path: Path) -> str:
    began = time.process_time()
    count = sum(isinstance(row, Row) for row in read_catalogue(path))
    speed, peak = count / (time.process_time() - began), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{path.suffix:<7} {count:>8,} products {speed:>8,.0f} a second of CPU, peak {peak:4.0f} MiB"


def main() -> None:
    most = int(sys.argv[1]) if sys.argv[1:] else 500_000
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        for suffix in ("csv", "jsonl", "json", "xml", "xlsx"):
            for count in (most // 10, most):
                pool.submit(write, path := Path(folder, f"shop.{suffix}"), count).result()
                print(pool.submit(read, path).result(), flush=True)


if __name__ == "__main__":
    main()
