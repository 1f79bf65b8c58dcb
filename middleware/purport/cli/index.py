"""`purport index`: load and look after managed indexes."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from purport.cli.help import Group, examples
from purport.cli.options import INDEX, Command, json_option, upstream_option
from purport.cli.output import print_json, progress, warn
from purport.cli.overrides import override_options, overrides_from
from purport.index.user import User
from purport.model.errors import PurportError
from purport.model.json import Json

if TYPE_CHECKING:
    from purport.index.choices import Choices
    from purport.index.gallery import Access

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
yes_option = click.option("--yes", "-y", is_flag=True, help="Answer yes to every question.")
reread_option = click.option(
    "--reread-pictures", is_flag=True, help="Fetch and read even pictures that seem unchanged."
)
mapping_option = click.option(
    "--mapping", type=_FILE, help="JSON with `settings` and `mappings` that take the place of the index's own."
)


def choice_options(command: Command) -> Command:
    model = "english, multilingual, a model's name on the hub, or its folder.  [default: the index's, else english]"
    root = "Where relative image addresses start.  [default: the catalogue file's folder]"
    command = click.option("--image-root", metavar="FOLDER|URL", help=root)(reread_option(override_options(command)))
    command = click.option("--no-pictures", is_flag=True, help="Neither fetch nor read pictures.")(command)
    command = click.option("--no-vectors", is_flag=True, help="Make no vectors.")(command)
    return click.option("--model", metavar="MODEL", help=model)(command)


def index_command(*shown: str) -> Callable[[Any], click.Command]:
    command, argument = index.command(epilog=examples(*shown)), click.argument("name", type=INDEX, metavar="INDEX")
    return lambda function: command(argument(json_option(upstream_option(function))))


def _access(reread: bool) -> Access:
    from purport.index.gallery import Access
    from purport.vision.fetch import ANY_HOST

    return Access((ANY_HOST,), reread=reread)


def _choices(
    model: str | None,
    no_vectors: bool,
    no_pictures: bool,
    image_root: str | None,
    reread_pictures: bool,
    mapping: Path | None = None,
    **overrides: Any,
) -> Choices:
    from purport.index.choices import Choices
    from purport.vision.fetch import is_url

    if model and no_vectors:
        raise click.UsageError("Give either --model or --no-vectors.")
    if image_root and not (is_url(image_root) or Path(image_root).expanduser().is_dir()):
        raise click.BadParameter(f"{image_root!r} is neither a folder nor a URL.", param_hint="--image-root")
    choices = Choices(model, not no_vectors, overrides_from(**overrides), _read_mapping(mapping) if mapping else {})
    return replace(choices, pictures=not no_pictures, image_root=image_root, access=_access(reread_pictures))


def _read_mapping(path: Path) -> Json:
    try:
        given = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict[str, Json])
    except ValueError as error:
        raise PurportError(f"{path}: {error}. Write it as the JSON that creates an index.") from None
    if unknown := given.keys() - {"settings", "mappings"}:
        raise PurportError(f'{path}: {min(unknown)!r} is not known here. Write {{"settings": …, "mappings": …}}.')
    return given


@contextmanager
def terminal(yes: bool = False) -> Iterator[User]:
    with progress() as display:
        task = display.add_task("", total=None)

        def show(step: str, done: int, total: int | None) -> None:
            display.update(task, description=step, completed=done, total=total or 1)

        def confirm(question: str) -> bool:
            if yes or not sys.stdin.isatty():
                return yes
            display.stop()
            answer = click.confirm(question, err=True)
            display.start()
            return answer

        yield User(confirm, show, warn)


def _await_proxies() -> None:
    """So that a script's next search is already read with the new profile."""
    from purport.index.publish import PROXY_LAG

    time.sleep(PROXY_LAG)


@click.group(cls=Group, epilog=examples("purport index load products catalogue.csv", "purport index upgrade products"))
def index() -> None:
    """Load and look after managed indexes."""


@index_command("purport index load products catalogue.csv", "purport index load products changes.jsonl --update")
@click.argument("path", metavar="FILE", type=_FILE)
@click.option("--update", is_flag=True, help="Merge the rows into the index, instead of replacing it.")
@click.option("--force", is_flag=True, help="Replace the index even if many rows were refused, or it shrinks by half.")
@click.option("--id-column", metavar="NAME", help="The column that identifies a product.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where the file leaves it unclear.")
@click.option(
    "--dates", type=click.Choice(["dmy", "mdy"]), help="The order in dates, where the file leaves it unclear."
)
@choice_options
@yes_option
def load(
    name: str, path: Path, update: bool, force: bool, yes: bool, upstream: str, as_json: bool, **rest: Any
) -> None:
    """Create or replace a managed index from a catalogue file."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.load import BadLoad, load_index
    from purport.index.merge import merge_file
    from purport.index.versions import Versions

    reading = {key: rest.pop(key) for key in ("id_column", "decimal", "dates")}
    choices = replace(_choices(**rest), reading=reading)
    if update and any(rest.values()):
        raise click.UsageError("--update keeps the index's model and roles. Change them with `purport index upgrade`.")
    client = connect(upstream)
    try:
        with terminal(yes) as user:
            user.begin("Reading")
            if update:
                report = merge_file(client, name, choices.read(path), user, choices.access)
            else:
                report = load_index(client, name, path, choices, user, force)
    except BadLoad as error:
        print_json(error.report) if as_json else reports.show_rows(path, error.report)
        raise
    _await_proxies()
    print_json(report) if as_json else reports.show_load(path, report, len(Versions(client, name).obsolete))


@index_command("purport index upgrade products", "purport index upgrade products --model multilingual --yes")
@choice_options
@mapping_option
@yes_option
def upgrade(name: str, yes: bool, upstream: str, as_json: bool, **rest: Any) -> None:
    """Make an index managed, or move it to a new mapping or model, while it takes writes."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.upgrade import upgrade_index

    with terminal(yes) as user:
        report = upgrade_index(connect(upstream), name, _choices(**rest), user)
    _await_proxies()
    print_json(report) if as_json else reports.show_upgrade(report)


@index_command("purport index diff products --model multilingual")
@choice_options
@mapping_option
def diff(name: str, upstream: str, as_json: bool, **rest: Any) -> None:
    """Show what an upgrade would change, and whether it needs a reindex."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.upgrade import plan_upgrade
    from purport.index.versions import Versions

    client = connect(upstream)
    plan = plan_upgrade(client, Versions(client, name), _choices(**rest), User(notice=warn))
    summary = {"name": name, "needs_reindex": plan.needs_reindex, "changes": plan.changes}
    print_json(summary) if as_json else reports.show_diff(name, plan)


@index_command("purport index mapping products > mapping.json")
@choice_options
@mapping_option
def mapping(name: str, upstream: str, as_json: bool, **rest: Any) -> None:
    """Print the settings and mapping that an upgrade would use, as the JSON that creates an index."""
    from purport.engine.client import connect
    from purport.index.upgrade import plan_upgrade
    from purport.index.versions import Versions

    client = connect(upstream)
    print_json(plan_upgrade(client, Versions(client, name), _choices(**rest), User(notice=warn)).definition)
    advice = "Create INDEX-purport-N from this, give it the alias INDEX, and run `purport index sync INDEX`."
    click.echo(advice, err=True)


@index_command("purport index rollback products")
def rollback(name: str, upstream: str, as_json: bool) -> None:
    """Return to the version before the last load or upgrade, keeping every write made since."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.rollback import roll_back

    with terminal() as user:
        report = roll_back(connect(upstream), name, user)
    print_json(report) if as_json else reports.show_rollback(report)


@index_command("purport index status products")
def status(name: str, upstream: str, as_json: bool) -> None:
    """Show the versions of an index, and how many products have current facts."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.status import index_status

    with terminal() as user:
        report = index_status(connect(upstream), name, user)
    print_json(report) if as_json else reports.show_status(report)


@index_command("purport index sync products")
@reread_option
def sync(name: str, reread_pictures: bool, upstream: str, as_json: bool) -> None:
    """Correct the facts of products that were written round the proxy."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.sync import sync_index

    with terminal() as user:
        report = sync_index(connect(upstream), name, user, _access(reread_pictures))
    print_json(report) if as_json else reports.show_sync(report)


@index_command("purport index prune products --yes")
@yes_option
def prune(name: str, yes: bool, upstream: str, as_json: bool) -> None:
    """Delete old versions, except the one that a rollback returns to."""
    from purport.cli import index_reports as reports
    from purport.engine.client import connect
    from purport.index.prune import prune_index

    with terminal(yes) as user:
        deleted = prune_index(connect(upstream), name, user)
    print_json({"name": name, "deleted": deleted}) if as_json else reports.show_prune(deleted)
