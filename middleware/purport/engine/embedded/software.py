"""Installs OpenSearch and its Java from conda-forge, and the k-NN plugin from Maven Central."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

from purport.engine.conda import download
from purport.engine.embedded.home import require_space, working_in

Step = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Release:
    packages: tuple[str, ...]
    plugin: str


RELEASES = {
    "3.5": Release(("opensearch=3.5.0",), "org.opensearch.plugin:opensearch-knn:3.5.0.0"),
    "2.19": Release(("opensearch=2.19.1", "openjdk=21"), "org.opensearch.plugin:opensearch-knn:2.19.1.0"),
}
DEFAULT_VERSION = "3.5"
INSTALLED_MEGABYTES = 1200
PLUGIN_SECONDS = 300
# conda-forge's Java trusts only the authorities that it came with; these hold the machine's own too.
SYSTEM_TRUST_STORES = (Path("/etc/ssl/certs/java/cacerts"), Path("/etc/pki/java/cacerts"))


@dataclass(frozen=True, slots=True)
class Software:
    prefix: Path

    @property
    def root(self) -> Path:
        return self.prefix / "libexec" / "opensearch"

    @property
    def has_knn(self) -> bool:
        return (self.root / "plugins" / "opensearch-knn").is_dir()

    def environment(self, java_options: str) -> dict[str, str]:
        """Only what OpenSearch needs: the caller's secrets stay out, and so does another OpenSearch's set-up."""
        kept = {name: os.environ[name] for name in ("PATH", "LANG", "LC_ALL", "TZ") if name in os.environ}
        return kept | {"OPENSEARCH_JAVA_HOME": str(self.prefix / "lib" / "jvm"), "OPENSEARCH_JAVA_OPTS": java_options}


def install(home: Path, version: str, step: Step, warn: Step) -> Software:
    """Fetch whatever is missing. The engine is of use without k-NN, so failing to get that is only a warning."""
    software = Software(home / "software" / version)
    complete = software.prefix / "complete"
    with working_in(software.prefix.parent):
        if not complete.exists():
            require_space(home, INSTALLED_MEGABYTES)
            step(f"Downloading OpenSearch {version} and Java (about 350 MB, once)")
            _install_packages(software, RELEASES[version])
            (software.root / "plugins").mkdir(exist_ok=True)
            complete.touch()
        if not software.has_knn:
            step("Downloading the k-NN plugin")
            if cause := _install_plugin(software, RELEASES[version]):
                warn(
                    f"Cannot get the k-NN plugin from Maven Central ({cause}). Everything but vector search works. "
                    "To try again, run `purport engine down` and `purport engine up`."
                )
    return software


def _install_packages(software: Software, release: Release) -> None:
    import rattler  # slow, and needed once

    async def fetch() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], release.packages, virtual_packages=machine)
        await rattler.install(records, software.prefix, show_progress=False)

    shutil.rmtree(software.prefix, ignore_errors=True)  # what an interrupted run left
    download("OpenSearch", fetch(), " and try again, or use a cluster of your own with --upstream")


def _install_plugin(software: Software, release: Release) -> str | None:
    """Why it failed, if it did."""
    command = [str(software.root / "bin" / "opensearch-plugin"), "install", "--batch", release.plugin]
    try:
        environment = software.environment(_network_options())
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PLUGIN_SECONDS)
    except subprocess.TimeoutExpired:
        return "timed out"
    finally:
        # OpenSearch would take a half-installed plugin for a whole one, and fail to start.
        for partial in (software.root / "plugins").glob(".installing-*"):
            shutil.rmtree(partial)
    if software.has_knn:
        return None
    causes = [line for line in done.stderr.splitlines() if "Exception" in line or "ERROR" in line]
    return causes[0].removeprefix('Exception in thread "main" ') if causes else f"exit code {done.returncode}"


def _network_options() -> str:
    options = [f"-Djavax.net.ssl.trustStore={store}" for store in SYSTEM_TRUST_STORES if store.exists()]
    proxy = urlsplit(getproxies().get("https", ""))
    if proxy.hostname:
        options += [f"-Dhttps.proxyHost={proxy.hostname}", f"-Dhttps.proxyPort={proxy.port or 80}"]
    return " ".join(options)
