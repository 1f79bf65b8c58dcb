"""Times `purport index load` beside sentence-transformers plus helpers.bulk.

Both sides are timed as whole commands, from start to a refreshed index. The baseline is also shown without its imports
and model loading.
"""

import argparse
import json
import tempfile
from pathlib import Path

from common import UPSTREAM, catalogue, scratch_name
from marketplace import write_file
from servers import PURPORT
from shops import HARDWARE, run

from purport.embed.encoder import DEFAULT_MODEL
from purport.engine.client import connect


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--baseline-python", required=True, help="one with sentence-transformers and opensearch-py")
    arguments.add_argument("--catalogue", default=HARDWARE)
    arguments.add_argument("--products", type=int)
    args = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder, scratch_name(connect(UPSTREAM)) as name:
        path, script = Path(folder, "products.jsonl"), Path(__file__).with_name("load_baseline.py")
        products = write_file(path, catalogue(args.catalogue)[: args.products])
        ours = run(*PURPORT, "index", "load", name, path)
        theirs = run(args.baseline_python, script, UPSTREAM, f"{name}-baseline", path, DEFAULT_MODEL)
    row = {
        "products": products,
        "per_second": products / ours.seconds,
        "peak_mb": ours.peak_mb,
        "baseline_per_second": products / theirs.seconds,
        "baseline_peak_mb": theirs.peak_mb,
        "ratio": theirs.seconds / ours.seconds,
        "ratio_to_baseline_without_its_start": float(theirs.output) / ours.seconds,
    }
    print(json.dumps({key: round(value, 2) for key, value in row.items()}))


if __name__ == "__main__":
    main()
