"""`purport eval`."""

from pathlib import Path
from typing import Any

import click

from purport.cli.feedback import feedback_options, request_option
from purport.cli.help import examples
from purport.cli.options import INDEX, json_option, settings_options, upstream_option


@click.command(
    "eval",
    context_settings={"show_default": True},
    epilog=examples(
        "purport eval products judgments.csv --request search.json",
        "purport eval products clicks.csv.gz --fail-under 0.7 --no-report",
    ),
)
@click.argument("index", type=INDEX)
@feedback_options
@request_option
@click.option("-k", type=click.IntRange(1, 1000), default=10, help="How many hits are scored.")
@click.option("--max-queries", type=click.IntRange(1), default=10_000, help="Of more, replay a random sample.")
@click.option(
    "--jobs", type=click.IntRange(1, 16), default=1, help="Searches at a time. More finish sooner, but blur the times."
)
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    default="purport-eval.html",
    help="Where to write the report.",
)
@click.option("--no-report", is_flag=True, help="Write no HTML report.")
@click.option("--fail-under", type=click.FloatRange(0, 1), metavar="NDCG", help="Exit with 1 below this nDCG.")
@json_option
@upstream_option
@settings_options
def evaluate(**options: Any) -> None:
    """Replay the judgments or clicks in FILE on INDEX, without and with purport.

    FILE is Quepid CSV or JSON, TREC qrels, JSON Lines, a CSV click log or UBI records, and may be gzipped.
    """
    from purport.cli.evaluation import run

    run(**options)
