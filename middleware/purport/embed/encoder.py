"""Texts to vectors, on ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from purport.embed.model import Model, find_model, full_name, loading

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A product's name and kind come first in its text; what follows costs time and blurs the vector.
MAX_TOKENS = 64
MAX_CHARACTERS = 16 * MAX_TOKENS
LEAST_PIECE_LENGTH = 2.6  # letters, on average, in the pieces that a real word is cut into

Vectors = NDArray[np.float32]
POOLINGS: dict[str, Callable[[Vectors], Vectors]] = {
    "mean": lambda tokens: tokens.sum(axis=0),  # the same direction as the mean, and it is normalised next
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}


class Encoder:
    """A sentence-transformers model, by its name on the model hub or by its folder.

    Each text is run alone on one thread, so its vector never depends on its neighbours. No thread outlives a call,
    so an encoder may be shared by threads and inherited across a fork.
    """

    def __init__(self, model: str = DEFAULT_MODEL, threads: int | None = None) -> None:
        self.name = full_name(model)
        self._threads = threads or os.cpu_count() or 1
        with loading(model):
            self._model = find_model(self.name)
            if self._model.pooling not in POOLINGS:
                raise ValueError(f"its pooling, {self._model.pooling}, is not supported")
            self._pool = POOLINGS[self._model.pooling]
            self._tokenizer = _tokenizer(self._model)
            self._session = open_session(self._model.graph)
            self._inputs = {each.name for each in self._session.get_inputs()}
            self.dimension = len(self._vector(""))

    def encode(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One row of unit length for each text."""
        prefix = self._model.query_prefix if query else self._model.product_prefix
        distinct = list(dict.fromkeys(texts))
        with ThreadPoolExecutor(self._threads) as pool:
            run = pool.map if min(self._threads, len(distinct)) > 1 else map
            vectors = dict(zip(distinct, run(self._vector, [prefix + text for text in distinct]), strict=True))
        return np.array([vectors[text] for text in texts], dtype=np.float32).reshape(len(texts), self.dimension)

    def encode_query(self, text: str) -> Vectors:
        return self._vector(self._model.query_prefix + text)

    def meaning(self, text: str) -> Vectors | None:
        """A query's vector, or None for gibberish, which falls into tiny pieces and lands near products' codes."""
        words = "".join(character if character.isalpha() else " " for character in text[:MAX_CHARACTERS]).split()
        pieces = len(self._tokenizer.encode(" ".join(words)).ids) - len(self._tokenizer.encode("").ids)
        is_wordy = pieces <= len(words) or sum(map(len, words)) >= LEAST_PIECE_LENGTH * pieces
        return self.encode_query(text) if words and is_wordy else None

    def _vector(self, text: str) -> Vectors:
        whole = text[:MAX_CHARACTERS].encode(errors="replace").decode()  # JSON can carry half a surrogate pair
        ids = np.array([self._tokenizer.encode(whole).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        vector = self._pool(tokens)
        return vector / np.linalg.norm(vector)


@cache
def load_encoder(name: str = DEFAULT_MODEL) -> Encoder:
    return Encoder(name)


def whole_numbers(vectors: Vectors) -> Any:
    """A cosine ignores length, so small whole numbers say the same in a sixth of the bytes."""
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))).astype(np.int8).tolist()


def _tokenizer(model: Model) -> Any:
    spec = msgspec.json.decode(model.tokenizer.read_bytes(), type=dict[str, msgspec.Raw])
    limit = {"max_length": min(model.max_tokens, MAX_TOKENS), "strategy": "LongestFirst", "stride": 0}
    edits = {"padding": None, "truncation": {**limit, "direction": "Right"}}
    tokenizer: Any = Tokenizer.from_str(msgspec.json.encode({**spec, **edits}).decode())
    # tokenizers 1.0 encodes only once compiled; sentence-transformers, if installed too, holds it below that.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def open_session(graph: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every length of text
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
