"""Runs the code blocks of a page of the manual. CONTRIBUTING.md says what is checked of each kind."""

import json
import re
import shlex
import subprocess
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from purport.rewrite.language import load_language
from support.commands import check_arguments, purport

ROOT = Path(__file__).parents[2]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"].keys()
NOT_RUN = {
    "./run": "CI runs it",
    "purport demo": "it serves until it is stopped; tests/cli/test_demo.py runs it",
    "purport engine": "it starts a cluster; tests/engine/test_embedded.py runs it",
    "purport parser": "it installs into the environment",
}


class Block(NamedTuple):
    language: str
    code: str
    line: int
    file: str | None  # the name to save it under
    excuse: str | None  # why it cannot run


def blocks_of(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("fence", "code_block"):
            marks = dict(re.findall(r"<!-- (file|not run): (.+) -->", before.content if before else ""))
            yield Block(token.info or "sh", token.content, token.map[0] + 1, marks.get("file"), marks.get("not run"))


def commands_of(code):
    """Each command line, with the output that is shown under it."""
    code = code.replace("\\\n", "")
    steps = re.split(r"^\$ ", code, flags=re.MULTILINE) if code.startswith("$ ") else code.splitlines()
    return [step.partition("\n")[::2] for step in steps if step.strip()]


def words_of(line):
    """The variables that a command line sets, and its words, less any redirection."""
    words = shlex.split(re.sub(r"\$\(.*?\)", "x" * 48, line), comments=True)
    variables = {}
    while words and re.match("[A-Z_]+=", words[0]):
        variables.update([words.pop(0).split("=", 1)])
    return variables, words[:-2] if words[-2:-1] in ([">"], [">>"]) else words


class Reader:
    """Follows one page from top to bottom, with this test's index and ports in place of the page's."""

    def __init__(self, cluster_url, proxy, index, monkeypatch):
        self.cluster_url, self.proxy, self.index, self.monkeypatch = cluster_url, proxy, index, monkeypatch
        self.names, self.reply = {"__name__": "manual"}, None

    def follow(self, block):
        if block.excuse:
            for line, _ in commands_of(block.code) if block.language == "sh" else ():
                if (words := words_of(line)[1])[:1] == ["purport"] and "&&" not in words:
                    check_arguments(words[1:])
        elif block.language == "python":
            exec(self._here(block.code), self.names)
        elif block.language == "sh":
            for line, shown in commands_of(block.code):
                self._command(line, shown)
        elif not (block.file or block.language == "text"):
            assert block.language == "json", "mark it `not run`, with the reason"
            self._json(block.code)

    def _here(self, text):
        text = re.sub(r"(http://)?(127.0.0.1|localhost):9201", self.proxy.url, text)
        text = text.replace("http://127.0.0.1:9200", self.cluster_url)
        return re.sub(r"(?<![-\w])(products|office)(?![.\w])", self.index, text)

    def _command(self, line, shown):
        variables, words = words_of(self._here(line))
        if words[0] == "purport":
            check_arguments(words[1:])
        if " ".join(words).startswith(tuple(NOT_RUN)):
            return
        match words:
            case ["purport", *arguments]:
                result = purport(*arguments, env=variables)
                assert result.exit_code == int((re.findall(r"# exits with (\d+)", line) or [0])[0]), result.output
                printed = result.stdout if "--json" in arguments else result.output
                printed = printed.replace(self.index, "products").replace(self.cluster_url, "http://127.0.0.1:9200")
                printed = re.sub(" +\n", "\n", printed)
                assert re.match(".*".join(map(re.escape, shown.rstrip().split("..."))), printed, re.DOTALL), printed
            case ["curl", *arguments]:
                assert any(word.startswith(self.proxy.url) for word in arguments)
                done = subprocess.run([*words, "--silent", "--fail-with-body", "--noproxy", "*"], capture_output=True)
                assert done.returncode == 0, done.stdout
                self.reply = json.loads(done.stdout)
            case ["pip", "install", folder] if folder.startswith("./"):
                self._install(Path(folder))
            case ["pip", "install", what]:
                assert set(re.fullmatch(r"\.(?:\[(.+)\])?", what).groups("aws")[0].split(",")) <= EXTRAS
            case _:
                pytest.fail(f"{line!r} cannot be run here: mark its block `not run`, with the reason")

    def _install(self, folder):
        """What pip would leave, without touching the environment."""
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        (record := folder / "package.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {project['name']}\n")
        [(group, points)] = project["entry-points"].items()
        (record / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))
        self.monkeypatch.syspath_prepend(folder.resolve())
        self.monkeypatch.setattr("purport.rewrite.interpreter.load_language", load_language.__wrapped__)

    def _json(self, code):
        shown = json.loads("{" + code + "}" if code.startswith('"') else code)
        if "query" in shown:
            response = self.proxy("POST", f"/{self.index}/_search", shown)
            assert (response.status, response.header("x-purport")) == (200, "rewritten"), response.json
            assert response.ids
            self.reply = response.json.get("ext", {}).get("purport")
        else:
            assert _keys(shown) <= _keys(self.reply)


def _keys(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(_keys(part, f"{path}.{key}") for key, part in value.items()))
    return {path}.union(*(_keys(part, path) for part in value)) if isinstance(value, list) else {path}
