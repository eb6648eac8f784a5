"""Plugins that misbehave. A node finds them when this folder is on its path."""

import time

from depthface_ros.detectors.retinaface import RetinaFace
from depthface_ros.filters.base import Filter


class Raising(Filter):
    def judge(self, candidate):
        raise ZeroDivisionError('on purpose')


class Slow(RetinaFace):
    def detect(self, bgr, threshold):
        done_s = time.monotonic() + 0.2
        detections = super().detect(bgr, threshold)
        time.sleep(max(done_s - time.monotonic(), 0))
        return detections
