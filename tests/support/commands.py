"""Every command and subcommand."""

import click
from click.testing import CliRunner

from purport.cli.main import main


def _walk(command, path=()):
    yield " ".join(path), command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _walk(command.get_command(context, name), (*path, name))


EVERY = dict(_walk(main))
LEAVES = {name: command for name, command in EVERY.items() if not isinstance(command, click.Group)}


def purport(*arguments, **options):
    return CliRunner().invoke(main, [*map(str, arguments)], prog_name="purport", catch_exceptions=False, **options)


def check_arguments(arguments):
    """Raises unless they name a command, its own options, and no more arguments than it takes. Nothing runs."""
    name = max((name for name in EVERY if arguments[: len(name.split())] == name.split()), key=len)
    command, context = EVERY[name], click.Context(EVERY[name], help_option_names=["-h", "--help"])
    _, left, _ = command.make_parser(context).parse_args(arguments[len(name.split()) :])
    assert left == []
