"""`purport engine`: a local OpenSearch."""

import click

from purport.cli.output import progress, warn
from purport.engine.embedded.home import default_home
from purport.engine.embedded.node import DEFAULT_PORT, Node, Running
from purport.engine.embedded.software import DEFAULT_VERSION, RELEASES
from purport.model.errors import PurportError


@click.group()
def engine() -> None:
    """Start or stop a local OpenSearch with k-NN. Its files are kept in PURPORT_HOME, if that is set."""


@engine.command()
@click.option("--port", type=click.IntRange(1024, 65535), metavar="N", help=f"On loopback.  [default: {DEFAULT_PORT}]")
@click.option(
    "--version", type=click.Choice(list(RELEASES)), help=f"Each has its own data.  [default: {DEFAULT_VERSION}]"
)
def up(port: int | None, version: str | None) -> None:
    """Install OpenSearch if need be, and start it in the background."""
    running = start(Node(default_home()), port or DEFAULT_PORT, version or DEFAULT_VERSION)
    if port not in (None, running.port) or version not in (None, running.version):
        raise PurportError(
            f"OpenSearch {running.version} is already running at {running.url}. Run `purport engine down` first."
        )
    click.echo(f"OpenSearch {running.version} {'with' if running.knn else 'without'} k-NN is running at {running.url}")
    if running.port != DEFAULT_PORT:
        click.echo(f"For other commands: export PURPORT_UPSTREAM={running.url}")


@engine.command()
def down() -> None:
    """Stop the OpenSearch that `up` started, and keep its data."""
    node = Node(default_home())
    click.echo(f"Stopped. The data stays in {node.folder}" if node.down() else "The engine is not running.")


def start(node: Node, port: int, version: str = DEFAULT_VERSION) -> Running:
    with progress() as display:
        task = display.add_task("Waiting for the engine", total=None)

        def step(description: str) -> None:
            display.update(task, description=description)
            if display.disable:
                click.echo(description, err=True)

        return node.up(port, version, step, warn)
