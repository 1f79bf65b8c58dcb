"""Parts of the commands' help."""

import click


class Group(click.Group):
    """Lists each command with the whole of its first paragraph, where click would cut that short."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, (one.help or "").partition("\n\n")[0]) for name, one in self.commands.items()])


def examples(*lines: str) -> str:
    """Click leaves a paragraph that opens with a backspace unwrapped."""
    return "\n  ".join(["\b\nExamples:", *lines])
