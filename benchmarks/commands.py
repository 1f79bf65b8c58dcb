"""Every command, from start to exit, on a large catalogue and on a small one."""

import os
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import msgspec
from common import UPSTREAM, Figure
from learning import query_for, write_log
from servers import PORT, PURPORT, Caller, purport, site_request
from shops import SMALL, Shops, run

from purport.cli.main import COMMANDS
from purport.engine.embedded.home import default_home
from purport.engine.embedded.node import free_port

TINY = 500


def commands(shops: Shops) -> Iterator[Figure]:
    for command in COMMANDS:
        _seconds(command, "--help")  # compiles its modules
    large, small = (dict(_on_catalogue(shops, size)) for size in (SMALL, TINY))
    yield from (Figure(name, "s", seconds, small[name]) for name, seconds in large.items())
    demo = ("--no-serve", "--upstream", UPSTREAM, "--index", f"{shops.prefix}-demo")
    for name, *arguments in (("--help",), ("explain", "oak desk under $200"), ("pause",), ("resume",), ("demo", *demo)):
        yield Figure(name, "s", _seconds(name, *arguments))
    yield from _engine()


def _seconds(name: str, *arguments: object) -> float:
    return run(*PURPORT, *name.split(), *arguments).seconds


def _on_catalogue(shops: Shops, size: int) -> Iterator[tuple[str, float]]:
    """With as many clicks as products, and a rule and a logged search for every tenth. Nothing is embedded."""
    shop, file, managed = shops.attached(size), shops.file(size), f"{shops.prefix}-commands-{size}"
    titles = {row["id"]: row["title"] for row in msgspec.json.Decoder().decode_lines(file.read_bytes())}
    clicks, rules, some = shops.folder / "clicks.csv", shops.folder / "synonyms.txt", list(titles.values())[::10]
    write_log(clicks, dict(islice(titles.items(), size // 10)), size)
    rules.write_text("".join(f"{query_for(title)}, {query_for(title)}\n" for title in some))
    with purport() as proxy:
        caller = Caller(proxy.port)
        for title in some:
            caller(shop.path, site_request(query_for(title)))
    steps: list[tuple[object, ...]] = [
        ("attach", shop.index),
        ("explain --index", shop.index, "oak desk under $200"),
        ("report", shop.index),
        ("doctor", shop.index),
        ("rules import", shop.index, rules),
        ("rules export", shop.index),
        ("rules clear --yes", shop.index),
        ("eval --no-report", shop.index, clicks),
        ("learn --dry-run", shop.index, clicks),
        ("index load --no-vectors", managed, file),
        ("index load --update", managed, file),
        ("index status", managed),
        ("index sync", managed),
        ("index diff", managed),
        ("index mapping", managed),
        ("index upgrade --yes --no-vectors", shop.index),
        ("index rollback", shop.index),
        ("index prune --yes", shop.index),
        ("detach --yes", managed),
    ]
    for name, *arguments in steps:
        yield name, _seconds(name, *arguments)


def _engine() -> Iterator[Figure]:
    """With a home of its own, so that no engine which is running is touched."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, the engine runs as another user
        Path(folder, "software").symlink_to(default_home() / "software")
        with patch.dict(os.environ, PURPORT_HOME=folder):
            up = _seconds("engine up", "--port", free_port(PORT))
            down = _seconds("engine down")
    yield from (Figure("engine up", "s", up), Figure("engine down", "s", down))
