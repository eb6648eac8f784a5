"""What depth says about a proposal: whether it can be a head, and whether it is a new one."""

import math
from enum import Enum, auto

import numpy as np

from depthface_ros.boxes import Box
from depthface_ros.face import FACE_DEPTH_M, Detection
from depthface_ros.rgbd.clearance import is_clear
from depthface_ros.rgbd.frame import Frame


class Shape(Enum):
    #: All the depth under the box gives it a size that no head has.
    IMPOSSIBLE = auto()
    UNKNOWN = auto()
    #: It has a head's size, and space behind it on most sides.
    HEAD = auto()


def shape_under(box: Box, frame: Frame, head_size_m: tuple[float, float]) -> Shape:
    if frame.depth is None or frame.has_stale_depth:
        return Shape.UNKNOWN
    side = 1.2 * box.longer_side
    depths = frame.metres(Box.around(*box.center, side, side), (3, 3)).ravel().tolist()
    low, high = (frame.range_of(box, size_m) for size_m in head_size_m)
    if all(depth < low or depth > high for depth in depths):
        return Shape.IMPOSSIBLE
    z = depths[4]
    is_solid = 2 * sum(abs(depth - z) < FACE_DEPTH_M for depth in depths) > len(depths)
    is_head = low <= z <= high and is_solid and is_clear(frame, box, z)
    return Shape.HEAD if is_head else Shape.UNKNOWN


def one_for_each_head(faces: list[Detection], frame: Frame) -> list[Detection]:
    """A profile can get a second box on its ear. Two real faces are never that close."""
    kept: list[Detection] = []
    for face in faces:
        if not any(math.dist(face.box.center, other.box.center) < 0.65 * other.box.longer_side
                   and abs(_range(face.box, frame) - _range(other.box, frame)) < FACE_DEPTH_M
                   for other in kept):
            kept.append(face)
    return kept


def _range(box: Box, frame: Frame) -> float:
    """NaN if most of the box has no depth."""
    return float(np.sort(frame.metres(box.scaled(0.6), (3, 3)), axis=None)[3])
