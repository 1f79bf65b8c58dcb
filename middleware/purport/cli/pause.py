"""`purport pause` and `resume`. They import little, since they are what one reaches for in a hurry."""

import click

from purport.cli.help import examples
from purport.cli.options import json_option, upstream_option
from purport.cli.output import tell


@click.command(epilog=examples("purport pause"))
@json_option
@upstream_option
def pause(as_json: bool, upstream: str) -> None:
    """Stop rewriting in every proxy of this cluster. Searches go through as the site sent them."""
    from purport.engine.client import connect
    from purport.engine.state import StateStore

    StateStore(connect(upstream)).put("switch", "paused", True)
    tell(as_json, "Paused. Every proxy stops rewriting within seconds. Undo it with: purport resume", paused=True)


@click.command(epilog=examples("purport resume"))
@json_option
@upstream_option
def resume(as_json: bool, upstream: str) -> None:
    """Start rewriting again after `purport pause`."""
    from purport.engine.client import connect
    from purport.engine.state import StateStore

    was_paused = StateStore(connect(upstream)).delete("switch", "paused")
    message = "Resumed. Every proxy rewrites again within seconds." if was_paused else "Rewriting was not paused."
    tell(as_json, message, paused=False, was_paused=was_paused)
