"""`purport explain`: how a text is read."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle
from typing import TYPE_CHECKING

import click
import msgspec
from rich.cells import cell_len
from rich.text import Text

from purport.cli.help import examples
from purport.cli.options import INDEX, json_option, settings_options, upstream_option
from purport.cli.output import console, print_json, printable, warn, working
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.settings import Settings

if TYPE_CHECKING:
    from purport.rewrite import Rewriter

COLOURS = ("cyan", "magenta", "green", "yellow", "blue")
WIDTH = 110
TIMES = ("%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z")
MARKED = {"readings": "reading", "synonyms": "synonym", "corrections": "spelling", "rules": "rule"}


# Shop text can start with a dash (`-leather boots`), which is not an option.
@click.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
    epilog=examples(
        "purport explain 'navy sofa under $800 without leather'",
        "purport explain 'cmht 51398 hammer' --index products",
        "purport explain 'photos I sent Tom yesterday' --index mail --user Ann --time-zone Europe/Berlin",
    ),
)
@click.argument("text")
@click.option("--index", type=INDEX, help="Use this index's fields, names and rules. Without it, no cluster is needed.")
@click.option("--user", metavar="NAME", help="Who `I` and `my` are, as the index's fields name them.")
@click.option("--time-zone", metavar="ZONE", help="Where `today` is, such as Europe/Berlin.  [default: UTC]")
@click.option(
    "--now", type=click.DateTime(TIMES), metavar="TIME", help="Read dates as of then, as in 2026-03-18T09:00."
)
@json_option
@upstream_option
@settings_options
def explain(text: str, index: str | None, as_json: bool, upstream: str, settings: Settings, **caller: object) -> None:
    """Show how TEXT is read, and the query that it becomes.

    Put TEXT in single quotes, or the shell takes $100 for a variable.
    """
    from purport.model.options import Options
    from purport.rewrite import Rewriter

    try:
        options = msgspec.convert(caller, Options)
    except msgspec.ValidationError:
        raise click.UsageError("Write --time-zone as in Europe/Berlin, and --user as one name.") from None
    if any(caller.values()) and not index:
        warn("People and times are read against an index's fields. Name one with --index.")
    rewriter = stored_rewriter(upstream, index, settings) if index else Rewriter(settings=settings)
    # Bytes that are not UTF-8 arrive as surrogates, which JSON cannot hold.
    explanation = rewriter.explain(click.format_filename(text), options)
    if as_json:
        print_json(explanation)
        return
    drawing = Text("\n").join(draw(explanation))
    query = list(lay_out({key: explanation[key] for key in ("query", "sort") if key in explanation}))
    console.print(drawing, soft_wrap=True)
    click.echo("\n".join(["", *query]))
    if console.is_terminal and len(query) > console.height - 10:  # the drawing has scrolled away
        console.print(Text("\n") + drawing, soft_wrap=True)


def stored_rewriter(upstream: str, index: str, settings: Settings) -> Rewriter:
    from purport.engine.client import connect
    from purport.library import Catalogues

    catalogues = Catalogues(connect(upstream), settings)
    with working("Loading the profile"):
        catalogues.refresh(only=index)
    if rewriter := catalogues.rewriter(index):
        return rewriter
    raise PurportError(f"purport does not know the index {index!r}. Run `purport attach {index}` first.")


def draw(explanation: Json) -> Iterator[Text]:
    """The text, then one line for each reading, underlining the words that it came from."""
    text = printable(explanation["text"])
    yield Text(text, "bold")
    marks = [{"kind": kind, **mark} for key, kind in MARKED.items() for mark in explanation.get(key, ())]
    marks = [mark for mark in marks if mark.get("origin") != "built in"]  # those are among the synonyms too
    for mark, colour in zip(sorted(marks, key=lambda mark: mark["start"]), cycle(COLOURS)):
        indent = " " * cell_len(text[: mark["start"]])
        underline = "^" * cell_len(text[mark["start"] : mark["end"]])
        note = "".join(f" ({key}: {mark[key]})" for key in ("origin", "unapplied") if mark.get(key))
        label = mark["label"].removeprefix(f"{mark['kind']}: ").removeprefix("answer: ")
        yield Text(printable(f"{indent}{underline} {mark['kind']}: {label}{note}"), colour)
    if not marks:
        yield Text("Nothing to read: these are searched as words.", "dim")


def lay_out(value: object, indent: str = "", label: str = "", comma: str = "") -> Iterator[str]:
    """Lines of JSON, with a part that is short, or only a list of numbers or words, kept on one."""
    line = f"{indent}{label}{_one_line(value)}{comma}"
    if isinstance(value, dict) and len(line) > WIDTH:
        brackets, parts = "{}", [(f"{_one_line(key)}: ", part) for key, part in value.items()]
    elif isinstance(value, list) and len(line) > WIDTH and isinstance(next(iter(value), None), dict):
        brackets, parts = "[]", [("", part) for part in value]
    else:
        yield line
        return
    yield f"{indent}{label}{brackets[0]}"
    for number, (name, part) in enumerate(parts, 1):
        yield from lay_out(part, f"{indent}  ", name, "," if number < len(parts) else "")
    yield f"{indent}{brackets[1]}{comma}"


def _one_line(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
