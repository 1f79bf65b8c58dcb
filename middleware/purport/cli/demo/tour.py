"""What `purport demo` does: from nothing to a search that works."""

import os
import shlex
import signal
import sys
import tempfile
import threading
import webbrowser
from contextlib import ExitStack, closing, redirect_stdout, suppress
from pathlib import Path
from urllib.parse import urlencode

import click
import msgspec
from click.core import ParameterSource
from opensearchpy import OpenSearch
from rich.text import Text

from purport.cli.demo import INDEX, PROXY_PORT
from purport.cli.demo.comparison import compare, site_request
from purport.cli.demo.office import SEARCHES, USER, office_items
from purport.cli.demo.sample import sample_products, sample_searches
from purport.cli.demo.services import embedded_engine, proxy_process
from purport.cli.index import terminal
from purport.cli.index_reports import show_rows
from purport.cli.output import console, print_json, printable, warn
from purport.embed.encoder import DEFAULT_MODEL, load_encoder
from purport.embed.model import ModelError
from purport.engine.client import connect, redacted
from purport.engine.embedded.node import HOST, free_port, is_free
from purport.engine.state import StateStore
from purport.index.choices import Choices
from purport.index.documents import sample
from purport.index.load import BadLoad, load_index
from purport.index.prune import prune_index
from purport.index.rules import attached_profile
from purport.index.user import User
from purport.index.versions import Versions
from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import Profile
from purport.proxy.playground.examples import KIND as EXAMPLES
from purport.proxy.playground.examples import searches_from

MADE_BY_DEMO = "demo"  # the kind of stored state that lists the indexes that demos made


def run(
    path: Path | None,
    office: bool,
    no_serve: bool,
    no_pictures: bool,
    no_browser: bool,
    port: int | None,
    index: str | None,
    as_json: bool,
    upstream: str,
) -> None:
    if office and path:
        raise click.UsageError("Give either FILE or --office.")
    if port and not is_free(port):
        raise PurportError(f"Port {port} is taken. Choose another --port, or leave it out.")
    index, user = index or INDEX + "-office" * office, USER if office else None
    with ExitStack() as stack, ExitStack() as aside:
        if as_json:  # the tour itself is for people
            aside.enter_context(redirect_stdout(sys.stderr))
        for stop in (signal.SIGTERM, signal.SIGHUP):  # these too must stop what was started
            stack.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        file = CatalogueFile(path or _write_sample(Path(stack.enter_context(tempfile.TemporaryDirectory())), office))
        is_own_engine = click.get_current_context().get_parameter_source("upstream") is ParameterSource.DEFAULT
        upstream = stack.enter_context(embedded_engine()) if is_own_engine else upstream
        cluster = connect(upstream)
        profile = _load(cluster, index, file, pictures=not no_pictures)
        searches = _searches(cluster, profile, path, office)
        port = port or free_port(PROXY_PORT)
        process = stack.enter_context(proxy_process(upstream, port, keeps_log=is_own_engine))
        url = f"http://{HOST}:{port}"
        _show_examples(cluster, url, profile, searches, user)
        page = f"{url}/_purport/#{urlencode({'index': index} | ({'me': user, 'related': 'yes'} if user else {}))}"
        aside.close()
        if as_json:
            served = {} if no_serve else {"url": url, "playground": page}
            print_json({"index": index, "products": profile.vocabulary.products, "searches": searches, **served})
        if no_serve:
            return
        with suppress(KeyboardInterrupt):
            if not as_json:
                _invite(
                    url, upstream, index, site_request(next(iter(searches.values()), "anything"), profile, user), page
                )
            if not (no_browser or as_json) and _has_screen():
                threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()  # some wait until it closes
            if process.wait():
                raise PurportError("The proxy stopped. Run `purport serve` to see why.")


def _searches(cluster: OpenSearch, profile: Profile, path: Path | None, office: bool) -> dict[str, str]:
    """A sample's own are stored for the playground, which makes its own for any other index."""
    state = StateStore(cluster)
    if path:
        state.delete(EXAMPLES, profile.name)
        return searches_from(sample(cluster, profile.name, profile.schema), profile.roles)
    searches = SEARCHES if office else sample_searches(bool(profile.encoder))
    state.put(EXAMPLES, profile.name, searches)
    return searches


def _show_examples(cluster: OpenSearch, url: str, profile: Profile, searches: dict[str, str], user: str | None) -> None:
    with closing(OpenSearch(url, timeout=60)) as proxy:
        for heading, text in searches.items():
            console.print(Text.assemble(f"\n{heading}: ", (printable(text), "bold")))
            console.print(compare(cluster, proxy, profile, text, user))


def _invite(url: str, upstream: str, index: str, request: Json, page: str) -> None:
    body = shlex.quote(msgspec.json.encode(request).decode())
    click.echo(f"\npurport is serving at {url}, in front of {redacted(upstream)}. Try it:\n")
    click.echo(f"  curl '{url}/{index}/_search?pretty' -H 'Content-Type: application/json' -d {body}")
    click.echo(f"\nThe playground is at {click.style(page, bold=True)}\nPress Ctrl-C to stop.")


def _has_screen() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    has_display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return sys.stdout.isatty() and has_display


def _write_sample(folder: Path, office: bool) -> Path:
    path = folder / "sample.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(office_items() if office else sample_products()))
    return path


def _load(cluster: OpenSearch, index: str, file: CatalogueFile, pictures: bool) -> Profile:
    state = StateStore(cluster)
    if _uuids(cluster, index) - (state.get(MADE_BY_DEMO, index, set[str]) or set()):
        raise PurportError(f"The index {index!r} is not the demo's, so it stays as it is. Choose another with --index.")
    try:
        with terminal() as user:
            user.begin("Loading the model")
            report = load_index(
                cluster, index, file, Choices(vectors=_has_model(), pictures=pictures), user, force=True
            )
    except BadLoad as error:
        show_rows(file.path, error.report)
        raise
    state.put(MADE_BY_DEMO, index, _uuids(cluster, index))
    prune_index(cluster, index, User(confirm=lambda question: True))
    show_rows(file.path, report)
    click.echo(f"Loaded {report.products:,} products into {index}.")
    return attached_profile(cluster, index)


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
