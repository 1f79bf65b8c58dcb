"""ONNX graphs for the two picture models, from their weights alone, so that neither needs PyTorch."""

import math
from pathlib import Path

import numpy as np
from safetensors import safe_open

from purport.embed.graph import FUSED, Builder
from purport.model.json import Json

_BACKBONE = "model.backbone.conv_encoder.model"
_RESNET_50_BLOCKS = (3, 4, 6, 3)
_TORCH_EPSILON = 1e-5


def dinov2_graph(weights: Path, config: Json, grid: int) -> bytes:
    """From square `pixels` to `tokens`: one for the whole picture, then `grid` rows of patches."""
    with safe_open(weights, "np") as tensors:
        model = _Dinov2(tensors, config)
        hidden = model.embed("pixels", grid)
        for number in range(config["num_hidden_layers"]):
            hidden = model.layer(hidden, f"encoder.layer.{number}")
        tokens = model.layer_norm(hidden, "layernorm", config["layer_norm_eps"])
    side = grid * config["patch_size"]
    return model.finish({"pixels": [1, 3, side, side]}, {"tokens": tokens})


def detr_graph(weights: Path, config: Json) -> bytes:
    """From `pixels`, and the `places` of their 32-pixel cells, to the `logits` and `boxes` of a hundred guesses."""
    with safe_open(weights, "np") as tensors:
        model = _Detr(tensors, config)
        hidden = model.decode(model.encode(model.features("pixels"), "places"), "places")
        box = hidden
        for number in range(2):
            box = model.node("Relu", model.dense(box, f"bbox_predictor.layers.{number}"))
        outputs = {
            "logits": model.dense(hidden, "class_labels_classifier"),
            "boxes": model.node("Sigmoid", model.dense(box, "bbox_predictor.layers.2")),
        }
    return model.finish({"pixels": [1, 3, "height", "width"], "places": [1, "cells", config["d_model"]]}, outputs)


class _Vision(Builder):
    def as_tokens(self, maps: str, width: int) -> str:
        return self.node("Transpose", self.node("Reshape", maps, np.array([1, width, -1], np.int64)), perm=[0, 2, 1])

    def projection(self, maps: str, name: str, width: int, stride: int = 1) -> str:
        kernel, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.as_tokens(self.node("Conv", maps, kernel, bias, strides=[stride] * 2), width)


class _Dinov2(_Vision):
    def embed(self, pixels: str, grid: int) -> str:
        width = self.config["hidden_size"]
        patches = self.projection(pixels, "embeddings.patch_embeddings.projection", width, self.config["patch_size"])
        places = self.weight("embeddings.position_embeddings")
        trained = math.isqrt(places.shape[1] - 1)
        maps = places[0, 1:].T.reshape(1, width, trained, trained)
        resized = self.node("Resize", maps, "", "", np.array([1, width, grid, grid], np.int64), mode="cubic")
        whole = self.weight("embeddings.cls_token") + places[:, :1]
        return self.node("Concat", whole, self.node("Add", patches, self.as_tokens(resized, width)), axis=1)

    def layer(self, hidden: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        normed = self.layer_norm(hidden, f"{name}.norm1", epsilon)
        projected = [self.dense(normed, f"{name}.attention.attention.{part}") for part in ("query", "key", "value")]
        attended = self.attention(projected, self.config["num_attention_heads"])
        hidden = self.added(hidden, self.dense(attended, f"{name}.attention.output.dense"), f"{name}.layer_scale1")
        wide = self.dense(self.layer_norm(hidden, f"{name}.norm2", epsilon), f"{name}.mlp.fc1")
        narrow = self.dense(self.node("FastGelu", wide, domain=FUSED), f"{name}.mlp.fc2")
        return self.added(hidden, narrow, f"{name}.layer_scale2")

    def added(self, hidden: str, change: str, scale: str) -> str:
        return self.node("Add", hidden, self.node("Mul", change, self.weight(f"{scale}.lambda1")))


class _Detr(_Vision):
    def features(self, pixels: str) -> str:
        maps = self.node("Relu", self.conv(pixels, f"{_BACKBONE}.conv1", f"{_BACKBONE}.bn1", 2))
        maps = self.node("MaxPool", maps, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, blocks in enumerate(_RESNET_50_BLOCKS, 1):
            for block in range(blocks):
                stride = 2 if stage > 1 and block == 0 else 1
                maps = self.bottleneck(maps, f"{_BACKBONE}.layer{stage}.{block}", stride, widens=block == 0)
        return self.projection(maps, "model.input_projection", self.config["d_model"])

    def bottleneck(self, maps: str, name: str, stride: int, widens: bool) -> str:
        skip = self.conv(maps, f"{name}.downsample.0", f"{name}.downsample.1", stride) if widens else maps
        maps = self.node("Relu", self.conv(maps, f"{name}.conv1", f"{name}.bn1"))
        maps = self.node("Relu", self.conv(maps, f"{name}.conv2", f"{name}.bn2", stride))
        return self.node("Relu", self.node("Add", self.conv(maps, f"{name}.conv3", f"{name}.bn3"), skip))

    def conv(self, maps: str, name: str, norm: str, stride: int = 1) -> str:
        """With its batch normalisation folded in."""
        scale = self.weight(f"{norm}.weight") / np.sqrt(self.weight(f"{norm}.running_var") + _TORCH_EPSILON)
        kernel = self.weight(f"{name}.weight") * scale[:, None, None, None]
        bias = self.weight(f"{norm}.bias") - self.weight(f"{norm}.running_mean") * scale
        return self.node("Conv", maps, kernel, bias, strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)

    def encode(self, cells: str, places: str) -> str:
        for number in range(self.config["encoder_layers"]):
            name = f"model.encoder.layers.{number}"
            placed = self.node("Add", cells, places)
            cells = self.feed_forward(self.attend(cells, (placed, placed, cells), f"{name}.self_attn"), name)
        return cells

    def decode(self, cells: str, places: str) -> str:
        slots = self.weight("model.query_position_embeddings.weight")[None]
        hidden, slot_places = self.constant(np.zeros_like(slots)), self.constant(slots)
        keys = self.node("Add", cells, places)
        for number in range(self.config["decoder_layers"]):
            name = f"model.decoder.layers.{number}"
            placed = self.node("Add", hidden, slot_places)
            hidden = self.attend(hidden, (placed, placed, hidden), f"{name}.self_attn")
            hidden = self.attend(hidden, (self.node("Add", hidden, slot_places), keys, cells), f"{name}.encoder_attn")
            hidden = self.feed_forward(hidden, name)
        return self.layer_norm(hidden, "model.decoder.layernorm", _TORCH_EPSILON)

    def attend(self, hidden: str, inputs: tuple[str, str, str], name: str) -> str:
        projected = [self.dense(values, f"{name}.{part}_proj") for values, part in zip(inputs, "qkv", strict=True)]
        attended = self.dense(self.attention(projected, self.config["encoder_attention_heads"]), f"{name}.out_proj")
        return self.layer_norm(self.node("Add", hidden, attended), f"{name}_layer_norm", _TORCH_EPSILON)

    def feed_forward(self, hidden: str, name: str) -> str:
        change = self.dense(self.node("Relu", self.dense(hidden, f"{name}.fc1")), f"{name}.fc2")
        return self.layer_norm(self.node("Add", hidden, change), f"{name}.final_layer_norm", _TORCH_EPSILON)
