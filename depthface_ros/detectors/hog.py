"""dlib's frontal face detector: gradient histograms and a linear classifier."""

import math
from dataclasses import dataclass

import cv2

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.errors import ConfigError
from depthface_ros.face import Detection
from depthface_ros.settings import setting

# Scores are a logistic of the classifier's margin, so 0.5 is dlib's own threshold.
STEEPNESS = 3.0
# Further below zero than this, nearly every window fires and dlib takes seconds.
LOWEST_MARGIN = -0.7


@dataclass(frozen=True)
class HogSettings(DetectorSettings):
    enlarge: float = setting(2.0, 'The window is 80 px, so 2 finds faces from 40 px.', 0.25, 4)


class Hog(Detector[HogSettings]):
    Settings = HogSettings
    scan_px = 48
    best_px = 64
    hint_score = 0.3

    def __init__(self, settings: HogSettings) -> None:
        super().__init__(settings)
        try:
            import dlib
        except ImportError:
            raise ConfigError('the hog detector needs dlib. Install it with: pip install dlib '
                              '(or, in a checkout: pip install ".[hog]")') from None
        self._detector = dlib.get_frontal_face_detector()

    def detect(self, bgr: Array, threshold: float) -> list[Detection]:
        if threshold >= 1:
            return []
        height, width = bgr.shape[:2]
        size = math.ceil(width * self.settings.enlarge), math.ceil(height * self.settings.enlarge)
        gray = cv2.resize(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), size)
        lowest = max(math.log(threshold / (1 - threshold)) / STEEPNESS, LOWEST_MARGIN)
        rectangles, margins, _ = self._detector.run(gray, 0, lowest)
        return [Detection(Box(r.left(), r.top(), r.right() + 1, r.bottom() + 1),
                          1 / (1 + math.exp(-STEEPNESS * margin)))
                .mapped(width / size[0], height / size[1])
                for r, margin in zip(rectangles, margins, strict=True)]
