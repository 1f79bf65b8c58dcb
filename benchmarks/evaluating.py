"""Times the feedback readers and `purport eval` beside the scripts that a user would write instead.

    python benchmarks/evaluating.py [CLICKS]

Needs the scoreboard's `plain-homedepot`, attached.
"""

import csv
import random
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

import ir_measures
from common import UPSTREAM, scoreboard, suite

from purport.cli.explain import stored_rewriter
from purport.engine.client import connect
from purport.evaluate.cases import Case
from purport.evaluate.metrics import ndcg, recall, reciprocal_rank
from purport.evaluate.replay import Replay
from purport.evaluate.summary import compare, summarise
from purport.ingest.feedback.read import read_feedback
from purport.learn.signals import weigh
from purport.model.settings import Settings

INDEX = "plain-homedepot"
QUERIES = 500
MEASURES = [ir_measures.nDCG @ 10, ir_measures.RR @ 10, ir_measures.R @ 10]


def timed(label: str, work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> object:
    began = clock()
    result = work()
    print(f"  {label:<44}{clock() - began:8.3f} s")
    return result


def write_clicks(path: Path, count: int) -> None:
    chance, cases, start = random.Random(0), suite("judged"), datetime(2024, 1, 1)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["user", "query", "id", "time", "position"])
        for number, case in enumerate(chance.choices(cases, k=count)):
            product, at = chance.choice(list(case["gains"])), start + timedelta(seconds=5 * number)
            rows.writerow([chance.randint(1, count // 3), case["query"], product, at, chance.randint(1, 10)])


def read_by_hand(path: Path) -> list[tuple[object, ...]]:
    with path.open(newline="") as file:
        return [
            (
                row["query"],
                row["id"],
                datetime.fromisoformat(row["time"]).timestamp(),
                row["user"],
                int(row["position"]),
            )
            for row in csv.DictReader(file)
        ]


def reading(count: int) -> None:
    print(f"{count:,} clicks, CPU time")
    with tempfile.TemporaryDirectory() as folder:
        write_clicks(path := Path(folder, "clicks.csv"), count)
        timed("csv.DictReader, with no checks", lambda: read_by_hand(path))
        events = timed("read_feedback", lambda: list(read_feedback(path)))
    timed("weigh", lambda: weigh(events))


def scoring() -> None:
    cases = suite("judged")
    print(f"nDCG, MRR and recall of {len(cases):,} rankings, CPU time")
    qrels = {str(n): {id: round(3 * gain) for id, gain in case["gains"].items()} for n, case in enumerate(cases)}
    hits = {query: sorted(gains)[:10] for query, gains in qrels.items()}
    run = {query: {id: -float(place) for place, id in enumerate(ids)} for query, ids in hits.items()}
    ir_measures.calc_aggregate(MEASURES, qrels, run)  # the first call imports its providers
    timed("ir_measures", lambda: ir_measures.calc_aggregate(MEASURES, qrels, run))
    timed("purport", lambda: [m(hits[query], qrels[query]) for query in qrels for m in (ndcg, reciprocal_rank, recall)])


def replaying() -> None:
    print(f"{QUERIES} queries, without and with purport, wall time")
    cases = [Case(case["query"], case["gains"]) for case in suite("judged")[:QUERIES]]
    client, rewriter = connect(UPSTREAM), stored_rewriter(UPSTREAM, INDEX, Settings())
    replay = Replay(client, INDEX, rewriter, lambda query: scoreboard().site_request({"query": query}))
    same = {id: id for case in cases for id in case.gains}

    def search(body: dict) -> dict:
        return client.search(index=INDEX, body=body)

    def by_hand() -> None:
        qrels = {case.query: {id: round(3 * gain) for id, gain in case.gains.items()} for case in cases}
        for prepare in (lambda body: body, lambda body: rewriter.rewrite(body, search)):
            replies = {query: search(prepare(replay.request(query))) for query in qrels}
            run = {query: {hit["_id"]: hit["_score"] for hit in one["hits"]["hits"]} for query, one in replies.items()}
            ir_measures.calc_aggregate(MEASURES, qrels, run)

    def with_eval(jobs: int) -> None:
        runs = replay.both([case.query for case in cases], jobs)
        summarise([compare(case, pair, 10, same) for case, pair in zip(cases, runs, strict=True)], 10)

    with_eval(1)  # warms the caches for all
    timed("a loop with opensearch-py and ir_measures", by_hand, time.perf_counter)
    for jobs in (1, 4):
        timed(f"eval --jobs {jobs}", lambda jobs=jobs: with_eval(jobs), time.perf_counter)


if __name__ == "__main__":
    reading(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
    scoring()
    replaying()
