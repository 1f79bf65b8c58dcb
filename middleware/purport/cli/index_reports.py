"""What the `purport index` commands tell a person."""

from pathlib import Path

import click
import msgspec
from rich.table import Table
from rich.text import Text

from purport.cli.output import console
from purport.index.gallery import PictureReport
from purport.index.load import LoadReport
from purport.index.rollback import RollbackReport
from purport.index.status import Status
from purport.index.sync import SyncReport
from purport.index.upgrade import Plan, UpgradeReport

_MOST_PROBLEMS = 20


def _products(count: int) -> str:
    return f"{count:,} product{'' if count == 1 else 's'}"


def _table(headers: list[str], rows: list[list[str]]) -> None:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    console.print(table)


def _vectors(encoder: str | None, embedded: int) -> str:
    return f"Vectors: {encoder}, {embedded:,} newly embedded." if encoder else "No vectors."


def _show_pictures(report: PictureReport) -> None:
    for problem in report.problems[:_MOST_PROBLEMS]:
        click.echo(f"Product {problem.id!r}, {problem.picture!r}: {problem.cause}", err=True)
    if report.without_objects:
        click.echo(f"Objects are left for `purport index sync` to find. {report.without_objects}", err=True)
    if report.analysed or report.problems:
        rest = " (--json lists them all)" if len(report.problems) > _MOST_PROBLEMS else ""
        left_out = f", {len(report.problems):,} left out{rest}" if report.problems else ""
        click.echo(f"Pictures: {report.analysed:,} newly read{left_out}.")


def show_rows(path: Path, report: LoadReport) -> None:
    refused = [(row.line, f"refused: {row.reason}") for row in report.refused]
    replaced = [
        (row.line, f"id {row.id!r} comes again on line {row.replaced_by}, which wins") for row in report.duplicates
    ]
    for line, problem in sorted(refused + replaced):
        click.echo(f"{path}:{line}: {problem}", err=True)


def show_load(path: Path, report: LoadReport, obsolete: int) -> None:
    show_rows(path, report)
    problems = f" Refused rows: {len(report.refused):,}. Duplicate ids: {len(report.duplicates):,}."
    has_problems = report.refused or report.duplicates
    click.echo(
        f"Loaded {_products(report.products)} into {report.name} ({report.index}).{problems if has_problems else ''}"
    )
    click.echo(_vectors(report.encoder, report.embedded))
    _show_pictures(report.pictures)
    if report.carried:
        click.echo(f"Writes and deletes made during the load, and kept: {report.carried:,}.")
    if roles := report.roles:
        rows = [["id", report.id_column or "made from each name, since no column holds one"]]
        rows += [[role, ", ".join(paths)] for role, paths in roles.fields.items()]
        for price in roles.prices[:1]:
            fields = ", else ".join(filter(None, [price.name, price.otherwise]))
            rows.append(["price", f"{fields} ({roles.currency or 'no currency named'})"])
        _table(["Role", "Fields"], rows)
    if obsolete:
        click.echo(f"Old versions take up space ({obsolete}). Delete them with: purport index prune {report.name}")


def show_upgrade(report: UpgradeReport) -> None:
    _show_pictures(report.pictures)
    if not report.reindexed:
        click.echo(f"{report.name} needs no reindex. Corrected the facts of {_products(report.written)}.")
        return
    click.echo(f"{report.name} now serves {_products(report.products)} from {report.index}.")
    click.echo(_vectors(report.encoder, report.embedded))
    click.echo(f"To return to {report.previous}: purport index rollback {report.name}")


def _brief(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else msgspec.json.encode(value).decode()


def show_diff(name: str, plan: Plan) -> None:
    if not plan.changes:
        click.echo(f"{name} is up to date.")
        return
    for change in plan.changes:
        subject = f"{change.part} {change.name}".strip()
        if change.part == "templates":
            click.echo(f"{'~' if change.before else '+'} purport's analyzers and facts (`index mapping` prints them)")
        elif change.is_shipped:
            continue
        elif change.before is None:
            click.echo(f"+ {subject}: {_brief(change.after)}")
        elif change.after is None:
            click.echo(f"- {subject}: {_brief(change.before)}")
        else:
            click.echo(f"~ {subject}: {_brief(change.before)} -> {_brief(change.after)}")
    click.echo("An upgrade needs a reindex." if plan.needs_reindex else "An upgrade needs no reindex.")


def show_rollback(report: RollbackReport) -> None:
    click.echo(
        f"{report.name} serves {_products(report.products)} from {report.index} again. "
        f"Later writes carried over: {report.written:,}."
    )


def show_status(status: Status) -> None:
    rows = [
        [
            each.index,
            each.state + (", writes blocked" if each.write_blocked and each.state == "serving" else ""),
            f"{each.products:,}",
            each.encoder or ("no vectors" if each.managed else "not managed"),
        ]
        for each in status.versions
    ]
    _table(["Index", "State", "Products", "Model"], rows)
    if coverage := status.coverage:
        click.echo(
            f"Facts: {coverage.current:,} current, {coverage.stale:,} stale, {coverage.missing:,} missing. "
            f"Vectors: {coverage.vectors:,}."
        )
        if coverage.stale or coverage.missing:
            click.echo(f"To correct them: purport index sync {status.name}")
    if status.running:
        click.echo(f"`purport index {status.running}` is running.")


def show_sync(report: SyncReport) -> None:
    _show_pictures(report.pictures)
    skipped = f" Left for the next sync: {report.skipped:,}." if report.skipped else ""
    click.echo(f"Checked {_products(report.products)} and corrected {report.corrected:,}.{skipped}")


def show_prune(deleted: list[str]) -> None:
    click.echo(f"Deleted {', '.join(deleted)}." if deleted else "There is no old version to delete.")
