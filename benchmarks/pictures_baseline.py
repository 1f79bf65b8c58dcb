"""Prints how many pictures transformers' pipelines read a second, on one thread: pictures_baseline.py FILE..."""

import sys
import time

import torch
from transformers import logging, pipeline

torch.set_num_threads(1)
logging.set_verbosity_error()
paths = sys.argv[1:]
seconds = 0.0
steps = {
    "the look vector alone": (pipeline("image-feature-extraction", "facebook/dinov2-small", device="cpu"), paths),
    "with objects": (pipeline("object-detection", "facebook/detr-resnet-50", device="cpu"), paths[:6]),
}
for label, (read, some) in steps.items():
    read(some[0])
    began = time.process_time()
    for path in some:
        read(path)
    seconds += (time.process_time() - began) / len(some)
    print(f"  transformers, {label}: {1 / seconds:.2f} a second")
