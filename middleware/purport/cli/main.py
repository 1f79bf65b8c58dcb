"""The `purport` command."""

import pkgutil
from typing import Any

import click

from purport.cli.failures import describe

# Each command is imported only when it runs, so that `--help` is instant.
COMMANDS = {
    "demo": ("purport.cli.demo.command:demo", "Try purport on a sample catalogue or on your own file."),
    "engine": ("purport.cli.engine:engine", "Start or stop a local OpenSearch with k-NN."),
    "attach": ("purport.cli.attach:attach", "Profile an existing index or alias, without changing it."),
    "detach": ("purport.cli.attach:detach", "Forget an attached index."),
    "index": ("purport.cli.index:index", "Load and look after managed indexes."),
    "serve": ("purport.cli.serve:serve", "Run the proxy."),
    "pause": ("purport.cli.pause:pause", "Stop rewriting in every proxy."),
    "resume": ("purport.cli.pause:resume", "Start rewriting again."),
    "report": ("purport.cli.report:report", "Sum up the query log."),
    "explain": ("purport.cli.explain:explain", "Show how a text is read, and the query it becomes."),
    "parser": ("purport.cli.parser:parser", "Install the parser that helps to read office requests."),
    "rules": ("purport.cli.rules:rules", "Import synonyms and merchandising rules."),
    "learn": ("purport.cli.learn:learn_command", "Learn to rank from clicks or judgments."),
    "eval": ("purport.cli.evaluate:evaluate", "Measure the gain on your own judgments or clicks."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(COMMANDS[cmd_name][0]) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if message := describe(error):
                raise click.ClickException(message) from None
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="purport")
def main() -> None:
    """Read prices, sizes, codes and negation in a shop's searches, in front of OpenSearch or Elasticsearch."""
