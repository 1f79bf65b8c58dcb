"""Turns a model's weights into an 8-bit ONNX graph that reads one input: the builder, and BERT.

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
        bert = _Bert(tensors, config, "bert." * ("bert.embeddings.word_embeddings.weight" in set(tensors.keys())))
        hidden = bert.embed("input_ids")
        for number in range(config["num_hidden_layers"]):
            hidden = bert.layer(hidden, f"encoder.layer.{number}")
    return bert.finish({"input_ids": [1, "tokens"]}, {"last_hidden_state": hidden}, TensorProto.INT64)


def _quantise(rows: NDArray[Any], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integers, and for each row the scale that restores it."""
    rows = rows.astype(np.float32)
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-8) / levels
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class Builder:
    def __init__(self, tensors: Any, config: Json, prefix: str = "") -> None:
        self.tensors = tensors
        self.config = config
        self.prefix = prefix
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def dense(self, values: str, name: str) -> str:
        rows, scales = _quantise(self.weight(f"{name}.weight"), WEIGHT_LEVELS)
        return self.node("DynamicQuantizeMatMul", values, rows.T, scales, "", self.weight(f"{name}.bias"), domain=FUSED)

    def layer_norm(self, values: str, name: str, epsilon: float) -> str:
        scale, shift = (self.weight(f"{name}.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", values, scale, shift, epsilon=epsilon)

    def attention(self, projected: list[str], heads: int) -> str:
        """`projected` holds the queries, the keys and the values."""
        return self.node("MultiHeadAttention", *projected, domain=FUSED, num_heads=heads)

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

    def finish(
        self, inputs: dict[str, list[int | str]], outputs: dict[str, str], input_type: int = TensorProto.FLOAT
    ) -> bytes:
        """The model, given the shape of each input and the result that each output names."""
        graph = helper.make_graph(
            [*self.nodes, *(helper.make_node("Identity", [result], [name]) for name, result in outputs.items())],
            self.config["model_type"],
            [helper.make_tensor_value_info(name, input_type, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


class _Bert(Builder):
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
        attended = self.attention(projected, self.config["num_attention_heads"])
        hidden = self.norm(self.dense(attended, f"{name}.attention.output.dense"), hidden, f"{name}.attention.output")
        wide = self.node("FastGelu", self.dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        return self.norm(self.dense(wide, f"{name}.output.dense"), hidden, f"{name}.output")

    def norm(self, values: str, skip: str, name: str) -> str:
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self.layer_norm(self.node("Add", values, skip), f"{name}.LayerNorm", epsilon)
