"""YuNet: a very small anchor-free network, with five landmarks."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.detectors.base import THRESHOLD_DOC, Detector, best_detections, corners
from depthface_ros.detectors.network import (
    MODEL_DOC,
    Network,
    NetworkSettings,
    model_path,
    planar_tensor,
)
from depthface_ros.face import Detection
from depthface_ros.settings import setting

STRIDES = (8, 16, 32)
NMS_IOU = 0.3


@dataclass(frozen=True)
class YuNetSettings(NetworkSettings):
    threshold: float = setting(0.6, THRESHOLD_DOC, 0.01, 1)
    model: str = setting('', MODEL_DOC)


class YuNet(Detector[YuNetSettings]):
    Settings = YuNetSettings
    scan_px = 14
    best_px = 40
    hint_score = 0.1
    context = 1.6

    def __init__(self, settings: YuNetSettings) -> None:
        super().__init__(settings)
        expected = [(1, 64 * 96 // stride**2, width) for width in (1, 1, 4, 10)
                    for stride in STRIDES]
        self._network = Network(model_path(settings.model, 'yunet_s_dynamic.onnx'), settings,
                                'YuNet', (1, 3, 64, 96), expected)

    def detect(self, bgr: Array, threshold: float) -> list[Detection]:
        return self.detect_each([bgr], threshold)[0]

    def detect_each(self, images: list[Array], threshold: float) -> list[list[Detection]]:
        if len(images) > 1 and not self._network.takes_batches:
            return super().detect_each(images, threshold)
        tensor = planar_tensor(images, multiple=STRIDES[-1])
        outputs = self._network(tensor)
        classes, objects = (np.concatenate(outputs[at:at + 3], axis=1)[..., 0] for at in (0, 3))
        cells = _cells(*tensor.shape[2:])
        return [_decode(cells, squares, [output[index] for output in outputs[6:]], threshold)
                for index, squares in enumerate(classes * objects)]


def _decode(cells: Array, squared_scores: Array, outputs: list[Array],
            threshold: float) -> list[Detection]:
    hits = (squared_scores >= threshold * threshold).nonzero()[0]
    if not len(hits):
        return []
    offsets, landmarks = np.concatenate(outputs[:3])[hits], np.concatenate(outputs[3:])[hits]
    cells = cells[hits]
    places, strides = cells[:, :2], cells[:, 2:]
    boxes = corners(places + offsets[:, :2], np.exp(offsets[:, 2:])) * strides
    points = (places[:, None] + landmarks.reshape(-1, 5, 2)) * strides[:, None]
    return best_detections(boxes, np.sqrt(squared_scores[hits]), points, NMS_IOU)


@lru_cache(maxsize=256)
def _cells(height: int, width: int) -> Array:
    """Column, row and stride, in the network's order."""
    levels = []
    for stride in STRIDES:
        rows, columns = np.indices((height // stride, width // stride), np.float32).reshape(2, -1)
        levels.append(np.column_stack([columns, rows, np.full_like(rows, stride)]))
    return np.concatenate(levels)
