import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import msgspec
import psutil
import pytest
import rattler
from click.testing import CliRunner

from purport.cli.main import main
from purport.engine.client import connect
from purport.engine.embedded.home import default_home
from purport.engine.embedded.node import Node, Running, free_port
from purport.engine.embedded.software import DEFAULT_VERSION, Software, install
from purport.model.errors import PurportError


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory(prefix="purport test ") as name:
        Path(name).chmod(0o755)  # under root, the engine runs as another user
        yield Path(name).resolve()


def engine(home, *arguments):
    return CliRunner().invoke(main, ["engine", *map(str, arguments)], env={"PURPORT_HOME": str(home)})


def fake_program(home, name, script):
    """An installation whose one program fails as the test needs."""
    software = Software(home / "software" / DEFAULT_VERSION)
    for part in ("bin", "config", "plugins"):
        (software.root / part).mkdir(parents=True, exist_ok=True)
    (software.prefix / "complete").touch()
    (software.root / "config" / "jvm.options").touch()
    (software.root / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
    (software.root / "bin" / name).chmod(0o755)
    return software


@pytest.mark.skipif("PURPORT_TEST_URL" in os.environ, reason="the run is for another cluster")
def test_the_engine_is_private_searches_vectors_and_keeps_its_data(folder):
    node = Node(default_home(), folder)
    try:
        running = node.up(free_port(), DEFAULT_VERSION, print, pytest.fail)
        assert node.up(free_port(), DEFAULT_VERSION, print, pytest.fail) == running
        client = connect(running.url)
        (details,) = client.nodes.info()["nodes"].values()
        bound = details["http"]["bound_address"] + details["transport"]["bound_address"]
        assert {address.partition(":")[0] for address in bound} == {"127.0.0.1"}
        vector = {"type": "knn_vector", "dimension": 2, "method": {"name": "hnsw", "engine": "lucene"}}
        body = {"settings": {"index.knn": True}, "mappings": {"properties": {"v": vector}}}
        client.indices.create(index="kept", body=body)
        client.index(index="kept", id="near", body={"v": [1, 0]})
        client.index(index="kept", id="far", body={"v": [0, 1]})
        assert node.down()
        assert not psutil.pid_exists(running.pid) or psutil.Process(running.pid).status() == psutil.STATUS_ZOMBIE

        client = connect(node.up(running.port, DEFAULT_VERSION, print, pytest.fail).url)
        hits = client.search(index="kept", body={"query": {"knn": {"v": {"vector": [1, 0.1], "k": 1}}}})["hits"]["hits"]
        assert [hit["_id"] for hit in hits] == ["near"]
    finally:
        node.down()


def test_a_taken_port_is_refused_before_any_download(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = engine(folder, "up", "--port", taken.getsockname()[1])
    assert result.exit_code == 1
    assert "is taken" in result.output
    assert "--port" in result.output
    assert not (folder / "software").exists()


def test_a_failed_download_says_what_to_do(folder, monkeypatch):
    async def offline(*arguments, **options):
        raise OSError("dns error")

    monkeypatch.setattr(rattler, "solve", offline)
    result = engine(folder, "up", "--port", free_port())
    assert result.exit_code == 1
    assert "dns error" in result.output
    assert "--upstream" in result.output


def test_a_full_disk_is_named(folder, monkeypatch):
    usage = shutil.disk_usage(folder)._replace(free=300 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert "300 MB are free" in engine(folder, "up", "--port", free_port()).output


def test_a_failed_plugin_is_a_warning_and_leaves_nothing_behind(folder):
    script = 'mkdir "$(dirname "$0")/../plugins/.installing-1"; echo "java.net.UnknownHostException" >&2; exit 1'
    fake_program(folder, "opensearch-plugin", script)
    warnings = []
    software = install(folder, DEFAULT_VERSION, print, warnings.append)
    assert not software.has_knn
    assert "UnknownHostException" in warnings[0]
    assert not list((software.root / "plugins").iterdir())


def test_an_engine_that_dies_shows_why(folder):
    software = fake_program(folder, "opensearch", 'echo starting; echo "Error: no room for the heap"; exit 1')
    (software.root / "plugins" / "opensearch-knn").mkdir()
    with pytest.raises(PurportError, match="no room for the heap"):
        Node(folder).up(free_port(), DEFAULT_VERSION, print, pytest.fail)


def test_down_spares_a_process_that_inherited_the_id(folder):
    bystander = subprocess.Popen(["sleep", "60"])
    try:
        (folder / "node").mkdir()
        record = Running(bystander.pid, 9200, DEFAULT_VERSION, knn=True)
        (folder / "node" / "running.json").write_bytes(msgspec.json.encode(record))
        assert "not running" in engine(folder, "down").output
        assert bystander.poll() is None
    finally:
        bystander.kill()
        bystander.wait()


def test_a_record_of_a_newer_release_is_refused(tmp_path):
    (tmp_path / "running.json").write_text('{"pid": 1, "port": 1, "version": "3.5", "knn": true, "format": 2}')
    with pytest.raises(PurportError, match="Upgrade purport"):
        Node(tmp_path, tmp_path).running()
