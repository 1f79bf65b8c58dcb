"""`purport demo`: from nothing to a search that works."""

import shlex
import signal
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
import msgspec
from click.core import ParameterSource
from opensearchpy import OpenSearch
from rich.text import Text

from purport.cli.demo.comparison import compare, site_request
from purport.cli.demo.examples import searches_from
from purport.cli.demo.sample import sample_products, sample_searches
from purport.cli.demo.services import embedded_engine, proxy_process
from purport.cli.index import terminal
from purport.cli.index_reports import show_rows
from purport.cli.options import upstream_option
from purport.cli.output import console, printable, warn
from purport.embed.encoder import DEFAULT_MODEL, load_encoder
from purport.embed.model import ModelError
from purport.engine.client import connect, redacted
from purport.engine.embedded.node import HOST, free_port, is_free
from purport.engine.state import StateStore
from purport.index.choices import Choices
from purport.index.load import BadLoad, LoadReport, load_index
from purport.index.prune import prune_index
from purport.index.user import User
from purport.index.versions import Versions
from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.model.roles import Roles
from purport.model.vector import VECTOR

PROXY_PORT = 9201
PRODUCTS_SAMPLED = 2000
MADE_BY_DEMO = "demo"  # the kind of stored state that lists the indexes that demos made


@click.command()
@click.argument("path", metavar="[FILE]", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--no-serve", is_flag=True, help="Exit after the examples.")
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="N", help=f"The proxy's.  [default: {PROXY_PORT}, if free]"
)
@click.option("--index", default="purport-demo", show_default=True, metavar="NAME", help="The index to make.")
@upstream_option
def demo(path: Path | None, no_serve: bool, port: int | None, index: str, upstream: str) -> None:
    """Start an engine, load a sample shop or your own FILE, and show searches before and after purport."""
    if port and not is_free(port):
        raise PurportError(f"Port {port} is taken. Choose another --port, or leave it out.")
    with ExitStack() as stack:
        for stop in (signal.SIGTERM, signal.SIGHUP):  # these too must stop what was started
            stack.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        file = CatalogueFile(path or _write_sample(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        if click.get_current_context().get_parameter_source("upstream") is ParameterSource.DEFAULT:
            upstream = stack.enter_context(embedded_engine())
        cluster = connect(upstream)
        report = _load(cluster, index, file)
        roles = report.roles or Roles()
        port = port or free_port(PROXY_PORT)
        process = stack.enter_context(proxy_process(upstream, port))
        url = f"http://{HOST}:{port}"
        searches = (
            searches_from(_some_products(cluster, index), roles) if path else sample_searches(bool(report.encoder))
        )
        _show_examples(cluster, url, index, searches, roles)
        if no_serve:
            return
        with suppress(KeyboardInterrupt):
            _invite(url, upstream, index, site_request(next(iter(searches.values()), "anything"), roles))
            if process.wait():
                raise PurportError("The proxy stopped. Run `purport serve` to see why.")


def _show_examples(cluster: OpenSearch, url: str, index: str, searches: dict[str, str], roles: Roles) -> None:
    with closing(OpenSearch(url, timeout=60)) as proxy:
        for heading, text in searches.items():
            console.print(Text.assemble(f"\n{heading}: ", (printable(text), "bold")))
            console.print(compare(cluster, proxy, index, text, roles))


def _invite(url: str, upstream: str, index: str, request: Json) -> None:
    body = shlex.quote(msgspec.json.encode(request).decode())
    click.echo(f"\npurport is serving at {url}, in front of {redacted(upstream)}. Try it:\n")
    click.echo(f"  curl '{url}/{index}/_search?pretty' -H 'Content-Type: application/json' -d {body}")
    click.echo("\nPress Ctrl-C to stop.")


def _write_sample(folder: Path) -> Path:
    path = folder / "sample.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(sample_products()))
    return path


def _load(cluster: OpenSearch, index: str, file: CatalogueFile) -> LoadReport:
    state = StateStore(cluster)
    if _uuids(cluster, index) - (state.get(MADE_BY_DEMO, index, set[str]) or set()):
        raise PurportError(f"The index {index!r} is not the demo's, so it stays as it is. Choose another with --index.")
    try:
        with terminal() as user:
            user.begin("Loading the model")
            report = load_index(cluster, index, file, Choices(vectors=_has_model()), user, force=True)
    except BadLoad as error:
        show_rows(file.path, error.report)
        raise
    state.put(MADE_BY_DEMO, index, _uuids(cluster, index))
    prune_index(cluster, index, User(confirm=lambda question: True))
    show_rows(file.path, report)
    click.echo(f"Loaded {report.products:,} products into {index}.")
    return report


def _uuids(cluster: OpenSearch, index: str) -> set[str]:
    """Of every version that a load would replace or a prune delete, but for one that an interruption left."""
    versions = Versions(cluster, index)
    found = (versions.current, *versions.own)
    return {each.settings["index.uuid"] for each in found if each and each is not versions.unfinished}


def _has_model() -> bool:
    try:
        load_encoder(DEFAULT_MODEL)
    except ModelError as error:
        warn(f"{error} The demo goes on without vectors.")
        return False
    return True


def _some_products(cluster: OpenSearch, index: str) -> list[Json]:
    shuffled = {"function_score": {"random_score": {"seed": 1, "field": "_seq_no"}}}
    body = {"size": PRODUCTS_SAMPLED, "query": shuffled, "_source": {"excludes": [f"{FACTS}.{VECTOR}"]}}
    return [hit["_source"] for hit in cluster.search(index=index, body=body)["hits"]["hits"]]
