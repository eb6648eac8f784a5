"""YuNet: a very small anchor-free network, with five landmarks."""

from dataclasses import dataclass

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
    scan_px = 17
    best_px = 48
    hint_score = 0.25

    def __init__(self, settings: YuNetSettings) -> None:
        super().__init__(settings)
        expected = [(1, 64 * 96 // stride**2, width) for width in (1, 1, 4, 10)
                    for stride in STRIDES]
        self._network = Network(model_path(settings.model, 'yunet_s_dynamic.onnx'), settings,
                                'YuNet', (1, 3, 64, 96), expected)

    def detect(self, bgr: Array, threshold: float) -> list[Detection]:
        tensor = planar_tensor(bgr, multiple=STRIDES[-1])
        outputs = self._network(tensor)
        levels = []
        for level, stride in enumerate(STRIDES):
            classes, objects, offsets, landmarks = (output[0] for output in outputs[level::3])
            scores = np.sqrt(classes * objects)[:, 0]
            hits = (scores >= threshold).nonzero()[0]
            cells = np.column_stack(np.divmod(hits, tensor.shape[3] // stride)[::-1])
            boxes = corners(cells + offsets[hits, :2], np.exp(offsets[hits, 2:])) * stride
            points = (cells[:, None] + landmarks[hits].reshape(-1, 5, 2)) * stride
            levels.append((boxes, scores[hits], points))
        boxes, scores, points = map(np.concatenate, zip(*levels, strict=True))
        return best_detections(boxes, scores, points, NMS_IOU)
