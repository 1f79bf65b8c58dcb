"""`purport rules`."""

import re
from collections import Counter
from pathlib import Path

import click

from purport.cli.options import json_option, upstream_option
from purport.cli.output import print_json
from purport.engine.client import connect
from purport.index.rules import Change, attached_profile, import_rules, load_rules, replace_sets
from purport.ingest.rules.native import SET_NAME, write_native
from purport.ingest.rules.read import READERS, read_rule_file
from purport.ingest.rules.vocabulary import VOCABULARIES
from purport.model.errors import PurportError


def _set_name(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    if name is not None and not re.fullmatch(SET_NAME, name):
        raise click.BadParameter("use letters, digits, points and dashes")
    return name


@click.group()
def rules() -> None:
    """Import synonyms and merchandising rules. Every proxy picks them up within seconds."""


@rules.command("import")
@click.argument("index")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--format", type=click.Choice([*READERS, *VOCABULARIES]), help="The file's format. Told from its lines by default."
)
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
    parsed = read_rule_file(file, format, set_name)
    change = import_rules(connect(upstream), index, parsed, strict, dry_run)
    if as_json:
        sets = {name: len(rules) for name, rules in change.after.sets.items()}
        print_json({"sets": sets, "not_honoured": [{"line": line, "reason": why} for line, why in parsed.skipped]})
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


@rules.command()
@click.argument("index")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@upstream_option
def export(index: str, file: str, upstream: str) -> None:
    """Write all of an index's rules to FILE or standard output, in a form that `import` reads back."""
    client = connect(upstream)
    if not (stored := load_rules(client, index)).sets:
        attached_profile(client, index)
    with click.open_file(file, "wb", atomic=file != "-") as output:
        output.write(write_native(stored).encode())


@rules.command()
@click.argument("index")
@click.option("--set", "set_name", metavar="NAME", help="Remove only this set.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@upstream_option
def clear(index: str, set_name: str | None, yes: bool, upstream: str) -> None:
    """Remove an index's rules."""
    client = connect(upstream)
    sets = load_rules(client, index).sets
    doomed = [name for name in sets if set_name in (None, name)]
    if not doomed:
        raise PurportError(f"{index!r} has no such rules. Its sets are: {', '.join(sets) or 'none'}.")
    if not yes:
        click.confirm(f"Remove {sum(len(sets[name]) for name in doomed):,} rules from {index!r}?", abort=True)
    _report(replace_sets(client, index, dict.fromkeys(doomed, ())))


def _report(change: Change) -> None:
    for name in change.before.sets | change.after.sets:
        old, new = change.before.sets.get(name, ()), change.after.sets.get(name, ())
        was, now = set(map(str, old)), set(map(str, new))
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(rule.kind for rule in new).items())
        effect = "unchanged" if old == new else f"{len(now - was):,} added, {len(was - now):,} removed"
        if was - now and new:
            effect += f" that came from {old[0].origin.rpartition(':')[0] or old[0].origin}"
        click.echo(f"[{name}] {kinds or 'empty'} ({effect})")
