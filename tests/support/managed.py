"""Small catalogues for the tests of managed indexes."""

import json
import multiprocessing
import os
import signal

from opensearchpy import helpers

from purport.engine.client import connect
from purport.index.choices import Choices
from purport.index.load import load_index
from purport.index.user import User

AGREEING = User(confirm=lambda question: True)
NO_VECTORS = Choices(vectors=False)


def products(count, **fields):
    return [{"id": str(n), "title": f"Oak table {n + 10} in.", "price": n + 10, **fields} for n in range(count)]


def write_rows(folder, rows):
    path = folder / "products.jsonl"
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
    return path


def load(client, name, folder, rows, choices=NO_VECTORS, **options):
    return load_index(client, name, write_rows(folder, rows), choices, **options)


def plain_index(client, name, rows, **body):
    client.indices.create(index=name, body={**body, "settings": {"number_of_replicas": 0, **body.get("settings", {})}})
    helpers.bulk(client, ({"_id": row["id"], **row} for row in rows), index=name, refresh=True)


def documents(client, name):
    """The site's own fields of each product, by id."""
    client.indices.refresh(index=name)
    return {hit["_id"]: hit["_source"] for hit in helpers.scan(client, index=name, _source_excludes="purport")}


def found(client, name, query):
    return {hit["_id"] for hit in client.search(index=name, body={"query": query, "size": 100})["hits"]["hits"]}


def _die_at(step, command, url, name, *arguments):
    def progress(reached, done, total):
        if reached == step:
            os.kill(os.getpid(), signal.SIGKILL)

    command(connect(url), name, *arguments, user=User(AGREEING.confirm, progress))


def kill_at(step, command, url, name, *arguments):
    """Run a command in a process of its own, which is killed when it reaches this step."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["purport.index.upgrade", "purport.index.load"])
    process = context.Process(target=_die_at, args=(step, command, url, name, *arguments))
    process.start()
    process.join(120)
    assert process.exitcode == -signal.SIGKILL, f"it never reached {step!r}"
