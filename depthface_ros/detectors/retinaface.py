"""RetinaFace: anchors on three feature maps, with five landmarks."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.detectors.base import Detector, best_detections, corners
from depthface_ros.detectors.network import (
    MODEL_DOC,
    Network,
    NetworkSettings,
    model_path,
    planar_tensor,
)
from depthface_ros.face import Detection
from depthface_ros.settings import setting

MEAN_BGR = (104, 117, 123)
ANCHOR_SIZES = {8: (16, 32), 16: (64, 128), 32: (256, 512)}
CENTER_VARIANCE, SIZE_VARIANCE = 0.1, 0.2


@dataclass(frozen=True)
class RetinaFaceSettings(NetworkSettings):
    backbone: str = setting('mnet025', 'The published network to use; r50 is the largest.',
                            choices=('mnet025', 'mnet_v2', 'r34', 'r50'))
    model: str = setting('', MODEL_DOC)


class RetinaFace(Detector[RetinaFaceSettings]):
    Settings = RetinaFaceSettings
    scan_px = 16
    best_px = 80
    hint_score = 0.04
    context = 1.2
    proposer = 'yunet'

    def __init__(self, settings: RetinaFaceSettings) -> None:
        super().__init__(settings)
        path = model_path(settings.model, f'retinaface_{settings.backbone}.onnx')
        count = len(_anchors(64, 96))
        self._network = Network(path, settings, 'RetinaFace', (1, 3, 64, 96),
                                [(1, count, 4), (1, count, 2), (1, count, 10)])

    def detect(self, bgr: Array, threshold: float) -> list[Detection]:
        return self.detect_each([bgr], threshold)[0]

    def detect_each(self, images: list[Array], threshold: float) -> list[list[Detection]]:
        if len(images) > 1 and not self._network.takes_batches:
            return super().detect_each(images, threshold)
        tensor = planar_tensor(images, MEAN_BGR)
        anchors = _anchors(*tensor.shape[2:])
        return [_decode(anchors, offsets, confidence[:, 1], landmarks, threshold)
                for offsets, confidence, landmarks in zip(*self._network(tensor), strict=True)]


def _decode(anchors: Array, offsets: Array, scores: Array, landmarks: Array,
            threshold: float) -> list[Detection]:
    hits = (scores >= threshold).nonzero()[0]
    if not len(hits):
        return []
    anchors, offsets = anchors[hits], offsets[hits]
    centers, sizes = anchors[:, :2], anchors[:, 2:]
    step = sizes * CENTER_VARIANCE
    boxes = corners(centers + offsets[:, :2] * step, sizes * np.exp(offsets[:, 2:] * SIZE_VARIANCE))
    points = centers[:, None] + landmarks[hits].reshape(-1, 5, 2) * step[:, None]
    return best_detections(boxes, scores[hits], points)


@lru_cache(maxsize=64)
def _anchors(height: int, width: int) -> Array:
    """x, y and size, in the network's order: stride, row, column, size."""
    levels = []
    for stride, sizes in ANCHOR_SIZES.items():
        level = np.empty((-(-height // stride), -(-width // stride), 2, 3), np.float32)
        level[..., 0] = np.arange(0.5, level.shape[1])[:, None] * stride
        level[..., 1] = np.arange(0.5, level.shape[0])[:, None, None] * stride
        level[..., 2] = sizes
        levels.append(level.reshape(-1, 3))
    return np.concatenate(levels)
