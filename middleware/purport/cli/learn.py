"""`purport learn`."""

from pathlib import Path
from typing import Any

import click

from purport.cli.feedback import feedback_options, request_option
from purport.cli.help import examples
from purport.cli.options import INDEX, json_option, settings_options, upstream_option


@click.command(
    epilog=examples(
        "purport learn products clicks.csv --dry-run",
        "purport learn products --ubi --suggestions suggested.txt",
        "purport learn products --rollback",
    )
)
@click.argument("index", type=INDEX)
@feedback_options
@request_option
@click.option(
    "--suggestions",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write synonym and spelling suggestions to this new rules file.",
)
@click.option(
    "--encoder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Fine-tune the encoder too, and save it under this folder. Needs the train extra.",
)
@click.option(
    "--minutes", type=click.FloatRange(0.01), default=30, show_default=True, help="The most to fine-tune for."
)
@click.option("--dry-run", is_flag=True, help="Train and check, but publish nothing.")
@click.option("--rollback", is_flag=True, help="Undo the last model that was published.")
@json_option
@upstream_option
@settings_options
def learn(**options: Any) -> None:
    """Learn to rank INDEX from the clicks or judgments in FILE.

    It trains on the past, tries each part on the latest clicks or on held-back queries, and publishes those that help.
    """
    from purport.cli.learning import run

    run(**options)
