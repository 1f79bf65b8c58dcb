"""Times `purport learn` on a made-up click log, and then the model's predictions.

    python benchmarks/learning.py INDEX [--clicks 1000000] [--labels 50000] [--upstream URL]

INDEX is only read. Its profile and the model go to a state index of their own, which is deleted afterwards.
"""

import argparse
import csv
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

import msgspec

from purport.engine.client import connect
from purport.engine.state import StateStore
from purport.index.attach import attach
from purport.index.documents import scan
from purport.model.learned import KIND, Learned
from purport.model.roles import Role
from purport.plan.predict import Predictor
from purport.rewrite import Rewriter

chance = random.Random(0)


def query_for(title):
    """A few of the title's words, now and then with a letter missing."""
    words = [word for word in title.lower().split() if word.isalpha()] or [title]
    picked = sorted(chance.sample(range(len(words)), min(len(words), chance.randint(2, 4))))
    query = " ".join(words[at] for at in picked)
    slip = chance.randrange(len(query))
    return query[:slip] + query[slip + 1 :] if chance.random() < 0.1 else query


def write_log(path, titles, clicks):
    """Popularity follows Zipf's law, every product is clicked, and one search in six is worded afresh."""
    ids = list(titles)
    usual = {id: query_for(title) for id, title in titles.items()}
    zipf = list(accumulate(1 / rank for rank in range(1, len(ids) + 1)))
    chosen = (ids * 3 + chance.choices(ids, cum_weights=zipf, k=clicks))[:clicks]
    chance.shuffle(chosen)
    queries = [query_for(titles[id]) if chance.random() < 1 / 6 else usual[id] for id in chosen]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["user", "query", "id", "time"])
        for at, (query, id) in enumerate(zip(queries, chosen, strict=True)):
            rows.writerow([at // 2, query, id, datetime(2025, 1, 1) + timedelta(days=90 * at / clicks)])
    print(f"{clicks:,} clicks, {len(set(queries)):,} distinct queries, {len(ids):,} products")


def time_training(upstream, index, log):
    started = time.perf_counter()
    command = [sys.executable, "-m", "purport", "learn", index, str(log), "--json", "--upstream", upstream]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"purport learn: {time.perf_counter() - started:.0f} s, of which {used.ru_utime + used.ru_stime:.0f} s "
        f"its own CPU; {used.ru_maxrss / 1024:.0f} MiB at most"
    )
    print(
        ", ".join(f"{one['part']} {one['gain']:+.3f}{'' if one['kept'] else ' (left out)'}" for one in report["parts"])
    )


def time_prediction(profile, learned, titles):
    assert learned and learned.tree, "the classifier was left out, so there is nothing to time"
    predictor, rewriter = Predictor(learned), Rewriter(profile)
    times = []
    for title in chance.choices(list(titles.values()), k=5000):
        plan = rewriter.plan(query_for(title))
        started = time.thread_time()
        predictor.apply(plan)
        times.append((time.thread_time() - started) * 1000)
    print(f"Model: {len(learned.products):,} labels, {len(msgspec.msgpack.encode(learned)) / 2**20:.0f} MiB")
    print(f"Prediction: median {statistics.median(times):.3f} ms, p99 {statistics.quantiles(times, n=100)[98]:.3f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("--clicks", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=50_000)
    parser.add_argument("--upstream", default="http://127.0.0.1:9200")
    options = parser.parse_args()
    os.environ["PURPORT_STATE_INDEX"] = f"purport-benchmark-{uuid.uuid4().hex[:8]}"
    client = connect(options.upstream)
    profile = attach(client, options.index)
    try:
        field = profile.roles.of(Role.TITLE)[0]
        documents = list(scan(client, options.index, profile.schema, [field]))
        titles = {one.id: one.source[field] for one in chance.sample(documents, min(options.labels, len(documents)))}
        with tempfile.TemporaryDirectory() as folder:
            write_log(log := Path(folder, "clicks.csv"), titles, options.clicks)
            time_training(options.upstream, options.index, log)
        time_prediction(profile, StateStore(client).get(KIND, options.index, Learned), titles)
    finally:
        client.indices.delete(index=os.environ["PURPORT_STATE_INDEX"])


if __name__ == "__main__":
    main()
