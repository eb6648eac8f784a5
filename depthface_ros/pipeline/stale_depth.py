"""What depth taken at another moment than the colour can still say."""

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import WINDOW_CELLS, Candidate
from depthface_ros.face import FACE_DEPTH_M, FACE_HEIGHT_M, WALKING_M_PER_S
from depthface_ros.filters.fitting import PLANE, fit, offsets

TURNING_RAD_PER_S = 0.5


def is_bare_plane_nearby(candidate: Candidate) -> bool:
    """Whether depth shows one bare plane wherever a person now in the box could have been."""
    if candidate.range_m is None:
        return False
    heights = offsets(_depths_nearby(candidate), candidate.range_m)
    valid = np.isfinite(heights)
    if valid.mean() < 0.9:
        return False
    residuals = (heights - PLANE @ fit(PLANE, heights, valid))[valid]
    return bool(np.abs(residuals).max() < FACE_DEPTH_M / 2
                + candidate.noise.tolerance(candidate.range_m))


def nearest_plausible_range(candidate: Candidate) -> float | None:
    """The range of whatever stood near the box at a distance that suits the face's size."""
    expected = FACE_HEIGHT_M * candidate.frame.focal_px / candidate.box.longer_side
    depths = _depths_nearby(candidate)
    depths = depths[(depths > 0.6 * expected) & (depths < 1.4 * expected)]
    return float(np.percentile(depths, 5)) if len(depths) > 3 else None


def _depths_nearby(candidate: Candidate) -> Array:
    frame = candidate.frame
    px_per_s = (WALKING_M_PER_S * candidate.box.longer_side / FACE_HEIGHT_M
                + TURNING_RAD_PER_S * frame.focal_px)
    reach = candidate.window_box.padded(px_per_s * frame.depth_age_s)
    return frame.metres(reach, (WINDOW_CELLS, WINDOW_CELLS))
