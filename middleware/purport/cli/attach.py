"""`purport attach` and `purport detach`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click
from rich.table import Table
from rich.text import Text

from purport.cli.help import examples
from purport.cli.options import INDEX, json_option, upstream_option
from purport.cli.output import console, print_json, printable, progress, warn
from purport.cli.overrides import override_options, overrides_from
from purport.model.errors import PurportError
from purport.model.roles import Doubt, Overrides, Role

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

    from purport.model.profile import Profile


@click.command(
    epilog=examples(
        "purport attach products --upstream http://127.0.0.1:9200",
        "purport attach 'products_*' --price-unit cents --currency USD",
    )
)
@click.argument("name", type=INDEX, metavar="INDEX")
@override_options
@upstream_option
@json_option
def attach(name: str, upstream: str, as_json: bool, **options: Any) -> None:
    """Profile an index, alias or pattern, so that the proxy rewrites its searches. The index is not changed."""
    from purport.engine.client import connect
    from purport.index.role_samples import role_samples

    client = connect(upstream)
    profile = _attach_asking(client, name, overrides_from(**options))
    rows = role_samples(client, profile)
    if as_json:
        print_json(
            {"index": name, "products": profile.vocabulary.products, "currency": profile.roles.currency, "roles": rows}
        )
        return
    table = Table("Role", "Field", "Sample values", box=None, pad_edge=False)
    for row in rows:
        samples = Text(printable(" | ".join(row["samples"])), no_wrap=True, overflow="ellipsis")
        table.add_row(row["role"], Text(printable(row["field"]), overflow="fold"), samples)
    console.print(table)
    if not profile.roles.prices:
        warn("No price field was found, so typed prices will not filter. Name one with --price-field.")
    if not profile.roles.of(Role.TITLE):
        warn("No title field was found. Name one in a --config file.")
    console.print(f"\nAttached {name}: {profile.vocabulary.products:,} products.", markup=False)
    click.echo("Next: `purport serve --shadow` records what would change, and `purport serve` changes it.")


def _attach_showing(client: OpenSearch, name: str, overrides: Overrides) -> Profile:
    from purport.index.attach import attach

    with progress() as display:
        task = display.add_task(f"Reading {name}", total=None)
        return attach(client, name, overrides, lambda done, total: display.update(task, completed=done, total=total))


def _attach_asking(client: OpenSearch, name: str, overrides: Overrides) -> Profile:
    while True:
        try:
            return _attach_showing(client, name, overrides)
        except Doubt as doubt:
            if not sys.stdin.isatty():
                raise
            answer = click.prompt(doubt.question, type=click.Choice(list(doubt.choices)), err=True)
            overrides = overrides.updated(doubt.choices[answer])


@click.command(epilog=examples("purport detach products"))
@click.argument("name", type=INDEX, metavar="INDEX")
@click.option("--yes", "-y", is_flag=True, help="Delete its rules too, and with the last index the logs.")
@upstream_option
@json_option
def detach(name: str, yes: bool, upstream: str, as_json: bool) -> None:
    """Forget an index. Its searches pass through unchanged again."""
    from purport.engine.client import connect
    from purport.index import detach as detaching

    client = connect(upstream)
    kept = detaching.keepsakes(client, name)
    listed = " and ".join(kept)
    agrees = bool(kept) and (yes or (sys.stdin.isatty() and click.confirm(f"Delete its {listed} too?", err=True)))
    if not detaching.detach(client, name, kept if agrees else ()) and not agrees:
        raise PurportError(f"{name!r} is not attached. Give the name that `purport attach` was given.")
    if as_json:
        print_json({"index": name, "detached": True, "kept": [] if agrees else kept})
    else:
        note = f" Its {listed} are kept for the next attach; --yes deletes them." if kept and not agrees else ""
        console.print(f"Detached {name}.{note}", markup=False)
