"""One line for each failure that a user can mend."""

import re
from textwrap import shorten

import click

from purport.model.errors import PurportError

CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def describe(error: Exception) -> str | None:
    """What to tell the user, or None for a failure that is not theirs to mend."""
    message = _message(error)
    return message and CREDENTIALS.sub("", message)


def _message(error: Exception) -> str | None:
    if isinstance(error, click.ClickException | click.Abort | click.exceptions.Exit | BrokenPipeError):
        return None
    if isinstance(error, PurportError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return _cluster_message(error)


def _cluster_message(error: Exception) -> str | None:
    from opensearchpy import exceptions  # slow to import, and most runs never get here

    match error:
        case exceptions.SSLError():
            return f"TLS with the cluster failed ({error.error}). Check the scheme in --upstream and the certificate."
        case exceptions.ConnectionTimeout():
            return "The cluster did not answer in time. Check its health and try again."
        case exceptions.ConnectionError():
            return "Cannot reach the cluster. Check --upstream, or start a local one with `purport engine up`."
        case exceptions.AuthenticationException():
            return (
                "The cluster refused the credentials (401). Give them in --upstream, as user:password@ before the host."
            )
        case exceptions.AuthorizationException():
            return f"The cluster forbids this (403): {_reason(error.info) or error.error}"
        case exceptions.TransportError():
            return f"The cluster answered {error.status_code}: {_reason(error.info) or shorten(error.error, 200)}"
        case exceptions.SerializationError():
            return "The answer was not JSON. Check that --upstream names an OpenSearch or Elasticsearch cluster."
    return None


def _reason(info: object) -> str | None:
    match info:
        case {"error": {"root_cause": [{"reason": str(reason)}, *_]}} | {"error": {"reason": str(reason)}}:
            return reason
    return None
