"""Where the embedded engine keeps its files."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from purport.model.errors import PurportError

# OpenSearch refuses to run as root, and the user that it runs as instead cannot read root's home folder.
ROOT_HOME = Path("/var/lib/purport")


def default_home() -> Path:
    if chosen := os.environ.get("PURPORT_HOME"):
        return Path(chosen).expanduser().resolve()
    return ROOT_HOME if os.geteuid() == 0 else platformdirs.user_data_path("purport")


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other purport commands out of it. What is written meanwhile is readable by all."""
    umask = os.umask(0o022)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    finally:
        os.umask(umask)


def require_space(folder: Path, megabytes: int) -> None:
    free = shutil.disk_usage(folder).free >> 20
    if free < megabytes:
        raise PurportError(
            f"The engine needs {megabytes} MB in {folder}, and {free} MB are free. "
            "Free some space, or set PURPORT_HOME to a folder on another disk."
        )
