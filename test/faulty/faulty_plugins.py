"""Plugins that misbehave. A node finds them when this folder is on its path."""

import time
from dataclasses import dataclass
from pathlib import Path

from depthface_ros.detectors.retinaface import RetinaFace
from depthface_ros.filters.base import ABSTAIN, Filter
from depthface_ros.settings import setting


class Raising(Filter):
    def judge(self, candidate):
        raise ZeroDivisionError('on purpose')


class Slow(RetinaFace):
    def detect(self, bgr, threshold):
        done_s = time.monotonic() + 0.2
        detections = super().detect(bgr, threshold)
        time.sleep(max(done_s - time.monotonic(), 0))
        return detections


@dataclass(frozen=True)
class LoadingSettings:
    folder: str = setting('', 'Loading lasts until a file named done is in this folder.')


class Loading(Filter):
    Settings = LoadingSettings

    def __init__(self, settings):
        super().__init__(settings)
        Path(settings.folder, 'begun').touch()
        while not Path(settings.folder, 'done').exists():
            time.sleep(0.05)

    def judge(self, candidate):
        return ABSTAIN
