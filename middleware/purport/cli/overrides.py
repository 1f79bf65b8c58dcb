"""The options and the TOML file with which a user says what a catalogue's fields are."""

import re
import tomllib
from pathlib import Path
from typing import Literal

import click
import msgspec

from purport.cli.options import Command
from purport.model.errors import PurportError
from purport.model.roles import Overrides, Role

_SCALES = {"cents": 100, "whole": 1, "dollars": 1}


class _File(msgspec.Struct, forbid_unknown_fields=True):
    roles: dict[Role, str | tuple[str, ...]] = {}
    ignore: tuple[str, ...] = ()
    price_field: str | None = None
    price_where: dict[str, str | int | bool] = {}
    price_unit: Literal["cents", "whole", "dollars"] | None = None
    currency: str | None = None


def override_options(command: Command) -> Command:
    file = click.Path(exists=True, dir_okay=False, path_type=Path)
    options = [
        click.option("--price-field", metavar="FIELD", help="The price that a shopper pays who is not logged in."),
        click.option("--price-where", metavar="FIELD=VALUE", multiple=True, help="Picks that shopper's nested row."),
        click.option("--price-unit", type=click.Choice(list(_SCALES), case_sensitive=False), help="What prices count."),
        click.option("--currency", metavar="CODE", help="The prices' currency, such as USD."),
        click.option("--config", type=file, help="A TOML file that names fields' roles."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def overrides_from(
    price_field: str | None,
    price_where: tuple[str, ...],
    price_unit: str | None,
    currency: str | None,
    config: Path | None,
) -> Overrides:
    """An option outranks the file."""
    file = _read(config) if config else _File()
    if bad := [pair for pair in price_where if "=" not in pair]:
        raise click.BadParameter(f"{bad[0]!r} is not FIELD=VALUE.", param_hint="--price-where")
    currency = currency or file.currency
    if currency and not re.fullmatch("[A-Za-z]{3}", currency):
        raise PurportError(f"{currency!r} is not a currency's code. Give three letters, such as USD or EUR.")
    return Overrides(
        fields={role: (paths,) if isinstance(paths, str) else paths for role, paths in file.roles.items()},
        ignore=file.ignore,
        price_field=price_field or file.price_field,
        price_where=file.price_where | dict(pair.split("=", 1) for pair in price_where),
        price_scale=_SCALES.get(price_unit or file.price_unit or ""),
        currency=currency and currency.upper(),
    )


def _read(path: Path) -> _File:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _File)
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        keys = ", ".join(_File.__struct_fields__)
        raise PurportError(f"{path}: {error}. The keys are {keys}; the roles are {', '.join(Role)}.") from None
