"""Times the encoder beside sentence-transformers, each on one thread, and compares their vectors.

Run it with a Python that has both purport and sentence-transformers: python benchmarks/encoding.py [MODEL]
"""

import sys

import torch
from common import catalogue, percentile, side_by_side, suite
from sentence_transformers import SentenceTransformer

from purport.embed.encoder import DEFAULT_MODEL, Encoder

QUERIES = 300
TITLES = 1024
TITLES_A_CALL = 256


def main(model: str = DEFAULT_MODEL) -> None:
    torch.set_num_threads(1)
    ours, theirs = Encoder(model, threads=1), SentenceTransformer(model, device="cpu")
    queries = list(dict.fromkeys(case["query"] for case in suite("judged")))[:QUERIES]
    titles = list(dict.fromkeys(product["title"] for product in catalogue("homedepot")))[:TITLES]
    calls = [titles[at : at + TITLES_A_CALL] for at in range(0, len(titles), TITLES_A_CALL)]

    agreement = (ours.encode(calls[0]) * theirs.encode(calls[0], normalize_embeddings=True)).sum(axis=1)
    print(f"cosine between the two vectors of a title: mean {agreement.mean():.4f}, least {agreement.min():.4f}")
    by_query = side_by_side({"purport": ours.encode_query, "sentence-transformers": theirs.encode}, queries)
    by_call = side_by_side({"purport": ours.encode, "sentence-transformers": theirs.encode}, calls)
    for name, times in by_query.items():
        rate = 1000 * len(titles) / sum(by_call[name])
        print(f"{name}: query p50 {percentile(times, 50):.2f} ms, p99 {percentile(times, 99):.2f} ms")
        print(f"{name}: {rate:,.0f} titles a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
