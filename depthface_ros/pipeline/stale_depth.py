"""What depth taken at another moment than the colour can still say."""

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.candidate import WINDOW_CELLS, Candidate
from depthface_ros.face import FACE_DEPTH_M, WALKING_M_PER_S
from depthface_ros.filters.fitting import PLANE, fit, offsets

TURNING_RAD_PER_S = 0.5
# A head moves up or down this much more slowly than it moves along.
VERTICAL_SHARE = 0.3
# Of a box's sides: the middle that a head fills.
CORE = 0.4
_GRID = WINDOW_CELLS, WINDOW_CELLS


def could_have_moved_in(candidate: Candidate) -> bool:
    """Whether a head stood near enough to reach the box since, in front of what the box shows."""
    if candidate.range_m is None:
        return True
    frame, range_m = candidate.frame, candidate.range_m
    reach = _reach(candidate)
    depths = frame.metres(reach, _GRID)
    heights = offsets(candidate.window, range_m)
    own = np.abs(heights) < FACE_DEPTH_M
    # The box's own plane, carried on over the whole reach.
    window = candidate.window_box
    stretch = 1, reach.width / window.width, reach.height / window.height
    in_front = PLANE @ (fit(PLANE, heights, own) * stretch) - offsets(depths, range_m)
    is_head = _is_plausible(depths, candidate).ravel() & (
        in_front > FACE_DEPTH_M / 2 + candidate.noise.sigma(range_m))
    core = [max(round(CORE * WINDOW_CELLS * part / whole), 1) for part, whole in (
        (candidate.box.width, reach.width), (candidate.box.height, reach.height))]
    return bool(cv2.erode(is_head.reshape(_GRID).view(np.uint8), np.ones(core[::-1], np.uint8),
                          borderValue=(0,)).any())


def nearest_plausible_range(candidate: Candidate) -> float | None:
    """The range of whatever stood near the box at a distance that suits the face's size."""
    depths = candidate.frame.metres(_reach(candidate), _GRID)
    depths = depths[_is_plausible(depths, candidate)]
    return float(np.percentile(depths, 5)) if len(depths) > 3 else None


def _is_plausible(depths: Array, candidate: Candidate) -> Array:
    expected = candidate.frame.range_of(candidate.box)
    return (depths > 0.6 * expected) & (depths < 1.5 * expected)


def _reach(candidate: Candidate) -> Box:
    """Where a face that is now in the box can have been when the depth was taken."""
    frame = candidate.frame
    px_per_s = frame.focal_px * (WALKING_M_PER_S / frame.range_of(candidate.box)
                                 + TURNING_RAD_PER_S)
    reach_px = px_per_s * frame.depth_age_s
    dx, dy = (reach_px * (1 - (1 - VERTICAL_SHARE) * abs(part))
              for part in candidate.detection.down)
    return candidate.box.moved(-dx, -dy).union(candidate.box.moved(dx, dy))
