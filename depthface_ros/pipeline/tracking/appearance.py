"""A rough look of a person: the colour of their face, and of their chest.

It tells apart two people who stand in one place in turn. It cannot recognise anyone.
"""

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.candidate import Candidate
from depthface_ros.face import FACE_HEIGHT_M

# The middle and the side of each patch, in face heights below the middle of the face.
FACE, CHEST = (0.0, 0.6), (1.6, 1.3)
CELLS, MIN_CELLS = 8, 12
# Anything further from the face than this is background, or is in front of the person.
BODY_DEPTH_M = 0.25
# In log brightness. Light and exposure change a colour's brightness far more than its hue.
BRIGHTNESS_WEIGHT = 0.3
#: One person seldom differs from themselves by more.
MAX_DIFFERENCE = 0.22
# Added to each level, so that noise in dark clothes counts for little.
_DARK = 20


def appearance(candidate: Candidate, range_m: float | None) -> Array:
    """The median log BGR of each patch, or NaN where it is out of view or hidden."""
    frame, side = candidate.frame, candidate.box.longer_side
    (x, y), (down_x, down_y) = candidate.box.center, candidate.detection.down
    if candidate.is_cut and range_m is not None:
        side = max(side, FACE_HEIGHT_M * frame.focal_px / range_m)
    medians = np.full((2, 3), np.nan)
    # What shows of a face that the edge cuts may be mostly hair or chin.
    for index, (below, size) in list(enumerate((FACE, CHEST)))[candidate.is_cut:]:
        whole = Box.around(x + down_x * below * side, y + down_y * below * side,
                           size * side, size * side)
        patch = whole.clipped(frame.bounds)
        if patch.area < whole.area / 3:
            continue
        colors = frame.bgr(patch, (CELLS, CELLS)).reshape(-1, 3)
        if range_m is not None:
            depths = frame.metres(patch, (CELLS, CELLS)).ravel()
            colors = colors[np.abs(depths - range_m) < BODY_DEPTH_M]
        if len(colors) >= MIN_CELLS:
            medians[index] = np.sort(colors, axis=0)[len(colors) // 2]
    return np.asarray(np.log(medians + _DARK))


def difference(a: Array, b: Array) -> float:
    """Of the patch that differs most. A face's colour varies as it turns, so it counts half."""
    worst = 0.0
    for weight, change in zip((0.5, 1), (a - b).tolist(), strict=True):
        hue, brightness = max(change) - min(change), abs(sum(change)) / 3
        # NaN compares as false, so a patch that one of them lacks is left out.
        worst = max(worst, weight * max(hue, BRIGHTNESS_WEIGHT * brightness))
    return worst
