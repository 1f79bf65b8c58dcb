"""The objects in a photo, by DETR on ONNX Runtime."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from purport.embed.encoder import open_session
from purport.embed.model import built_graph, loading, model_folder
from purport.model.json import Json
from purport.vision.decode import Picture
from purport.vision.look import Floats, model_input

MODEL = "facebook/detr-resnet-50"
_CELL = 32  # pixels
_CELLS = 180  # in a whole picture: a fifth of what the model was trained on, and enough for what is prominent
_MOST_CELLS_A_SIDE = 24
_LEAST_CERTAINTY = 0.7
_LEAST_AREA = 0.005
_MOST_OBJECTS = 8


class Found(NamedTuple):
    label: str
    box: tuple[float, float, float, float]  # its centre's x and y, its width and its height, from 0 to 1

    @property
    def area(self) -> float:
        return self.box[2] * self.box[3]


def _graph(weights: Path, config: Json) -> bytes:
    from purport.vision.graphs import detr_graph  # imports onnx, which serving never needs

    return detr_graph(weights, config)


def _places(rows: int, columns: int, width: int) -> Floats:
    """The sines and cosines by which the model knows where each cell is."""
    periods = 10_000 ** (np.arange(width // 4) / (width // 4))
    y, x = np.meshgrid(np.arange(1, rows + 1) / rows, np.arange(1, columns + 1) / columns, indexing="ij")
    angles = 2 * np.pi * np.stack([y, x], axis=-1)[..., None] / periods
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(1, rows * columns, width).astype(np.float32)


class Detector:
    def __init__(self) -> None:
        with loading(MODEL):
            folder = model_folder(MODEL)
            self._config = msgspec.json.decode((folder / "config.json").read_bytes())
            self._session = open_session(built_graph(folder, _graph))

    def find(self, picture: Picture) -> list[Found]:
        """The largest first."""
        shape = (picture.width / picture.height) ** 0.5
        columns, rows = (int(np.clip(round(_CELLS**0.5 * side), 2, _MOST_CELLS_A_SIDE)) for side in (shape, 1 / shape))
        feed = {
            "pixels": model_input(picture, (columns * _CELL, rows * _CELL)),
            "places": _places(rows, columns, self._config["d_model"]),
        }
        [logits], [boxes] = self._session.run(["logits", "boxes"], feed)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        certainties = (odds / odds.sum(axis=1, keepdims=True))[:, :-1]  # the last class is `no object`
        found = [
            Found(self._config["id2label"][str(row.argmax())], tuple(box.tolist()))
            for row, box in zip(certainties, boxes, strict=True)
            if row.max() >= _LEAST_CERTAINTY and box[2] * box[3] >= _LEAST_AREA
        ]
        found.sort(key=lambda one: -one.area)
        return [one for at, one in enumerate(found) if _is_among_largest(one, found[:at])][:_MOST_OBJECTS]


def _is_among_largest(one: Found, larger: list[Found]) -> bool:
    """A crowd must leave room for the other things."""
    return sum(other.label == one.label for other in larger) < 2


@cache
def load_detector() -> Detector:
    return Detector()
