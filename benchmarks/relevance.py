"""The scoreboard through a real proxy: every suite, the harm done, and what each feature contributes.

    python benchmarks/relevance.py scores      each suite for the site, attached and managed, and the share harmed
    python benchmarks/relevance.py features    each suite's change when one feature is turned off

It needs the scoreboard's catalogues attached as plain-NAME and loaded as managed-NAME; `docs/benchmarks.md` says how.
"""

import argparse
import sys
from pathlib import Path

from common import SCOREBOARD, UPSTREAM, scoreboard, suite

from purport.rewrite import FEATURES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.proxy import running_proxy

SUITES = ["price", "size", "sku", "negation", "traps", "judged", "typos", "chorus"]
HARM = 0.2


def score(url: str, prefix: str, name: str) -> dict[str, float]:
    row = scoreboard().score(scoreboard().Server(url), prefix, next(SCOREBOARD.glob(f"suites/{name}.*")))
    return {**row, "score": row.get("ndcg", row.get("passed"))}


def judged(url: str, prefix: str) -> list[float]:
    board, server = scoreboard(), scoreboard().Server(url)
    return [board.ndcg(board.search(server, prefix + one["catalog"], one)[0], one["gains"]) for one in suite("judged")]


def scores() -> None:
    with running_proxy(UPSTREAM, "--log-days", "0") as proxy:
        print("| Suite | Site | Attached | Managed |\n| --- | --- | --- | --- |")
        for name in SUITES:
            rows = [
                score(UPSTREAM, "plain-", name),
                score(proxy.url, "plain-", name),
                score(proxy.url, "managed-", name),
            ]
            cells = [f"{row['score']:.3f}" + (f" ({row['wrong']:.1%})" if "wrong" in row else "") for row in rows]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        site = judged(UPSTREAM, "plain-")
        for prefix in ("plain-", "managed-"):
            changes = [after - before for before, after in zip(site, judged(proxy.url, prefix), strict=True)]
            lost, gained = (sum(sign * change > HARM for change in changes) / len(site) for sign in (-1, 1))
            print(f"{prefix}: {lost:.1%} of judged queries lose more than {HARM}, and {gained:.1%} gain more")


def features(prefix: str, names: list[str]) -> None:
    def run(*options: str) -> list[float]:
        with running_proxy(UPSTREAM, "--log-days", "0", *options) as proxy:
            return [score(proxy.url, prefix, name)["score"] for name in SUITES]

    whole = run()
    print(f"| Feature | {' | '.join(SUITES)} |\n|{' --- |' * (len(SUITES) + 1)}")
    for feature in names:
        gains = [with_it - without for with_it, without in zip(whole, run("--off", feature), strict=True)]
        cells = [f"{gain:+.3f}" if abs(gain) >= 0.0005 else "" for gain in gains]
        print(f"| `{feature}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=["scores", "features"])
    parser.add_argument("--prefix", default="managed-")
    parser.add_argument("--feature", action="append", choices=FEATURES)
    arguments = parser.parse_args()
    if arguments.table == "scores":
        scores()
    else:
        features(arguments.prefix, arguments.feature or [name for name in FEATURES if name != "learning"])
