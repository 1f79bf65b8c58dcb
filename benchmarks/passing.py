"""A pass-through, beside a bare Flask + urllib3 proxy on the same server. Run as a script, this is that proxy."""

import sys
from collections.abc import Iterator

import urllib3
from common import RATE, UPSTREAM, Figure, percentile, side_by_side
from flask import Flask, Response, request
from servers import CALLERS, Caller, cpu_seconds, forked, purport, straight, under_load
from shops import Shops

from purport.proxy import server

REQUESTS = 2000


def bare_proxy() -> Flask:
    app, pool = Flask("bare"), urllib3.PoolManager(maxsize=CALLERS)

    @app.route("/<path:path>", methods=["GET", "POST"])
    def forward(path: str) -> Response:
        headers = {name: value for name, value in request.headers if name != "Host"}
        reply = pool.request(request.method, UPSTREAM + request.full_path, body=request.get_data(), headers=headers)
        return Response(reply.data, reply.status, list(reply.headers.items()))

    return app


def pass_through(shops: Shops) -> Iterator[Figure]:
    index = f"{shops.prefix}-unattached"
    path, body = f"/{index}/_search", b'{"query": {"term": {"stock": 5}}}'
    shops.client.index(index=index, id="1", body={"title": "Oak desk " * 100, "stock": 5}, refresh=True)
    with purport() as ours, forked([sys.executable, __file__]) as bare:
        callers = {"straight": straight(), "ours": Caller(ours.port), "bare": Caller(bare.port)}
        rivals = {name: lambda _, caller=caller: caller(path, body) for name, caller in callers.items()}
        side_by_side(rivals, range(REQUESTS))  # warms the cluster's JIT
        floor, *medians = (percentile(times, 50) for times in side_by_side(rivals, range(REQUESTS)).values())
        yield Figure("Added time: p50", "ms", *(median - floor for median in medians), ratio=2)
        rates, costs, bodies = [], [], [body] * 3 * REQUESTS
        for proxy in (ours, bare):
            used = cpu_seconds(proxy.worker)
            rates.append(under_load([Caller(proxy.port) for _ in range(CALLERS)], path, bodies))
            costs.append((cpu_seconds(proxy.worker) - used) / len(bodies) * 1000)
        yield Figure("Requests, one worker", RATE, *rates, ratio=2)
        yield Figure("The worker's CPU for each", "ms", *costs)


if __name__ == "__main__":
    server.run(bare_proxy(), f"127.0.0.1:{sys.argv[-1]}", workers=1)
