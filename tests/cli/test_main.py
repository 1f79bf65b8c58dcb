"""What holds for every command, so that a new one cannot lack it."""

import errno
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import click
import pytest
from opensearchpy import exceptions
from opensearchpy.helpers import ScanError

from purport.cli.failures import describe
from purport.cli.main import COMMANDS
from purport.cli.rules import FORMATS
from purport.ingest.rules.read import READERS
from purport.ingest.rules.vocabulary import VOCABULARIES
from purport.model.errors import PurportError
from support.commands import EVERY, LEAVES, check_arguments, purport
from support.proxy import eventually, free_port, running_proxy
from support.shop import create_shop

PURPORT = [sys.executable, "-m", "purport"]
SLOW = {"spacy", "numpy", "opensearchpy", "flask", "onnxruntime", "sklearn", "PIL", "purport.rewrite"}
REFUSAL = {"error": {"root_cause": [{"reason": "no permissions for [indices:admin/get]"}]}}
# The proxy waits for a cluster that is down, and the demo's own tests cover it.
OF_THE_CLUSTER = [
    name for name, one in LEAVES.items() if name != "serve" and "upstream" in [p.name for p in one.params]
]
ARGUMENTS = {
    "explain": ["desk", "--index", "shop"],
    "index load": ["shop", "shop.csv", "--no-vectors"],
    "rules import": ["shop", "rules.txt"],
    "eval": ["shop", "--ubi"],
    "learn": ["shop", "--ubi"],
}


def arguments_of(name):
    needed = ["shop" for one in LEAVES[name].params if isinstance(one, click.Argument) and one.required]
    return [*name.split(), *ARGUMENTS.get(name, needed)]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("id,title,price\n1,Oak desk,150.50\n")
    Path("rules.txt").write_text("synonym: desk, bureau\n")


def test_no_help_imports_anything_slow():
    program = (
        "import sys; from purport.cli.main import main\n"
        "for name in sys.argv[1:]: main([*name.split(), '--help'], standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", program, *EVERY], capture_output=True, text=True, check=True)
    assert done.stdout.count("Usage:") == len(EVERY) > len(COMMANDS)
    assert SLOW & set(done.stderr.split()) == set()


@pytest.mark.parametrize("name", EVERY)
def test_help_has_examples_that_parse_and_explains_each_option(name):
    shown = purport(*name.split(), "--help").stdout.partition("Examples:\n")[2].partition("\n\n")[0].splitlines()
    assert shown
    for line in shown:
        assert line.strip().startswith(f"purport {name}")
        check_arguments(shlex.split(line.partition(" >")[0])[1:])
    assert [one.name for one in EVERY[name].params if isinstance(one, click.Option) and not one.help] == []


@pytest.mark.parametrize("name", LEAVES)
def test_wrong_arguments_are_told_in_json_too(name):
    assert any("--json" in one.opts for one in LEAVES[name].params)
    result = purport(*name.split(), "--json", "one", "--no-such-option")
    assert (result.exit_code, json.loads(result.stdout)["error"]["type"]) == (2, "usage")
    assert f"purport {name} --help" in result.stderr


@pytest.mark.parametrize("name", OF_THE_CLUSTER)
def test_an_unreachable_cluster_is_one_json_document_with_no_password(name, files):
    result = purport(*arguments_of(name), "--json", "--upstream", f"http://shop:s3cret@127.0.0.1:{free_port()}")
    assert result.exit_code == 3
    assert "purport engine up" in str(json.loads(result.stdout))
    assert "s3cret" not in result.output


@pytest.mark.parametrize("name", [*OF_THE_CLUSTER, "serve"])
def test_a_mistaken_url_says_how_to_write_one(name, files):
    result = purport(*arguments_of(name), "--upstream", "htp://shop:s3cret@127.0.0.1:92oo")
    assert result.exit_code != 0
    assert "http://HOST:9200" in result.output
    assert "s3cret" not in result.output


@pytest.mark.parametrize(
    "name", [name for name in OF_THE_CLUSTER if "shop" in arguments_of(name)] + ["doctor", "report"]
)
def test_an_empty_name_does_not_mean_every_index(name, files):
    arguments = [one if one != "shop" else "" for one in arguments_of(name)]
    result = purport(*arguments, *[""] * ("" not in arguments), "--upstream", f"127.0.0.1:{free_port()}")
    assert (result.exit_code, result.stderr.split(": ")[-1]) == (2, "it is empty.\n")


def test_results_are_json_alone(client, cluster_url, index_name, files, monkeypatch):
    monkeypatch.setenv("PURPORT_HOME", str(Path.cwd()))
    create_shop(client, index_name)
    for line, key in [
        ("attach INDEX", "roles"),
        ("rules import INDEX rules.txt", "sets"),
        ("rules export INDEX", "text"),
        ("rules export INDEX out.txt", "file"),
        ("rules clear INDEX --yes", "removed"),
        ("pause", "paused"),
        ("resume", "was_paused"),
        ("report INDEX", "searches"),
        ("completion zsh", "script"),
        ("engine down", "stopped"),
        ("detach INDEX", "detached"),
    ]:
        result = purport(*line.replace("INDEX", index_name).split(), "--json", env={"PURPORT_UPSTREAM": cluster_url})
        assert key in json.loads(result.stdout), line


def test_serve_announces_itself_in_json(cluster_url):
    with running_proxy(cluster_url, "--json") as proxy:
        assert json.loads(eventually(proxy.log.read_text))["url"] == proxy.url


@pytest.mark.parametrize(
    ("typed", "meant"), [("atach", "attach"), ("index lod", "load"), ("serve --shadw", "--shadow")]
)
def test_a_mistyped_name_gets_a_suggestion(typed, meant):
    result = purport(*typed.split())
    assert result.exit_code == 2
    assert meant in result.stderr.partition("Did you mean")[2]


@pytest.mark.parametrize(("shell", "position"), [("bash", "2"), ("zsh", "2"), ("fish", "ro")])
def test_completion(shell, position):
    assert f"_PURPORT_COMPLETE={shell}_complete" in purport("completion", shell).stdout
    typed = {"_PURPORT_COMPLETE": f"{shell}_complete", "COMP_WORDS": "purport index ro", "COMP_CWORD": position}
    assert "rollback" in purport(env=typed).stdout


def test_the_rule_formats_are_those_that_have_readers():
    assert (*READERS, *VOCABULARIES) == FORMATS


@pytest.mark.parametrize(
    ("error", "expected", "code"),
    [
        (PurportError("https://shop:s3@cret@host:9200 is wrong"), "https://host:9200 is wrong", 1),
        (PermissionError(13, "Permission denied", "shop.csv"), "shop.csv: Permission denied", 1),
        (OSError(errno.ENOSPC, "No space left on device"), "Make room", 1),
        (exceptions.AuthenticationException(401, "Unauthorized", None), "refused the credentials", 3),
        (exceptions.AuthorizationException(403, "security_exception", REFUSAL), "no permissions for", 3),
        (exceptions.TransportError(502, "<html>\n<h1>Bad Gateway</h1>", None), "502: <html> <h1>Bad Gateway", 1),
        (ScanError("id", "Scroll request has only succeeded on 1 shard"), "Some shards failed", 1),
        (exceptions.ConnectionTimeout("TIMEOUT", "timed out", None), "in time", 3),
    ],
)
def test_a_failure_becomes_one_line(error, expected, code):
    failure = describe(error)
    assert expected in failure.message
    assert failure.code == code


def test_a_bug_keeps_its_traceback():
    assert describe(KeyError("title")) is None


def test_tls_to_a_plain_port(cluster_url):
    if cluster_url.startswith("https"):
        pytest.skip("the cluster has TLS")
    result = purport("resume", "--upstream", cluster_url.replace("http", "https", 1))
    assert result.exit_code == 3
    assert "scheme" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["--help", "completion bash --json", "explain desk"])
def test_a_full_disk(arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PURPORT, *arguments.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Make room" in done.stderr


@pytest.mark.parametrize("arguments", ["--help", "explain desk"])
def test_a_closed_pipe(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PURPORT, *arguments.split()], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


def test_ctrl_c():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        process = subprocess.Popen(
            [*PURPORT, "resume", "--json", "--upstream", f"127.0.0.1:{silent.getsockname()[1]}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        with silent.accept()[0]:
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, b"Error: Interrupted.\n")
    assert json.loads(output)["error"]["type"] == "interrupted"
