"""Turns a BERT model's weights into an 8-bit ONNX graph that reads one text.

Most sentence-transformers models, and anything fine-tuned from them, come as weights alone, and exporting them the
usual way takes PyTorch. With one text a run there is no padding to compute or mask.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from purport.model.json import Json

FUSED = "com.microsoft"
# x86 processors without VNNI add pairs of products in 16 bits, which overflows with weights above 7 bits.
WEIGHT_LEVELS = 63
TABLE_LEVELS = 127
TABLE_SLICE = 16_384  # rows quantised at a time: a multilingual table is 400 MB of floats


def bert_graph(weights: Path, config: Json) -> bytes:
    """A model from `input_ids` [1, tokens] to `last_hidden_state` [1, tokens, width]."""
    with safe_open(weights, "np") as tensors:
        bert = _Bert(tensors, config)
        hidden = bert.embed("input_ids")
        for number in range(config["num_hidden_layers"]):
            hidden = bert.layer(hidden, f"encoder.layer.{number}")
    graph = helper.make_graph(
        [*bert.nodes, helper.make_node("Identity", [hidden], ["last_hidden_state"])],
        "bert",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])],
        bert.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def _quantise(rows: NDArray[Any], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integers, and for each row the scale that restores it."""
    rows = rows.astype(np.float32)
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-8) / levels
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Bert:
    def __init__(self, tensors: Any, config: Json) -> None:
        self.tensors = tensors
        self.config = config
        self.prefix = "bert." if "bert.embeddings.word_embeddings.weight" in set(tensors.keys()) else ""
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def embed(self, ids: str) -> str:
        table = self.tensors.get_slice(f"{self.prefix}embeddings.word_embeddings.weight")
        size = table.get_shape()[0]
        parts = [_quantise(table[at : min(at + TABLE_SLICE, size)], TABLE_LEVELS) for at in range(0, size, TABLE_SLICE)]
        rows, scales = (np.concatenate(part) for part in zip(*parts, strict=True))
        words = self.node("Cast", self.node("Gather", rows, ids), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scales[:, None], ids))
        places = self.weight("embeddings.position_embeddings.weight")
        places += self.weight("embeddings.token_type_embeddings.weight")[0]
        start, end, axis = np.array([0], np.int64), self.node("Shape", ids, start=1), np.array([1], np.int64)
        return self.norm(words, self.node("Slice", places[None], start, end, axis), "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        projected = [self.dense(hidden, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.node(
            "MultiHeadAttention", *projected, domain=FUSED, num_heads=self.config["num_attention_heads"]
        )
        hidden = self.norm(self.dense(attended, f"{name}.attention.output.dense"), hidden, f"{name}.attention.output")
        wide = self.node("FastGelu", self.dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        return self.norm(self.dense(wide, f"{name}.output.dense"), hidden, f"{name}.output")

    def dense(self, values: str, name: str) -> str:
        rows, scales = _quantise(self.weight(f"{name}.weight"), WEIGHT_LEVELS)
        return self.node("DynamicQuantizeMatMul", values, rows.T, scales, "", self.weight(f"{name}.bias"), domain=FUSED)

    def norm(self, values: str, skip: str, name: str) -> str:
        scale, shift = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self.node("Add", values, skip)
        return self.node("LayerNormalization", total, scale, shift, epsilon=self.config.get("layer_norm_eps", 1e-12))

    def weight(self, name: str) -> NDArray[np.float32]:
        return np.array(self.tensors.get_tensor(self.prefix + name), dtype=np.float32)

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operation on earlier results (by name) and constants (arrays), and name its result."""
        output = f"result{len(self.nodes)}"
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)
