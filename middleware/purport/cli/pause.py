"""`purport pause` and `resume`. They import little, since they are what one reaches for in a hurry."""

import click

from purport.cli.options import upstream_option
from purport.cli.output import console
from purport.engine.client import connect
from purport.engine.state import StateStore


@click.command()
@upstream_option
def pause(upstream: str) -> None:
    """Stop rewriting in every proxy of this cluster. Searches go through as the site sent them."""
    StateStore(connect(upstream)).put("switch", "paused", True)
    console.print("Paused. Every proxy stops rewriting within seconds. Undo it with: purport resume")


@click.command()
@upstream_option
def resume(upstream: str) -> None:
    """Start rewriting again after `purport pause`."""
    was_paused = StateStore(connect(upstream)).delete("switch", "paused")
    console.print("Resumed. Every proxy rewrites again within seconds." if was_paused else "Rewriting was not paused.")
