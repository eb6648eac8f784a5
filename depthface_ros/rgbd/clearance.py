"""Whether something stands clear of what is around it, as a head does."""

import numpy as np

from depthface_ros.boxes import Box
from depthface_ros.rgbd.frame import Frame

# On a grid over twice the box, this ring lies outside the skull.
_CELLS = 24
_RADIUS = np.hypot(*(np.mgrid[:_CELLS, :_CELLS] + 0.5 - _CELLS / 2)) / (_CELLS / 2)
_RING = (_RADIUS > 0.733) & (_RADIUS < 1)
#: Even a pillow is further behind a face than this; an occluder is further in front.
BEHIND_M, IN_FRONT_M = 0.07, 0.1
# Shoulders fill a quarter of the ring.
MAX_LEVEL = 0.33


def level_share(frame: Frame, box: Box, range_m: float) -> float | None:
    """The share of a ring around a head that is level with it. None if most of it has no depth."""
    side = 2 * box.longer_side
    behind = frame.metres(Box.around(*box.center, side, side), _RING.shape)[_RING] - range_m
    known = np.count_nonzero(np.isfinite(behind))
    if 2 * known < len(behind):
        return None
    return float(np.count_nonzero((behind < BEHIND_M) & (behind > -IN_FRONT_M)) / known)


def is_clear(frame: Frame, box: Box, range_m: float) -> bool:
    return (level_share(frame, box, range_m) or 0) < MAX_LEVEL
