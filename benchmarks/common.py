"""What the benchmarks share: the cluster, the catalogues and throw-away indexes."""

import argparse
import gzip
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from opensearchpy import OpenSearch

from purport.cli.options import DEFAULT_UPSTREAM
from purport.model.json import Json

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = ROOT.parent / "shared" / "scoreboard" / "catalogs"
PURPORT = [sys.executable, "-c", "from purport.cli.main import main; main()"]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--upstream", default=os.environ.get("PURPORT_UPSTREAM", DEFAULT_UPSTREAM))
    return arguments


def read_products(catalogue: str) -> Iterator[Json]:
    with gzip.open(CATALOGUES / f"{catalogue}.jsonl.gz") as lines:
        yield from map(msgspec.json.decode, lines)


@contextmanager
def scratch_name(client: OpenSearch) -> Iterator[str]:
    """A prefix for indexes, which are deleted afterwards. Profiles go to a state index among them."""
    name = f"purport-benchmark-{uuid.uuid4().hex[:8]}"
    os.environ["PURPORT_STATE_INDEX"] = f"{name}-state"
    try:
        yield name
    finally:
        for index in client.indices.get_settings(index=f"{name}*", expand_wildcards="all"):
            client.indices.delete(index=index)
