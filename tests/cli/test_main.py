import subprocess
import sys

import pytest
from click.testing import CliRunner
from opensearchpy import exceptions

from purport.cli.failures import describe
from purport.cli.main import COMMANDS, main
from purport.engine.embedded.node import free_port
from purport.model.errors import PurportError

REFUSAL = {"error": {"root_cause": [{"reason": "no permissions for [indices:admin/get]"}]}}


def test_help_imports_nothing_slow():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "purport", "--help"], capture_output=True, text=True
    )
    assert all(name in done.stdout for name in COMMANDS)
    assert [name for name in ("spacy", "numpy", "opensearchpy", "flask", "rich") if name in done.stderr] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_loads(name):
    result = CliRunner().invoke(main, [name, "--help"])
    assert result.exit_code == 0
    assert "Usage:" in result.output


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (PurportError("https://shop:s3@cret@host:9200 is wrong"), "https://host:9200 is wrong"),
        (PermissionError(13, "Permission denied", "shop.csv"), "shop.csv: Permission denied"),
        (exceptions.AuthenticationException(401, "Unauthorized", None), "refused the credentials"),
        (exceptions.AuthorizationException(403, "security_exception", REFUSAL), "no permissions for"),
        (exceptions.TransportError(502, "<html>\n<h1>Bad Gateway</h1>", None), "502: <html> <h1>Bad Gateway"),
        (exceptions.ConnectionTimeout("TIMEOUT", "timed out", None), "in time"),
    ],
)
def test_a_failure_becomes_one_line(error, expected):
    assert expected in describe(error)


def test_a_bug_keeps_its_traceback():
    assert describe(KeyError("title")) is None


def test_an_unreachable_cluster_shows_no_password():
    upstream = f"http://shop:s3cret@127.0.0.1:{free_port()}"
    result = CliRunner().invoke(main, ["explain", "desk", "--index", "shop", "--upstream", upstream])
    assert result.exit_code == 1
    assert "purport engine up" in result.output
    assert "s3cret" not in result.output
