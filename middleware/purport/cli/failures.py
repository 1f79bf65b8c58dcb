"""One line and an exit code for each failure that a user can mend."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from textwrap import shorten
from typing import NamedTuple

import click
from click.exceptions import NoArgsIsHelpError

from purport.model.errors import PurportError

CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Exit(IntEnum):
    FAILED = 1
    USAGE = 2
    NO_ACCESS = 3
    INTERRUPTED = 130


class Failure(NamedTuple):
    message: str
    code: Exit = Exit.FAILED


@contextmanager
def reported(context: click.Context) -> Iterator[None]:
    """Tells of a failure on standard error and, under `--json`, on standard output if no result is there yet."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if (failure := describe(error)) is None:
            raise
        if isinstance(error, click.UsageError) and error.ctx:
            click.echo(f"{error.ctx.get_usage()}\nTry '{error.ctx.command_path} --help' for help.\n", err=True)
        click.echo(f"Error: {failure.message}", err=True)
        if context.meta.get("wants_json") and not context.meta.get("has_result"):
            from purport.cli.output import print_json  # rich is slow to import

            with suppress(OSError):
                print_json({"error": {"type": failure.code.name.lower(), "reason": failure.message}})
        _drop_unwritable_output()
        context.exit(failure.code)


def _drop_unwritable_output() -> None:
    """Or else Python tries again on its way out, and prints that failure too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def describe(error: BaseException) -> Failure | None:
    """What to tell the user, or None for a bug and for what click ends quietly."""
    failure = _failure(error)
    return failure and failure._replace(message=CREDENTIALS.sub("", failure.message))


def _failure(error: BaseException) -> Failure | None:
    match error:
        case click.exceptions.Exit() | NoArgsIsHelpError() | BrokenPipeError():
            return None
        case KeyboardInterrupt() | click.Abort(__context__=KeyboardInterrupt()):
            return Failure("Interrupted.", Exit.INTERRUPTED)
        case click.Abort():
            return Failure("Not confirmed, so nothing was changed. Add --yes to go on without a question.")
        case click.ClickException():
            return Failure(error.format_message(), Exit(error.exit_code))
        case PurportError():
            return Failure(str(error))
        case OSError() if error.errno in NO_ROOM:
            return Failure(f"Cannot write {error.filename or 'the output'}: {error.strerror}. Make room and try again.")
        case OSError() if error.filename:
            return Failure(f"{error.filename}: {error.strerror}.")
    return _cluster_failure(error)


def _cluster_failure(error: BaseException) -> Failure | None:
    from opensearchpy import exceptions  # slow to import, and most runs never get here
    from opensearchpy.helpers import ScanError

    match error:
        case exceptions.SSLError():
            message = f"TLS with the cluster failed ({error.error}). Check the scheme in --upstream, and --ca-cert."
        case exceptions.ConnectionTimeout():
            message = "The cluster did not answer in time. Check its health and try again."
        case exceptions.ConnectionError():
            message = (
                "Cannot reach the cluster. Check the scheme, host and port in --upstream, "
                "or start a local one with `purport engine up`."
            )
        case exceptions.AuthenticationException():
            message = (
                "The cluster refused the credentials (401). "
                "Set PURPORT_USERNAME and PURPORT_PASSWORD, or PURPORT_API_KEY."
            )
        case exceptions.AuthorizationException():
            message = f"The cluster forbids this (403): {_reason(error.info) or error.error}"
        case exceptions.TransportError():
            reason = _reason(error.info) or shorten(str(error.error), 200)
            return Failure(f"The cluster answered {error.status_code}: {reason}")
        case ScanError():
            return Failure("Some shards failed while the index was being read. Check its health and try again.")
        case exceptions.SerializationError():
            message = "The answer was not JSON. Check that --upstream names an OpenSearch or Elasticsearch cluster."
        case _:
            return None
    return Failure(message, Exit.NO_ACCESS)


def _reason(info: object) -> str | None:
    match info:
        case {"error": {"root_cause": [{"reason": str(reason)}, *_]}} | {"error": {"reason": str(reason)}}:
            return reason
    return None
