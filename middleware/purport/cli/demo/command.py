"""`purport demo`."""

from pathlib import Path
from typing import Any

import click

from purport.cli.demo import INDEX, PROXY_PORT
from purport.cli.help import examples
from purport.cli.options import json_option, upstream_option


@click.command(epilog=examples("purport demo", "purport demo my-products.csv", "purport demo --office --no-browser"))
@click.argument("path", metavar="[FILE]", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--office", is_flag=True, help="Load a sample of mail, files and meetings in place of the shop.")
@click.option("--no-serve", is_flag=True, help="Exit after the examples.")
@click.option("--no-pictures", is_flag=True, help="Do not analyse the pictures, which is quicker.")
@click.option("--no-browser", is_flag=True, help="Do not open the playground.")
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="N", help=f"The proxy's.  [default: {PROXY_PORT}, if free]"
)
@click.option("--index", metavar="NAME", help=f"The index to make.  [default: {INDEX}, or {INDEX}-office]")
@json_option
@upstream_option
def demo(**options: Any) -> None:
    """Start an engine, load a sample shop or your own FILE, and open the playground on it."""
    from purport.cli.demo.tour import run

    run(**options)
