"""`purport completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from purport.cli.help import examples
from purport.cli.options import json_option
from purport.cli.output import tell

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command(
    epilog=examples(
        "purport completion bash >> ~/.bashrc",
        "purport completion zsh >> ~/.zshrc",
        "purport completion fish > ~/.config/fish/completions/purport.fish",
    )
)
@click.argument("shell", type=click.Choice(list(SHELLS)))
@json_option
@click.pass_context
def completion(context: click.Context, shell: str, as_json: bool) -> None:
    """Print the script that makes the Tab key complete commands, options and files."""
    script = SHELLS[shell](context.find_root().command, {}, "purport", "_PURPORT_COMPLETE").source()
    tell(as_json, script, shell=shell, script=script)
