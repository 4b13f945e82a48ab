"""The networks behind one interface: pixels in; an embedding, a grid of patch features and a saliency map out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from PIL import Image

DEFAULT_MODEL = "dinov2-small"
PATCH_PX = 14
HEAD_WIDTH = 64
BILINEAR = 2  # Pillow's `Resampling.BILINEAR`
# DINOv2's time grows with its patches, and recognising a scene gains little past this many.
EMBEDDING_PATCHES = 48
ALEXNET_PX = 224
ALEXNET_MEAN_BGR = np.array([103.939, 116.779, 123.68], np.float32)


@dataclass(frozen=True)
class Description:
    """What a network sees in one picture. The grid covers the whole picture."""

    embedding: np.ndarray  # (d,) float32, unit length
    grid: np.ndarray  # (rows, columns, channels) float32
    saliency: np.ndarray  # (rows, columns) float32, sums to 1
    layers: np.ndarray | None = None  # what the fitted heads read; only `dinov2-small` has them


class Encoder(ABC):
    """One inference thread a call; several threads may call at once."""

    def __init__(self, name: str, graph: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for a process that imported onnxruntime before this package
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.name = name
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    @abstractmethod
    def describe(self, image: Image.Image, patches: int = EMBEDDING_PATCHES) -> Description:
        """Describe an RGB picture on a grid of about `patches` cells, where the network allows a choice."""

    def _run(self, pixels: np.ndarray) -> list[np.ndarray]:
        batch = np.ascontiguousarray(pixels.transpose(2, 0, 1)[None], np.float32)
        return self._session.run(None, {self._input: batch})


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


class Dinov2(Encoder):
    """The embedding is the class token beside the mean patch token; saliency is the class token's attention."""

    def describe(self, image: Image.Image, patches: int = EMBEDDING_PATCHES) -> Description:
        aspect = min(max(image.width / image.height, 1 / 4), 4)
        rows, columns = round((patches / aspect) ** 0.5), round((patches * aspect) ** 0.5)
        resized = image.resize((columns * PATCH_PX, rows * PATCH_PX), BILINEAR)
        tokens, query, key, *earlier = (output[0] for output in self._run(np.asarray(resized)))
        logits = (key[1:] * query[0]).reshape(rows * columns, -1, HEAD_WIDTH).sum(axis=2) / HEAD_WIDTH**0.5
        attention = np.exp(logits - logits.max(axis=0))
        pooled = [np.concatenate([layer[0], layer[1:].mean(axis=0)]) for layer in (*earlier, tokens)]
        return Description(
            embedding=_unit(pooled[-1]),
            layers=np.concatenate(pooled) if self.name == DEFAULT_MODEL else None,
            grid=tokens[1:].reshape(rows, columns, -1),
            saliency=(attention / attention.sum(axis=0)).mean(axis=1).reshape(rows, columns),
        )


class AlexNet(Encoder):
    """The embedding is fc7 and the grid conv5; saliency is the strength of conv5's response."""

    def describe(self, image: Image.Image, patches: int = EMBEDDING_PATCHES) -> Description:
        resized = image.resize((ALEXNET_PX, ALEXNET_PX), BILINEAR)
        fc7, conv5 = self._run(np.asarray(resized)[..., ::-1] - ALEXNET_MEAN_BGR)
        grid = conv5[0].transpose(1, 2, 0)
        response = grid.sum(axis=2) + 1e-6
        return Description(embedding=_unit(fc7[0]), grid=grid, saliency=response / response.sum())
