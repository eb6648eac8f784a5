"""The parts of a frame that a scan reads. Depth says how small a face can look in each."""

import math
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.face import Detection
from depthface_ros.rgbd.frame import Frame

# A larger tile is shrunk to this. What is too small to see in it waits for the next sweep.
MAX_PIXELS = 49_000
# A face that is shown this many times smaller than it should be is seldom noticed.
TOO_COARSE = 1.5
# In faces, around a change. Only a part of a face may have changed.
CONTEXT = 1.5
_PAIR, _NEIGHBOURS = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)


class Tile(NamedTuple):
    box: Box
    scale: float

    @property
    def pixels(self) -> float:
        return self.box.area * self.scale**2


def tiles_over(changed: Array, frame: Frame, scale_for: Callable[[float], float],
               face_px: float, known: list[Detection]) -> list[Tile]:
    """One tile over all that is set in the mask, and one over the largest change that is
    too far away for that tile and is not part of a known person.
    """
    changed = np.ascontiguousarray(cv2.dilate(changed, _PAIR)[1::2, 1::2])
    if not changed.any():
        return []
    # What moves at an edge is the nearer side. In a hole, a face may be at any range.
    ranges = cv2.erode(np.fmin(frame.metres(frame.bounds, changed.shape), 1000), _NEIGHBOURS,
                       iterations=2)
    cell_px = frame.bounds.x1 / changed.shape[1]

    def tile(x: int, y: int, width: int, height: int) -> Tile:
        part = np.s_[y:y + height, x:x + width]
        scale = scale_for(cv2.minMaxLoc(ranges[part], changed[part])[1])
        box = Box(x * cell_px, y * cell_px, (x + width) * cell_px, (y + height) * cell_px)
        return Tile(box.padded(CONTEXT * face_px / scale).clipped(frame.bounds), scale)

    whole = tile(*cv2.boundingRect(changed))
    whole = Tile(whole.box, min(whole.scale, math.sqrt(MAX_PIXELS / whole.box.area)))
    # Anything narrower than the furthest face is an edge, or noise.
    least = face_px / scale_for(math.inf) / cell_px
    groups = map(cv2.boundingRect,
                 cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    parts = (tile(*group) for group in sorted(groups, key=lambda each: -each[2] * each[3])
             if min(group[2:]) > least)
    far = (each for each in parts
           if each.pixels < MAX_PIXELS / 2 and each.scale > TOO_COARSE * whole.scale
           and not any(face.body.contains(*each.box.center) for face in known))
    return [whole, *islice(far, 1)]
