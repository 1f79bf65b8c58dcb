"""`purport engine`: a local OpenSearch."""

import click

from purport.cli.help import Group, examples
from purport.cli.options import json_option
from purport.cli.output import progress, tell, warn, working
from purport.engine.embedded.home import default_home
from purport.engine.embedded.node import DEFAULT_PORT, Node, Running
from purport.engine.embedded.software import DEFAULT_VERSION, RELEASES
from purport.model.errors import PurportError


@click.group(cls=Group, epilog=examples("purport engine up", "purport engine down"))
def engine() -> None:
    """Start or stop a local OpenSearch with k-NN. Its files are kept in PURPORT_HOME, if that is set."""


@engine.command(epilog=examples("purport engine up", "purport engine up --port 9300 --version 2.19"))
@click.option("--port", type=click.IntRange(1024, 65535), metavar="N", help=f"On loopback.  [default: {DEFAULT_PORT}]")
@click.option(
    "--version", type=click.Choice(list(RELEASES)), help=f"Each has its own data.  [default: {DEFAULT_VERSION}]"
)
@json_option
def up(port: int | None, version: str | None, as_json: bool) -> None:
    """Install OpenSearch if need be, and start it in the background."""
    running = start(Node(default_home()), port or DEFAULT_PORT, version or DEFAULT_VERSION)
    if port not in (None, running.port) or version not in (None, running.version):
        raise PurportError(
            f"OpenSearch {running.version} is already running at {running.url}. Run `purport engine down` first."
        )
    message = f"OpenSearch {running.version} {'with' if running.knn else 'without'} k-NN is running at {running.url}"
    if running.port != DEFAULT_PORT:
        message += f"\nFor other commands: export PURPORT_UPSTREAM={running.url}"
    tell(as_json, message, url=running.url, version=running.version, knn=running.knn)


@engine.command(epilog=examples("purport engine down"))
@json_option
def down(as_json: bool) -> None:
    """Stop the OpenSearch that `up` started, and keep its data."""
    node = Node(default_home())
    with working("Stopping the engine"):
        stopped = node.down()
    message = f"Stopped. The data stays in {node.folder}" if stopped else "The engine is not running."
    tell(as_json, message, stopped=stopped, folder=str(node.folder))


def start(node: Node, port: int, version: str = DEFAULT_VERSION) -> Running:
    with progress() as display:
        task = display.add_task("Waiting for the engine", total=None)

        def step(description: str) -> None:
            display.update(task, description=description)
            if display.disable:
                click.echo(description, err=True)

        return node.up(port, version, step, warn)
