"""Writes the vector of each line that it reads, by sentence-transformers on one thread: encode_baseline.py MODEL"""

import json
import sys

import torch
from sentence_transformers import SentenceTransformer

torch.set_num_threads(1)
model = SentenceTransformer(sys.argv[1], device="cpu")
for line in sys.stdin:
    print(json.dumps(model.encode(line.strip()).tolist()), flush=True)
