"""Noticing depth in a wrong unit, from heads that have a head's shape but not its size."""

from dataclasses import replace

import numpy as np

from depthface_ros.candidate import Candidate
from depthface_ros.face import Detection
from depthface_ros.filters.measures import rules_out_a_picture
from depthface_ros.rgbd.clearance import is_clear
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.noise import NoiseMeter, SensorNoise
from depthface_ros.segmenters.base import Segmenter

# A face's size over an adult's: what confirms the unit, and what no head with relief has.
USUAL, TOO_SMALL, TOO_LARGE = (0.7, 1.35), 0.34, 1.75
# A doll stands in a room of the usual size. With a wrong unit, most of the room is this near too.
SHRUNKEN_ROOM_M = 1.25
# Millimetres that are read as metres are past any range, so faces in holes are read again in them.
METRES_FOR_MILLIMETRES = 1000
MAX_EVIDENCE, MAX_FACES, EVERY_NS = 3, 3, 200_000_000


class UnitCheck:
    def __init__(self) -> None:
        #: While the unit is wrong, the cause and the cure.
        self.problem = ''
        #: Each head of the usual size adds one, and each of a wrong size takes one away.
        self._evidence = 0
        self._checked_ns: int | None = None

    def update(self, frame: Frame, sure_faces: list[Detection], sensor: SensorNoise,
               segmenter: Segmenter[object]) -> None:
        now_ns = frame.tracking_time_ns
        is_recent = self._checked_ns is not None and 0 < now_ns - self._checked_ns < EVERY_NS
        if is_recent or frame.depth is None or not sure_faces:
            return
        self._checked_ns, wrong_ratio = now_ns, 0.0
        for face in sure_faces[:MAX_FACES]:
            ratio = _size_ratio(frame, face)
            vote = 0 if ratio is None else self._vote(frame, face, ratio)
            if not ratio or not vote or abs(self._evidence + vote) > MAX_EVIDENCE:
                continue
            # With this unit, the face would have the usual size.
            rescaled = replace(frame, depth_unit_m=frame.unit_m / ratio)
            if is_clear(rescaled, face.box, frame.range_of(face.box)) and (
                    (vote > 0 and not self.problem)
                    or _has_relief(rescaled, face, sensor, segmenter)):
                self._evidence += vote
                wrong_ratio = ratio if vote < 0 else wrong_ratio
        self.problem = '' if self._evidence >= 0 else self.problem or _message(wrong_ratio)

    def _vote(self, frame: Frame, face: Detection, ratio: float) -> int:
        """If it is a real head: 1 for the unit, -1 against it, or 0."""
        if ratio > TOO_SMALL:
            return int(USUAL[0] < ratio < USUAL[1]) - int(ratio > TOO_LARGE)
        return -int(self._evidence <= 0 and _is_shrunken(frame))


def _size_ratio(frame: Frame, face: Detection) -> float | None:
    """The range that depth gives, over the range at which the box would hold an adult's face."""
    for factor in (1, METRES_FOR_MILLIMETRES):
        read = frame if factor == 1 else replace(frame, depth_unit_m=frame.unit_m / factor)
        depths = np.sort(read.metres(face.box.scaled(0.5), (3, 3)), axis=None)
        if (median := depths.item(len(depths) // 2)) > 0:
            return float(factor * median / frame.range_of(face.box))
    return None


def _is_shrunken(frame: Frame) -> bool:
    depths = frame.metres(frame.bounds, (12, 16))
    return bool(np.count_nonzero(depths < SHRUNKEN_ROOM_M)
                > 3 * np.count_nonzero(depths >= SHRUNKEN_ROOM_M))


def _has_relief(frame: Frame, face: Detection, sensor: SensorNoise,
                segmenter: Segmenter[object]) -> bool:
    """A picture is flat at any scale."""
    return rules_out_a_picture(Candidate(face._replace(box=face.box.clipped(frame.bounds)), frame,
                                         NoiseMeter(sensor).update(frame), segmenter))


def _message(ratio: float) -> str:
    factor = float(f'{max(ratio, 1 / ratio):.1g}')
    return (f'depth is unused: it puts people about {factor:g} times too '
            f'{"far" if ratio > 1 else "near"} for their size, so its unit is wrong. Set '
            'input.depth_unit_m to the metres for each unit of the depth image, such as 0.001 for '
            'millimetres or 0.0001 for a RealSense D405')
