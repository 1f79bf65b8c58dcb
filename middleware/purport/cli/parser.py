"""`purport parser`: installs spaCy's trained pipeline, which PyPI does not carry."""

import shutil
import sysconfig
import tempfile
from pathlib import Path

import click

from purport.cli.help import examples
from purport.cli.options import json_option
from purport.cli.output import tell, working
from purport.model.errors import PurportError
from purport.understand.parser import PIPELINE

PACKAGE = f"spacy-model-{PIPELINE}=3.8"


@click.command(epilog=examples("purport parser"))
@json_option
def parser(as_json: bool) -> None:
    """Install spaCy's small English pipeline (13 MB, from conda-forge) beside purport. Restart the proxy to use it."""
    packages = Path(sysconfig.get_path("purelib"))
    with tempfile.TemporaryDirectory() as folder, working(f"Installing {PIPELINE}"):
        _download(Path(folder))
        try:
            shutil.copytree(Path(folder) / "site-packages", packages, dirs_exist_ok=True)
        except OSError as error:
            raise PurportError(f"Cannot write to {packages}. Run this as the user who installed purport.") from error
    message = f"Installed {PIPELINE} in {packages}. Restart the proxy to use it."
    tell(as_json, message, installed=PIPELINE, folder=str(packages))


def _download(folder: Path) -> None:
    import rattler  # slow, and needed once
    from rattler.package_streaming import download_and_extract

    from purport.engine.conda import download

    async def fetch() -> None:
        records = await rattler.Gateway().query(["conda-forge"], ["noarch"], [PACKAGE], recursive=False)
        newest = max(records[0], key=lambda record: (record.version, record.build_number))
        await download_and_extract(rattler.Client(), newest.url, folder, newest.sha256)

    download(PIPELINE, fetch())
