"""Where commands write: results to standard output, progress and errors to standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
import msgspec
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn

console = Console(highlight=False, emoji=False)
errors = Console(stderr=True, highlight=False, emoji=False)


def progress() -> Progress:
    """A display that leaves nothing behind, and writes nothing to a pipe or a log."""
    return Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
    )


@contextmanager
def working(description: str) -> Iterator[None]:
    """Progress for work of unknown length."""
    with progress() as display:
        display.add_task(description, total=None)
        yield


def print_json(value: object) -> None:
    click.get_current_context().meta["has_result"] = True
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def tell(as_json: bool, message: str, /, **facts: object) -> None:
    """A short result: the message for a person, or the facts for a program."""
    print_json(facts) if as_json else click.echo(message)


def warn(message: str) -> None:
    errors.print(f"Warning: {message}", style="yellow", markup=False, soft_wrap=True)


def printable(text: str) -> str:
    """The same length, with a space for each character that a terminal would obey and not show."""
    return "".join(character if character.isprintable() else " " for character in text)
