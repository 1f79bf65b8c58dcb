"""The `purport` command."""

import pkgutil
from typing import Any

import click

from purport.cli.failures import reported
from purport.cli.help import examples

# Each command is imported only when it runs, and imports what is slow only once its arguments are in order.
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
    "rules": ("purport.cli.rules:rules", "Import synonyms and merchandising rules."),
    "learn": ("purport.cli.learn:learn", "Learn to rank from clicks or judgments."),
    "eval": ("purport.cli.evaluate:evaluate", "Measure the gain on your own judgments or clicks."),
    "doctor": ("purport.cli.doctor.command:doctor", "Check the set-up, and say how to mend it."),
    "parser": ("purport.cli.parser:parser", "Install the parser that helps to read office requests."),
    "completion": ("purport.cli.completion:completion", "Print a shell's script for completing commands."),
}
EXIT_CODES = """\b
Exit codes:
  0 done, 1 failed, 2 wrong arguments, 3 no access to the cluster, 130 Ctrl-C"""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(COMMANDS[cmd_name][0]) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # From the bare arguments, since a mistake in them has to be told in JSON too.
        ctx.meta["wants_json"] = "--json" in args
        with reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with reported(ctx):
            return super().invoke(ctx)


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=examples("purport demo", "purport attach products", "purport serve --shadow") + "\n\n" + EXIT_CODES,
)
@click.version_option(package_name="purport")
def main() -> None:
    """Read prices, sizes, codes and negation in a shop's searches, in front of OpenSearch or Elasticsearch."""
