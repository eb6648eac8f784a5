"""Running the detector on parts of a frame, each scaled, turned upright and given full contrast."""

import math
from collections import defaultdict
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.rgbd.contrast import stretched
from depthface_ros.rgbd.frame import Frame, crop_to_image


class View(NamedTuple):
    """`size` pixels around `center`, at `scale` times the image's detail."""

    center: tuple[float, float]
    scale: float
    size: tuple[int, int]
    roll: float = 0.0

    @classmethod
    def covering(cls, box: Box, scale: float, roll: float = 0.0) -> 'View':
        sin, cos = abs(math.sin(roll)), abs(math.cos(roll))
        return cls(box.center, scale, (max(round((cos * box.width + sin * box.height) * scale), 1),
                                       max(round((sin * box.width + cos * box.height) * scale), 1)),
                   roll)

    def image(self, frame: Frame) -> Array:
        return frame.crop(*self, adjust=stretched)

    def to_frame(self, found: Detection) -> Detection:
        if not self.roll:
            return found.mapped(1 / self.scale, 1 / self.scale,
                                self.center[0] - self.size[0] / 2 / self.scale,
                                self.center[1] - self.size[1] / 2 / self.scale)
        matrix = crop_to_image(*self)
        points = np.array([found.box.center, *found.landmarks]) @ matrix[:, :2].T + matrix[:, 2]
        middle, *landmarks = points.tolist()
        # The box goes around the face's oval, not around the turned box's corners.
        width, height = np.hypot(*(matrix[:, :2] * (found.box.width, found.box.height)).T).tolist()
        return Detection(Box.around(middle[0], middle[1], width, height), found.score,
                         tuple(map(tuple, landmarks)), self.roll)


class Reading(NamedTuple):
    detector: Detector[DetectorSettings]
    view: View
    is_scan: bool
    answers: list[Detection]


#: While this holds a list, every view that is read is added to it.
READINGS: ContextVar[list[Reading] | None] = ContextVar('readings', default=None)


def _record(reading: Reading) -> None:
    if (readings := READINGS.get()) is not None:
        readings.append(reading)


def detect_in(detector: Detector[DetectorSettings], frame: Frame, views: list[View],
              threshold: float, is_scan: bool = True) -> list[list[Detection]]:
    """What the detector finds in each view, in the frame's pixels. Equal sizes share a call."""
    by_size = defaultdict(list)
    for index, view in enumerate(views):
        by_size[view.size].append(index)
    found: list[list[Detection]] = [[] for _ in views]
    for indices in by_size.values():
        answers = detector.detect_each([views[index].image(frame) for index in indices], threshold)
        for index, detections in zip(indices, answers, strict=True):
            found[index] = list(map(views[index].to_frame, detections))
            _record(Reading(detector, views[index], is_scan, found[index]))
    return found


def read_whole(detector: Detector[DetectorSettings], frame: Frame, roll: float,
               threshold: float) -> list[Detection]:
    lowest = threshold if READINGS.get() is None else min(threshold, detector.hint_score)
    view = View.covering(frame.bounds, 1, roll)
    found = list(map(view.to_frame, detector.detect(view.image(frame), lowest)))
    _record(Reading(detector, view, True, found))
    return [each for each in found if each.score >= threshold]
