"""`purport doctor`."""

import click
from rich.text import Text

from purport.cli.doctor.finding import Finding
from purport.cli.failures import Exit
from purport.cli.help import examples
from purport.cli.options import INDEX, json_option, upstream_option
from purport.cli.output import console, print_json, printable, working

STYLES = {"ok": "green", "note": "dim", "warning": "yellow", "failed": "bold red"}


@click.command(epilog=examples("purport doctor", "purport doctor products --upstream https://search.internal:9200"))
@click.argument("indexes", type=INDEX, metavar="[INDEX]...", nargs=-1)
@json_option
@upstream_option
@click.pass_context
def doctor(context: click.Context, indexes: tuple[str, ...], as_json: bool, upstream: str) -> None:
    """Check the connection, rights, plugins, models and profiles, and say how to mend each.

    It checks each INDEX, or else all that purport knows. It changes nothing in the cluster and downloads nothing.
    Run it where the proxy runs, as the same user. It exits with 0 unless a check failed.
    """
    from purport.cli.doctor.checks import examine

    with working("Checking"):
        findings = list(examine(upstream, indexes))
    failed = [finding.check for finding in findings if finding.status == "failed"]
    if as_json:
        print_json({"healthy": not failed, "checks": findings})
    else:
        _print(findings)
        click.echo(f"\nFailed: {', '.join(dict.fromkeys(failed))}." if failed else "\nNo check failed.")
    if failed:
        context.exit(Exit.NO_ACCESS if "connection" in failed else Exit.FAILED)


def _print(findings: list[Finding]) -> None:
    for one in findings:
        label = Text.assemble((f"{one.status:<9}", STYLES[one.status]), (f"{printable(one.check)}: ", "bold"))
        console.print(label + printable(one.detail), soft_wrap=True)
        if one.fix:
            click.echo(f"{'':<9}{printable(one.fix)}")
