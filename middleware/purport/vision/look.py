"""How a picture looks, as a vector, by DINOv2 on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from purport.embed.encoder import open_session
from purport.embed.model import built_graph, full_name, loading, model_folder
from purport.model.json import Json
from purport.vision.decode import Picture

DEFAULT_MODEL = "facebook/dinov2-small"
GRID = 16
_PATCH = 14
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)

Floats = NDArray[np.float32]


def model_input(picture: Picture, size: tuple[int, int]) -> Floats:
    pixels = np.asarray(picture.resize(size, Image.Resampling.BICUBIC), np.float32) / 255
    return np.ascontiguousarray(((pixels - _IMAGENET_MEAN) / _IMAGENET_DEVIATION).transpose(2, 0, 1)[None], np.float32)


def _graph(weights: Path, config: Json) -> bytes:
    from purport.vision.graphs import dinov2_graph  # imports onnx, which serving never needs

    return dinov2_graph(weights, config, GRID)


class Looker:
    """Each picture is run alone on the caller's thread, so a looker may be shared by threads and across a fork."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.name = full_name(model)
        with loading(model):
            self._session = open_session(built_graph(model_folder(self.name), _graph))
        self.dimension = len(self.see(Image.new("RGB", (1, 1)))[0])

    def embed(self, pictures: Sequence[Picture]) -> Floats:
        """One row of unit length for each picture."""
        return np.array([self.see(picture)[0] for picture in pictures], np.float32).reshape(-1, self.dimension)

    def see(self, picture: Picture) -> tuple[Floats, Floats]:
        """Unit vectors: one for the whole picture, and a square grid of them for its parts."""
        tokens = self._session.run(None, {"pixels": model_input(picture, (GRID * _PATCH,) * 2)})[0][0]
        tokens /= np.linalg.norm(tokens, axis=1, keepdims=True)
        return tokens[0], tokens[1:].reshape(GRID, GRID, -1)


@cache
def load_looker(name: str = DEFAULT_MODEL) -> Looker:
    return Looker(name)
