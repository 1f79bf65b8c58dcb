"""Lists the regular expressions whose time grows faster than their input. It prints nothing if all are linear.

Each compiled pattern in the packages that read users' text is run, with the methods that the source calls on it, on
long repeats of its own characters.
"""

import importlib
import itertools
import pkgutil
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import purport

PACKAGES = ("understand", "request", "catalogue", "ingest.rules", "plan", "render", "model")
SHORT, LONG = 500, 4000
NOTICED = 0.001  # seconds; a linear pattern takes far less on the long input
METHODS = "fullmatch|match|search|findall|finditer|sub|split"


def patterns() -> Iterator[tuple[str, re.Pattern[str], set[str]]]:
    source = "".join(path.read_text() for path in Path(purport.__file__).parent.rglob("*.py"))
    for package in PACKAGES:
        path = importlib.import_module(f"purport.{package}").__path__
        for found in pkgutil.iter_modules(path, f"purport.{package}."):
            for name, value in vars(importlib.import_module(found.name)).items():
                if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
                    own = Path(str(sys.modules[found.name].__file__)).read_text() if name[0] == "_" else source
                    yield f"{found.name}.{name}", value, set(re.findall(rf"\b{name}\.({METHODS})\b", own)) or {"search"}


def seconds(run: Callable[[str], object], text: str) -> float:
    began = time.thread_time()
    run(text)
    return time.thread_time() - began


def hostile(pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """An opening, and a piece to repeat after it."""
    marks = sorted({*"a1 x", *re.sub(r"\w", "", pattern.pattern)} - {"\n"})
    yield from itertools.product(["", *marks], marks)
    yield from (("", left + right) for left, right in itertools.permutations(marks, 2))


def main() -> None:
    for name, pattern, methods in patterns():
        for method in methods:
            run = getattr(pattern, "findall" if method in ("finditer", "sub", "split") else method)
            for opening, piece in hostile(pattern):
                short, long = (opening + (piece * size)[:size] + "\0" for size in (SHORT, LONG))
                if seconds(run, long) > NOTICED and seconds(run, long) > 3 * LONG / SHORT * seconds(run, short):
                    print(
                        f"{name}.{method}: {opening!r} and then {piece!r}, {seconds(run, long) * 1000:.0f} ms",
                        flush=True,
                    )
                    break


if __name__ == "__main__":
    main()
