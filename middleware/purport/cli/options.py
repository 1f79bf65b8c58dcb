"""Options that several commands share."""

import click

DEFAULT_UPSTREAM = "http://127.0.0.1:9200"

upstream_option = click.option(
    "--upstream",
    envvar="PURPORT_UPSTREAM",
    default=DEFAULT_UPSTREAM,
    show_default=True,
    metavar="URL",
    help="The cluster. Also read from PURPORT_UPSTREAM.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for programs.")
