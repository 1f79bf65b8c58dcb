"""`purport serve`."""

import os
import shutil
import socket
import tempfile
from typing import Any

import click

from purport.cli.help import examples
from purport.cli.options import json_option, settings_options, upstream_option
from purport.cli.output import tell
from purport.model.errors import PurportError
from purport.model.stopwatch import BUDGET
from purport.proxy.config import Config
from purport.proxy.wire.messages import MAX_BODY

MEGABYTE = 1024 * 1024


@click.command(
    context_settings={"show_default": True},
    epilog=examples(
        "purport serve --shadow",
        "purport serve --rollout 10 --rollout-header X-Session",
        "purport serve --host 0.0.0.0 --workers 4 --upstream https://node1:9200,https://node2:9200",
    ),
)
@click.option("--host", default="127.0.0.1", envvar="PURPORT_HOST", show_envvar=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=9201,
    envvar="PURPORT_PORT",
    show_envvar=True,
    help="The port to listen on.",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    default=2,
    envvar="PURPORT_WORKERS",
    show_envvar=True,
    help="One for each core to use.",
)
@upstream_option
@settings_options
@click.option("--shadow", is_flag=True, help="Answer with the site's own results, and log what would have changed.")
@click.option("--rollout", type=click.FloatRange(0, 100), default=100, metavar="PERCENT", help="How much to rewrite.")
@click.option("--rollout-header", metavar="NAME", help="Split traffic by this header, and not by the typed text.")
@click.option("--log-days", type=click.IntRange(0, 3650), default=14, help="Keep the query log so long; 0 for none.")
@click.option("--ubi-days", type=click.IntRange(0, 3650), default=90, help="Keep clicks so long; 0 for none.")
@click.option("--timeout", type=click.FloatRange(0.1, 86400), default=60, help="Seconds that a search may take.")
@click.option(
    "--budget",
    type=click.FloatRange(0.001, 600),
    default=BUDGET,
    envvar="PURPORT_BUDGET",
    show_envvar=True,
    help="Seconds that rewriting a request may take, probes included.",
)
@click.option(
    "--max-body-mb", type=click.IntRange(1), default=MAX_BODY // MEGABYTE, help="The most to hold or inflate."
)
@click.option("--publish-address", metavar="HOST:PORT", help="Tell sniffing clients this, not the address they used.")
@click.option(
    "--image-host",
    "image_hosts",
    multiple=True,
    envvar="PURPORT_IMAGE_HOSTS",
    show_envvar=True,
    metavar="HOST",
    help="Fetch the pictures of written products from here, as in cdn.example.com or *.example.com. May be repeated.",
)
@json_option
def serve(host: str, port: int, workers: int, max_body_mb: int, as_json: bool, **choices: Any) -> None:
    """Run the proxy. Point the site's OpenSearch or Elasticsearch client at it."""
    from purport.engine.client import secret

    # Not options, since a command line shows in the list of processes.
    caller, admin = (secret(f"PURPORT_{role}_TOKEN") for role in ("CALLER", "ADMIN"))
    config = Config(**choices, max_body=max_body_mb * MEGABYTE, caller_token=caller, admin_token=admin)
    run_proxy(config, host, port, workers, as_json)


def run_proxy(config: Config, host: str, port: int, workers: int, as_json: bool) -> None:
    """Serve until a signal says to stop, and then exit."""
    from purport.engine.client import redacted
    from purport.proxy import server
    from purport.proxy.app import create_app
    from purport.proxy.monitoring.counters import share_between_workers
    from purport.proxy.monitoring.logs import log_as_json

    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    _check_address(config, host, port)
    log_as_json()
    folder, owner = tempfile.mkdtemp(prefix="purport-counters-"), os.getpid()
    try:
        share_between_workers(folder)
        app = create_app(config)
        gateway = app.extensions["purport"]
        state = "ready" if gateway.catalogues.ready else "waiting for the cluster"
        url, upstream = f"http://{address}", redacted(config.upstream)
        announcement = f"purport is {state} on {url}, in front of {upstream}"
        facts = {"url": url, "upstream": upstream, "ready": gateway.catalogues.ready}
        server.run(
            app,
            address,
            workers,
            when_ready=lambda _: tell(as_json, announcement, **facts),
            post_worker_init=lambda _: gateway.start(),
            worker_exit=lambda _, worker: gateway.flush(),
        )
    finally:
        if os.getpid() == owner:  # workers leave through here too
            shutil.rmtree(folder, ignore_errors=True)


def _check_address(config: Config, host: str, port: int) -> None:
    """Fail now, with a reason, and not after the profiles have loaded."""
    from purport.engine.client import Cluster
    from purport.proxy.guards.access import is_loopback

    cluster = Cluster.at(config.upstream)
    if cluster.aws_region and not config.caller_token and not is_loopback(host):
        raise PurportError(
            f"With --aws-region, anybody who reaches {host} would act under purport's AWS role. "
            "Set PURPORT_CALLER_TOKEN and have the site send it, or listen on 127.0.0.1."
        )
    if any(node.port == port and is_loopback(node.host) for node in cluster.nodes):
        raise PurportError(f"--upstream names port {port}, so purport would talk to itself. Choose another --port.")
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise PurportError(f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host.") from None
