"""Upgrades a plain index, and rolls it back, under continuous writes, deletes and searches.

Two writers go through a proxy and one straight to the cluster; searches go through the proxy. It fails if an
acknowledged write is lost, a deleted product returns, a search fails, or a write through the proxy is refused.
"""

import argparse
import json
import sys
import time
from pathlib import Path

from common import UPSTREAM, catalogue, scratch_name

from purport.engine.client import connect
from purport.index.choices import Choices
from purport.index.rollback import roll_back
from purport.index.upgrade import upgrade_index
from purport.index.user import User

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.managed import plain_index
from support.proxy import running_proxy
from support.traffic import Traffic


def timed(command, *arguments) -> dict[str, float]:
    reached: dict[str, float] = {}
    started = time.perf_counter()
    command(
        *arguments, user=User(lambda question: True, lambda step, *_: reached.setdefault(step, time.perf_counter()))
    )
    return {"seconds": time.perf_counter() - started, "writes_blocked": reached["Tidying"] - reached["Blocking writes"]}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--products", type=int, help="the first N, instead of all 54,667")
    arguments.add_argument("--no-vectors", action="store_true")
    args = arguments.parse_args()
    client = connect(UPSTREAM)
    with scratch_name(client) as name, running_proxy(UPSTREAM) as proxy:
        rows = [product | {"shelf": 1} for product in catalogue("homedepot")[: args.products]]
        plain_index(client, name, rows, mappings={"properties": {"price": {"type": "double"}}})
        with Traffic(name, [proxy.url, proxy.url, UPSTREAM], proxy.url, {"term": {"shelf": 1}}, len(rows)) as traffic:
            upgrade = timed(upgrade_index, client, name, Choices(vectors=not args.no_vectors))
            time.sleep(3)
        damage = [traffic.damage(client)]
        with traffic:
            time.sleep(3)
            rollback = timed(roll_back, client, name)
        damage.append(traffic.damage(client))
    faults = {
        "lost": sum(len(lost) for lost, _ in damage),
        "revived": sum(len(revived) for _, revived in damage),
        "failed_searches": len(traffic.failed_searches),
        "refused_through_proxy": sum(n for (url, _), n in traffic.refused.items() if url == proxy.url),
    }
    times = {"upgrade": upgrade, "rollback": rollback, "longest_write": traffic.longest_write}
    direct = {"refused_direct": traffic.refused.total() - faults["refused_through_proxy"]}
    print(json.dumps({"products": len(rows), **traffic.counts, **faults, **direct, **times}))
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
