"""What a user would write instead of `purport index load`. Needs sentence-transformers and opensearch-py.

load_baseline.py URL INDEX FILE MODEL
"""

import json
import sys
import time

from opensearchpy import OpenSearch, helpers
from sentence_transformers import SentenceTransformer

url, index, path, model_name = sys.argv[1:]
client = OpenSearch(url, timeout=300)
model = SentenceTransformer(model_name, device="cpu")

started = time.perf_counter()
with open(path, encoding="utf-8") as lines:  # noqa: PTH123
    products = [json.loads(line) for line in lines]
vectors = model.encode([product["title"] for product in products], batch_size=64, normalize_embeddings=True)
method = {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"}
mappings = {"properties": {"vector": {"type": "knn_vector", "dimension": vectors.shape[1], "method": method}}}
client.indices.create(index=index, body={"settings": {"index.knn": True}, "mappings": mappings})
pairs = zip(products, vectors, strict=True)
helpers.bulk(client, ({"_id": product["id"], **product, "vector": row.tolist()} for product, row in pairs), index=index)
client.indices.refresh(index=index)
print(time.perf_counter() - started)
