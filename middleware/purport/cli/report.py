"""`purport report`."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import click
from rich.table import Table
from rich.text import Text

from purport.cli.help import examples
from purport.cli.options import INDEX, json_option, upstream_option
from purport.cli.output import console, print_json, printable, working

if TYPE_CHECKING:
    from purport.proxy.monitoring.report import Empties, Report


@click.command(epilog=examples("purport report", "purport report products --days 1"))
@click.argument("index", type=INDEX, required=False)
@click.option(
    "--days", type=click.FloatRange(0, 3650, min_open=True), default=7, show_default=True, help="How far back."
)
@upstream_option
@json_option
def report(index: str | None, days: float, upstream: str, as_json: bool) -> None:
    """Sum up the query log, of INDEX as the site names it or of all indexes."""
    from purport.engine.client import connect
    from purport.proxy.monitoring.query_log import read_records
    from purport.proxy.monitoring.report import summarise

    with working("Reading the query log"):
        summary = summarise(read_records(connect(upstream), datetime.now(UTC) - timedelta(days=days), index))
    if as_json:
        print_json(summary)
    elif not summary.searches:
        console.print(f"No searches were logged in the last {days:g} days. Send some through `purport serve`.")
    else:
        for table in (_overview(summary), _changes(summary), _still_empty(summary)):
            if table.row_count:
                console.print(table, "")


def _overview(summary: Report) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    shadowed = f", {summary.shadowed:,} tried in the shadow only" if summary.shadowed else ""
    table.add_row("Searches", f"{summary.searches:,} logged, {summary.with_text:,} with typed text{shadowed}")
    table.add_row(
        "Rewritten", f"{summary.results['rewritten']:,} ({summary.share_rewritten or 0:.1%} of those with text)"
    )
    if summary.causes:
        table.add_row("Not rewritten", ", ".join(f"{cause} {count:,}" for cause, count in summary.causes.most_common()))
    table.add_row("Empty before", _share(summary.before) or "not measured: serve with --shadow or --rollout")
    table.add_row("Empty after", _share(summary.after) or "not measured")
    table.add_row("Added time", ", ".join(f"{name} {ms:.2f} ms" for name, ms in summary.added_ms.items()))
    return table


def _share(empties: Empties) -> str:
    return f"{empties.share:.1%} ({empties.empty:,} of {empties.searches:,})" if empties.searches else ""


def _changes(summary: Report) -> Table:
    columns = ("Text", "Read as", "Searches", "Hits before", "Hits after", "First ten changed")
    table = Table(*columns, title="Biggest changes", title_justify="left")
    for change in summary.biggest_changes:
        numbers = (f"{number:,}" for number in (change.searches, change.before.total, change.after.total))
        table.add_row(_typed(change.text), _typed("; ".join(change.readings)), *numbers, f"{change.changed:.0%}")
    return table


def _still_empty(summary: Report) -> Table:
    table = Table("Text", "Searches", title="Still empty", title_justify="left")
    for text, count in summary.commonest_empty:
        table.add_row(_typed(text), f"{count:,}")
    return table


def _typed(text: str) -> Text:
    """What a shopper typed is neither markup nor a command to the terminal."""
    return Text(printable(text))
