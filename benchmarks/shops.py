"""The indexes that the benchmarks search. Each is built when first wanted, by the command that a user would run."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
from common import UPSTREAM, catalogue, scoreboard
from marketplace import write_file
from opensearchpy import OpenSearch
from servers import PURPORT

from purport.index.profiles import load_profile
from purport.model.profile import Profile

SMALL = 55_000
HARDWARE = "homedepot"
Catalogue = int | str  # so many products of the marketplace, or one of the scoreboard's by name


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


class Shop(NamedTuple):
    index: str
    cost: Cost

    @property
    def path(self) -> str:
        return f"/{self.index}/_search"


def peak_mb(pid: int) -> float:
    """Unlike `ru_maxrss`, this leaves out the size of the parent that started the process."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) / 1024
    return 0


def run(*command: object) -> Cost:
    began, peak = time.perf_counter(), 0.0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process, ThreadPoolExecutor() as pool:
        output, ended = pool.submit(process.stdout.read), pool.submit(os.wait4, process.pid, 0)
        while wait([ended], timeout=0.02).not_done:
            peak = max(peak, peak_mb(process.pid))
    _, status, usage = ended.result()
    if status:
        raise SystemExit(f"Failed: {' '.join(process.args)}")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak, output.result().decode())


@dataclass
class Shops:
    client: OpenSearch
    prefix: str
    folder: Path
    large: int = 10 * SMALL
    large_has_vectors: bool = False
    _built: dict[str, Shop] = field(default_factory=dict)

    def file(self, products: Catalogue) -> Path:
        path = self.folder / f"{products}.jsonl"
        if not path.exists() and isinstance(products, int):
            run(sys.executable, Path(__file__).with_name("marketplace.py"), products, path)
        elif not path.exists():
            write_file(path, catalogue(products))
        return path

    def attached(self, products: Catalogue) -> Shop:
        index = f"{self.prefix}-plain-{products}"
        if index not in self._built:
            rows = msgspec.json.Decoder().decode_lines(self.file(products).read_bytes())
            scoreboard().load(scoreboard().Server(UPSTREAM), index, rows)
            self._build(index, "attach", index)
        return self._built[index]

    def managed(self, products: Catalogue, vectors: bool) -> Shop:
        index = f"{self.prefix}-{'vectors' if vectors else 'managed'}-{products}"
        if index not in self._built:
            self._build(index, "index", "load", index, self.file(products), *["--no-vectors"] * (not vectors))
        return self._built[index]

    def profile(self, shop: Shop) -> Profile:
        profile = load_profile(self.client, shop.index)
        assert profile
        return profile

    def _build(self, index: str, *arguments: object) -> None:
        self._built[index] = Shop(index, run(*PURPORT, *arguments, "--json"))
        # Merges that are still running would slow whatever is timed next.
        while self.client.indices.stats(index=index, metric="merge")["_all"]["total"]["merges"]["current"]:
            time.sleep(1)
