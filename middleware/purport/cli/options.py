"""Options that several commands share."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from purport.model.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_UPSTREAM = "http://127.0.0.1:9200"


class _IndexName(click.ParamType[str]):
    name = "index"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """An unset shell variable gives an empty name, which the cluster takes for every index."""
        return value if value.strip() else self.fail("it is empty.", param, ctx)


INDEX = _IndexName()


def _export(_: click.Context, option: click.Parameter, value: str | None) -> None:
    """Connection settings live in the environment, where `connect` and child processes both find them."""
    if value:
        os.environ[str(option.envvar)] = value


def _connection_option(name: str, **details: Any) -> Callable[[Command], Command]:
    variable = "PURPORT_" + name.replace("-", "_").upper()
    return click.option(f"--{name}", envvar=variable, show_envvar=True, expose_value=False, callback=_export, **details)


def upstream_option(command: Command) -> Command:
    """Adds `--upstream`, which the command receives, and the other settings that `connect` uses."""
    options: list[Callable[[Command], Command]] = [
        click.option(
            "--upstream",
            envvar="PURPORT_UPSTREAM",
            show_envvar=True,
            default=DEFAULT_UPSTREAM,
            show_default=True,
            metavar="URL",
            help="The cluster; several nodes with commas between. purport's own credentials go in the URL, "
            "or in PURPORT_USERNAME and PURPORT_PASSWORD, or in PURPORT_API_KEY.",
        ),
        _connection_option(
            "ca-cert", type=click.Path(exists=True, dir_okay=False), help="Trust this CA for the cluster's TLS."
        ),
        _connection_option("aws-region", metavar="REGION", help="Sign requests for Amazon OpenSearch Service."),
        _connection_option("aws-service", type=click.Choice(["es", "aoss"]), help="aoss for OpenSearch Serverless."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _read_rates(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, float]:
    rates = {}
    for value in values:
        match = re.fullmatch(r"([A-Za-z]{3})=(\d+(?:\.\d+)?)", value)
        if not match or not float(match[2]):
            raise click.BadParameter(f"{value!r} is not a currency's code and its rate, as in EUR=1.08.")
        rates[match[1].upper()] = float(match[2])
    return rates


def _read_features(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> frozenset[str]:
    if not names:
        return frozenset()
    from purport.rewrite import FEATURES
    from purport.understand.reader import plugins

    features = (*FEATURES, *sorted(plugins().names))
    if unknown := [name for name in names if name not in features]:
        raise click.BadParameter(f"{unknown[0]!r} is not a feature. Choose from: {', '.join(features)}.")
    return frozenset(names)


def settings_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options about how queries are read, which the command receives as `settings`."""

    @click.option("--filter-colours", is_flag=True, help="Make a typed colour a filter, and not a preference.")
    @click.option(
        "--rate",
        multiple=True,
        metavar="CODE=RATE",
        callback=_read_rates,
        help="One unit of a currency in the catalogue's, as in EUR=1.08. May be repeated.",
    )
    @click.option(
        "--off", multiple=True, metavar="FEATURE", callback=_read_features, help="Turn one off. May be repeated."
    )
    @functools.wraps(command)
    def with_settings(filter_colours: bool, rate: dict[str, float], off: frozenset[str], **others: Any) -> Any:
        return command(settings=Settings(filter_colours=filter_colours, rates=rate, off=off), **others)

    return with_settings


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for programs.")
