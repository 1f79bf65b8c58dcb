"""Times `purport index load` beside sentence-transformers plus helpers.bulk, and measures its peak memory.

    load.py speed --baseline-python PATH [--catalogue homedepot] [--products N]
    load.py memory [--sizes 50000 500000] [--no-vectors]

Both sides are timed as whole commands, from start to a refreshed index. The baseline is also shown without its imports
and model loading. A file longer than its catalogue repeats the products with new ids and titles.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

import msgspec
from common import UPSTREAM, catalogue, scratch_name

from purport.embed.encoder import DEFAULT_MODEL
from purport.engine.client import connect

PURPORT = [sys.executable, "-c", "from purport.cli.main import main; main()"]


def write_file(path: Path, name: str, size: int | None) -> int:
    def products():
        for turn in count() if size else [0]:
            for n, product in enumerate(catalogue(name)):
                yield product | ({"id": f"{turn}-{n}", "title": f"{product['title']} R{turn}X{n}"} if turn else {})

    with path.open("wb") as file:
        return sum(bool(file.write(msgspec.json.encode(each) + b"\n")) for each in islice(products(), size))


def run(command: list[str]) -> tuple[float, float, str]:
    """Its seconds, its peak memory in MB, and what it printed."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, output


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("measure", choices=["speed", "memory"])
    arguments.add_argument("--baseline-python", help="a Python that has sentence-transformers and opensearch-py")
    arguments.add_argument("--catalogue", default="homedepot")
    arguments.add_argument("--products", type=int)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[50_000, 500_000])
    arguments.add_argument("--no-vectors", action="store_true")
    args = arguments.parse_args()
    if args.measure == "speed" and (args.no_vectors or not args.baseline_python):
        arguments.error("speed needs --baseline-python, and vectors")
    for size in args.sizes if args.measure == "memory" else [args.products]:
        with tempfile.TemporaryDirectory() as folder, scratch_name(connect(UPSTREAM)) as name:
            path = Path(folder, "products.jsonl")
            products = write_file(path, args.catalogue, size)
            options = ["--upstream", UPSTREAM, *["--no-vectors"] * args.no_vectors]
            seconds, megabytes, _ = run([*PURPORT, "index", "load", name, str(path), *options])
            row = {"products": products, "seconds": seconds, "per_second": products / seconds, "peak_mb": megabytes}
            if args.measure == "speed":
                script = str(Path(__file__).with_name("load_baseline.py"))
                whole, peak, work = run([args.baseline_python, script, UPSTREAM, f"{name}-b", str(path), DEFAULT_MODEL])
                row |= {"baseline_per_second": products / whole, "baseline_peak_mb": peak, "ratio": whole / seconds}
                row["ratio_to_baseline_without_its_start"] = float(work) / seconds
            print(json.dumps({key: round(value, 2) for key, value in row.items()}), flush=True)


if __name__ == "__main__":
    main()
