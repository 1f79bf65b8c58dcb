"""`purport rules`."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from purport.cli.help import Group, examples
from purport.cli.options import INDEX, json_option, upstream_option
from purport.cli.output import print_json, working
from purport.model.errors import PurportError
from purport.model.rules import Rules

if TYPE_CHECKING:
    from purport.index.rules import Change

FORMATS = ("purport", "solr", "querqy", "querqy-replace", "wordnet", "skos")  # their readers are slow to import


def _set_name(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    from purport.ingest.rules.native import SET_NAME

    if name is not None and not re.fullmatch(SET_NAME, name):
        raise click.BadParameter("use letters, digits, points and dashes")
    return name


@click.group(cls=Group, epilog=examples("purport rules import products rules.txt", "purport rules export products"))
def rules() -> None:
    """Import synonyms and merchandising rules. Every proxy picks them up within seconds."""


@rules.command(
    "import",
    epilog=examples(
        "purport rules import products rules.txt --dry-run",
        "purport rules import products synonyms.txt --format solr --set brands",
    ),
)
@click.argument("index", type=INDEX)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--format", type=click.Choice(FORMATS), help="The file's format. Told from its lines by default.")
@click.option("--set", "set_name", metavar="NAME", callback=_set_name, help="The set to replace. [default: the format]")
@click.option("--strict", is_flag=True, help="Import nothing unless every line can be honoured.")
@click.option("--dry-run", is_flag=True, help="Check the file and change nothing.")
@json_option
@upstream_option
def import_(
    index: str,
    file: Path,
    format: str | None,
    set_name: str | None,
    strict: bool,
    dry_run: bool,
    as_json: bool,
    upstream: str,
) -> None:
    """Read FILE: purport rules, Solr synonyms, Querqy's rules.txt, a WordNet or a SKOS vocabulary.

    It replaces the rules last imported in the same format, and keeps all others. To keep two files of one format, give
    each its own --set.
    """
    from purport.engine.client import connect
    from purport.index.rules import import_rules
    from purport.ingest.rules.read import read_rule_file

    with working(f"Importing {file.name}"):
        parsed = read_rule_file(file, format, set_name)
        change = import_rules(connect(upstream), index, parsed, strict, dry_run)
    if as_json:
        skipped = [{"line": line, "reason": why} for line, why in parsed.skipped]
        print_json({"sets": _sizes(change.after), "not_honoured": skipped})
        return
    for line, reason in parsed.skipped:
        click.echo(f"{parsed.name}:{line}: not honoured: {reason}", err=True)
    _report(change)
    if parsed.is_vocabulary:
        read = sum(map(len, parsed.sets.values()))
        click.echo(f"Of {read:,} concepts, those that name something in the catalogue were kept.")
        click.echo(
            "They apply to searches that find little. Import again when the catalogue gains new kinds of things."
        )
    click.echo("Dry run: nothing was changed." if dry_run else f"These rules go live on {index!r} within seconds.")


@rules.command(epilog=examples("purport rules export products rules.txt"))
@click.argument("index", type=INDEX)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@json_option
@upstream_option
def export(index: str, file: str, as_json: bool, upstream: str) -> None:
    """Write all of an index's rules to FILE or standard output, in a form that `import` reads back."""
    from purport.engine.client import connect
    from purport.index.rules import attached_profile, load_rules
    from purport.ingest.rules.native import write_native

    if not Path(file).parent.is_dir():
        raise click.BadParameter(f"There is no folder {str(Path(file).parent)!r}.", param_hint="FILE")
    client = connect(upstream)
    if not (stored := load_rules(client, index)).sets:
        attached_profile(client, index)
    text = write_native(stored)
    if file != "-" or not as_json:
        with click.open_file(file, "wb", atomic=file != "-") as output:
            output.write(text.encode())
            output.flush()
    if as_json:
        print_json({"sets": _sizes(stored), **({"text": text} if file == "-" else {"file": file})})


@rules.command(epilog=examples("purport rules clear products --set solr"))
@click.argument("index", type=INDEX)
@click.option("--set", "set_name", metavar="NAME", help="Remove only this set.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@json_option
@upstream_option
def clear(index: str, set_name: str | None, yes: bool, as_json: bool, upstream: str) -> None:
    """Remove an index's rules."""
    from purport.engine.client import connect
    from purport.index.rules import load_rules, replace_sets

    client = connect(upstream)
    sets = load_rules(client, index).sets
    doomed = [name for name in sets if set_name in (None, name)]
    if not doomed:
        raise PurportError(f"{index!r} has no such rules. Its sets are: {', '.join(sets) or 'none'}.")
    if not yes:
        click.confirm(f"Remove {sum(len(sets[name]) for name in doomed):,} rules from {index!r}?", abort=True, err=True)
    change = replace_sets(client, index, dict.fromkeys(doomed, ()))
    print_json({"sets": _sizes(change.after), "removed": doomed}) if as_json else _report(change)


def _sizes(stored: Rules) -> dict[str, int]:
    return {name: len(rules) for name, rules in stored.sets.items()}


def _report(change: Change) -> None:
    for name in change.before.sets | change.after.sets:
        old, new = change.before.sets.get(name, ()), change.after.sets.get(name, ())
        was, now = set(map(str, old)), set(map(str, new))
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(rule.kind for rule in new).items())
        effect = "unchanged" if old == new else f"{len(now - was):,} added, {len(was - now):,} removed"
        if was - now and new:
            effect += f" that came from {old[0].origin.rpartition(':')[0] or old[0].origin}"
        click.echo(f"[{name}] {kinds or 'empty'} ({effect})")
