"""Starts and stops the one OpenSearch process that belongs to a folder."""

import os
import pwd
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import psutil
import urllib3

from purport.engine.embedded.home import require_space, working_in
from purport.engine.embedded.software import Software, Step, install
from purport.model.errors import PurportError

HOST = "127.0.0.1"
DEFAULT_PORT = 9200
START_SECONDS = 240
RECOVERY_SECONDS = 60
STOP_SECONDS = 60
WORKING_MEGABYTES = 100
RECORD_FORMAT = 1
SETTINGS = {
    "cluster.name": "purport",
    "discovery.type": "single-node",
    "network.host": HOST,
    "transport.port": 0,
    # The default turns every index read-only on a disk that is 95% full, however much room that leaves.
    "cluster.routing.allocation.disk.threshold_enabled": "false",
}
# These write into the software's folder, which the engine's user does not own.
DIAGNOSTIC_OPTIONS = re.compile(r"^.*(gc\.log|HeapDump|ErrorFile).*$", re.MULTILINE)


class Running(msgspec.Struct, frozen=True):
    pid: int
    port: int
    version: str
    knn: bool
    format: int = RECORD_FORMAT

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"


class Node:
    """An engine whose software is under `home`, and whose data is under `folder` (by default, there too)."""

    def __init__(self, home: Path, folder: Path | None = None) -> None:
        self.home = home
        self.folder = folder or home / "node"
        self._record = self.folder / "running.json"
        self.log = self.folder / "console.log"

    def running(self) -> Running | None:
        """Process ids are reused, so the recorded one counts only while it still serves this folder's data."""
        with suppress(FileNotFoundError, msgspec.DecodeError, psutil.Error):
            record = msgspec.json.decode(self._record.read_bytes(), type=Running)
            if record.format > RECORD_FORMAT:
                raise PurportError(f"{self._record} was written by a newer release of purport. Upgrade purport.")
            if f"-Epath.data={self.folder / record.version / 'data'}" in psutil.Process(record.pid).cmdline():
                return record
        return None

    def up(self, port: int, version: str, step: Step, warn: Step) -> Running:
        """Start the engine, unless it is running, and wait until it can be searched."""
        with working_in(self.home), working_in(self.folder):
            if record := self.running():
                self._await_health(record)
                return record
            self._check(port)
            software = install(self.home, version, step, warn)
            step(f"Starting OpenSearch {version}")
            record = Running(self._launch(software, port, version), port, version, software.has_knn)
            try:
                self._record.write_bytes(msgspec.json.encode(record))
                self._await_health(record)
            except BaseException:
                _end(record.pid)
                raise
            return record

    def down(self) -> bool:
        """Whether there was anything to stop."""
        if record := self.running():
            _end(record.pid)
            self._record.unlink(missing_ok=True)
        return record is not None

    def _check(self, port: int) -> None:
        if not is_free(port):
            raise PurportError(
                f"Port {port} is taken. If that is your cluster, use it as it is. Otherwise choose another port with "
                f"`purport engine up --port N`, and give other commands --upstream http://{HOST}:N."
            )
        require_space(self.folder, WORKING_MEGABYTES)
        if (
            os.geteuid() == 0
            and subprocess.run(["test", "-x", self.home, "-a", "-x", self.folder], **_user()).returncode
        ):
            raise PurportError(
                f"OpenSearch refuses to run as root, and the user `nobody` cannot enter {self.home}. "
                "Set PURPORT_HOME to a folder that it can, or unset it."
            )

    def _launch(self, software: Software, port: int, version: str) -> int:
        files = self.folder / version
        if not files.exists():
            _lay_out(software, files)
        settings = SETTINGS | {"http.port": port, "path.data": files / "data", "path.logs": files / "logs"}
        command = [str(software.root / "bin" / "opensearch"), *(f"-E{key}={value}" for key, value in settings.items())]
        environment = software.environment(os.environ.get("OPENSEARCH_JAVA_OPTS", ""))
        with self.log.open("wb") as log:
            process = subprocess.Popen(
                command,
                env=environment | {"OPENSEARCH_PATH_CONF": str(files / "config")},
                cwd=files,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **_user(),
            )
        process.returncode = 0  # it outlives this program, which Popen would otherwise warn about
        return process.pid

    def _await_health(self, record: Running) -> None:
        deadline = time.monotonic() + START_SECONDS
        while _is_alive(record.pid):
            with suppress(urllib3.exceptions.HTTPError):
                # Shards get this long to open. It is not for ever, since one damaged index keeps a cluster red.
                url = f"{record.url}/_cluster/health?wait_for_status=yellow&timeout={RECOVERY_SECONDS}s"
                if urllib3.request("GET", url, timeout=RECOVERY_SECONDS + 10, retries=False).status in (200, 408):
                    return
            if time.monotonic() > deadline:
                raise PurportError(f"OpenSearch did not answer within {START_SECONDS} s. Its log is {self.log}.")
            time.sleep(0.25)
        lines = self.log.read_text(errors="replace").splitlines()
        cause = next((line for line in lines if re.search("Exception|Error|ERROR", line)), "".join(lines[-1:]))
        raise PurportError(f"OpenSearch stopped while starting: {cause.strip()[:300]}\nIts log is {self.log}.")


def is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server((HOST, port)):
        return True
    return False


def free_port(preferred: int | None = None) -> int:
    with socket.create_server((HOST, preferred if preferred and is_free(preferred) else 0)) as server:
        return int(server.getsockname()[1])


def _user() -> dict[str, Any]:
    """Whom to run as, in `subprocess`'s terms."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _lay_out(software: Software, files: Path) -> None:
    """Create the node's own folders, once: after that they are the engine's user's, and root stays out of them."""
    partial = files.with_name(f"{files.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    shutil.copytree(software.root / "config", partial / "config")
    options = partial / "config" / "jvm.options"
    options.write_text(DIAGNOSTIC_OPTIONS.sub("", options.read_text()))
    partial.chmod(0o700)
    if user := _user():
        for path in (*partial.rglob("*"), partial):
            os.chown(path, user["user"], user["group"])
    partial.rename(files)


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _end(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for signal in (process.terminate, process.kill):
            signal()
            deadline = time.monotonic() + STOP_SECONDS
            while time.monotonic() < deadline:
                if not _is_alive(pid):
                    return
                time.sleep(0.1)
